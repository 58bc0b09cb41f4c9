"""Answers that arrive through a guarded graph's own methods."""

import asyncio
import pickle
import threading
import time
from datetime import UTC, datetime, timedelta

import anyio
import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.errors import GraphDrained
from langgraph.func import entrypoint
from langgraph.graph import StateGraph
from langgraph.pregel.remote import RemoteGraph
from langgraph.runtime import RunControl
from langgraph.types import Command, interrupt

from helpers import (
    AnswerRefused,
    InboxPanel,
    Policy,
    ReviewPanel,
    close_expired,
    guarded,
    inbox,
    open_store,
    resume_once,
    verify_token,
    withdraw,
)
from tests.approvals import agents
from tests.approvals.graphs import Job, State, asks, chain, fails, mail_job, person, side_by_side
from tests.approvals.guarded.front import ANN, FORMS, JUN, Front, call, refusal
from tests.views.screen import click

MANAGER = Policy(roles={"review": "manager"})


@pytest.mark.parametrize("form", FORMS)
def test_one_vote_of_two_runs_nothing_and_a_repeat_runs_nothing_twice(any_store, form):
    job = mail_job(any_store)
    front, asked = Front(job, form, policy=Policy(people=2)), job.id_of()
    for _ in range(2):
        assert refusal(front.answer, "approve", user=JUN).status == "needs_another"
    assert job.sent == []
    front.answer("approve", user=ANN)
    assert refusal(front.answer, "approve", asked, user=ANN).status == "already_answered"
    assert job.sent == ["job"]
    assert front.kinds == ["voted", "voted", "answered", "refused"]


@pytest.mark.parametrize("form", FORMS[:4])
@pytest.mark.parametrize("version", ["v1", "v2"])
@pytest.mark.parametrize("mode", ["values", "updates", ["updates", "custom"]], ids=str)
def test_the_caller_gets_what_the_plain_graph_would_give(form, version, mode):
    def pay(state):
        get_stream_writer()("paying")
        return {"log": ["paid"]}

    def parts(wrap):
        graph = wrap(chain(InMemorySaver(), first=lambda _: {}, review=asks("ok?"), pay=pay))
        job, options = Job(graph), {"stream_mode": mode, "version": version}
        paused = call(graph, form, {"log": []}, job.config, **options)
        asked = job.id_of()
        done = call(graph, form, Command(resume={asked: "yes"}), job.config, **options)
        return repr([paused, done]).replace(asked, "ID")

    assert parts(guarded) == parts(lambda graph: graph)


def held_after_a_part(paid):
    seen = threading.Event()

    def pay(state):
        get_stream_writer()("paying")
        assert seen.wait(30), "the part did not arrive while its node ran"

    graph = chain(InMemorySaver(), review=asks("ok?"), pay=pay, file=lambda _: paid.append(1))
    job = Job(guarded(graph)).start()
    return job, Command(resume={job.id_of(): "yes"}), seen


def test_a_part_arrives_while_its_node_runs_and_a_reader_who_leaves_strands_nothing():
    job, answer, seen = held_after_a_part(paid := [])
    parts = job.graph.stream(answer, job.config, stream_mode="custom")
    assert next(parts) == "paying"
    threading.Timer(0.05, seen.set).start()
    parts.close()
    assert paid == [1] and not job.state.next


def test_a_cancelled_answer_runs_on_to_its_end():
    job, answer, seen = held_after_a_part(paid := [])

    async def read():
        async for _ in job.graph.astream(answer, job.config, stream_mode="custom"):
            asyncio.current_task().cancel()
            asyncio.get_running_loop().call_later(0.05, seen.set)

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(read())
    assert paid == [1] and not job.state.next


@pytest.mark.parametrize("resume", ["approve", {"decision": "approve"}, {}, {1: 2}, None, False])
def test_an_answer_with_no_id_is_refused(store, resume):
    front = Front(job := mail_job(store))
    outcome = refusal(front.send, Command(resume=resume), user=JUN)
    assert outcome.status == "invalid" and "interrupt_id" in outcome.reason
    assert job.sent == [] and len(job.asked) == 1
    assert [line.reviewer for line in store.audit(job.config, refused=True)] == ["jun"]


@pytest.mark.parametrize("extra", [{"goto": "send"}, {"update": {"log": ["approve"]}}], ids=str)
@pytest.mark.parametrize("is_with_answer", [False, True])
def test_a_command_cannot_jump_or_write(extra, is_with_answer):
    front = Front(job := mail_job())
    resume = {job.id_of(): "reject"} if is_with_answer else None
    assert refusal(front.send, Command(resume=resume, **extra)).status == "unsupported"
    assert job.sent == [] and len(job.asked) == 1


def test_a_failed_run_raises_its_own_error_and_none_finishes_it():
    front = Front(job := mail_job(before_send=fails(1)))
    with pytest.raises(ConnectionError):
        front.answer("approve")
    assert front.kinds == ["answered", "failed"]
    assert front.send(None) == {"log": ["approve"]} and job.sent == ["job"]


def test_a_refusal_says_which_other_answers_of_its_map_counted():
    job = Job(side_by_side(InMemorySaver(), a=asks("a?"), b=asks("b?"))).start()
    a, b = job.id_of("a?"), job.id_of("b?")
    front = Front(job, policy=Policy(roles={"a": "manager", "b": "lawyer"}))
    with pytest.raises(AnswerRefused, match=f"forbidden: .*were accepted: {a}") as caught:
        front.send(Command(resume={a: "yes", b: "yes"}), user=JUN)
    again = pickle.loads(pickle.dumps(caught.value))
    assert {key: one.status for key, one in again.outcomes.items()} == {
        a: "accepted",
        b: "forbidden",
    }


def test_a_question_that_changed_is_answered_by_saying_what_was_shown():
    price = [5]
    job = Job(chain(InMemorySaver(), review=lambda _: {"log": [interrupt(price[0])]})).start()
    front, price[0] = Front(job), 9000
    assert refusal(front.answer, "yes").status == "changed"
    assert front.kinds == ["refused", "asked"] and front.events[-1].value == 9000
    assert "hitl_shown" in refusal(front.answer, "yes").reason
    assert refusal(front.answer, "yes", hitl_shown={job.id_of(): 5}).status == "changed"
    assert front.answer("yes", hitl_shown={job.id_of(): 9000}) == {"log": ["yes"]}


@pytest.mark.parametrize(
    "reviewer",
    [
        lambda config: config["configurable"]["secret-token"],
        lambda config: "secret-token",
        lambda config: verify_token("secret-token", keys={}, issuer="a", audience="b"),
    ],
)
def test_a_reviewer_who_cannot_be_found_is_forbidden(reviewer):
    front = Front(job := mail_job(), reviewer=reviewer)
    outcome = refusal(front.answer, "approve")
    assert outcome.status == "forbidden" and "secret" not in outcome.reason and not job.sent


def test_the_other_calls_use_the_graphs_policy(store):
    job, clock = mail_job(store), [datetime.now(UTC)]
    policy = Policy(roles=MANAGER.roles, expires_after=timedelta(hours=1), clock=lambda: clock[0])
    front = Front(job, policy=policy)
    where = front.graph, job.config, job.id_of()
    assert resume_once(*where, "approve", reviewer=person("kim")).status == "forbidden"
    assert resume_once(*where, "approve", policy=Policy()).status == "unsupported"
    assert withdraw(*where).status == "forbidden"
    [row] = inbox(front.graph)
    clock[0] = row.deadline
    assert close_expired(*where)
    assert front.kinds == ["refused", "refused", "refused", "expired"] and not job.sent


def test_the_panels_use_the_graphs_policy_and_store(store):
    front = Front(job := mail_job(), policy=MANAGER, store=store)
    assert "job" in repr(InboxPanel(front.graph))
    click(ReviewPanel(front.graph, front.config(user=person("kim"))), "approve")
    assert job.sent == []
    click(ReviewPanel(front.graph, front.config(user=JUN)), "approve")
    assert job.sent == ["job"] and store.audit(job.config)[0].reviewer == "jun"


def test_a_copy_stays_guarded_and_a_checkpointer_can_come_later():
    graph = guarded(chain(review=asks("ok?")), policy=MANAGER)
    assert "no checkpointer" in refusal(Job(graph).start).reason
    graph.checkpointer = InMemorySaver()
    for twin in graph, graph.with_config(tags=["a"]), graph.copy({"name": "b"}):
        job = Job(twin, thread_id=id(twin)).start()
        answer = Command(resume={job.id_of(): "yes"})
        assert refusal(twin.invoke, answer, job.config).status == "forbidden"


def test_the_functional_api_and_a_thread_id_from_with_config():
    @entrypoint(checkpointer=InMemorySaver())
    def flow(number):
        return number, interrupt("ok?")

    graph = guarded(flow).with_config(configurable={"thread_id": "bound"})
    [asked] = graph.invoke(7, version="v2").interrupts
    assert graph.invoke(Command(resume={asked.id: "yes"})) == (7, "yes")


def test_what_cannot_be_guarded_is_named_at_once(tmp_path):
    graph = mail_job().graph

    async def listen(event): ...

    for error, words, given, settings in [
        (TypeError, "compile", StateGraph(State), {}),
        (TypeError, "on its server", RemoteGraph("a", api_key=None, client=object()), {}),
        (ValueError, "already", guarded(graph), {}),
        (TypeError, "async", graph, {"on_event": listen}),
        (TypeError, "function", graph, {"reviewer": JUN}),
        (ValueError, "interrupt()", graph.copy({"interrupt_before_nodes": ["send"]}), {}),
    ]:
        with pytest.raises(error, match=words):
            guarded(given, policy=MANAGER, **settings)
    with open_store(tmp_path / "a") as one, open_store(tmp_path / "b") as other:
        outcome = resume_once(guarded(graph, store=one), Job(graph).config, "a", 1, store=other)
    assert "another store" in outcome.reason


class Tracer(BaseCallbackHandler):
    def __init__(self):
        self.seen = []

    def on_chain_start(self, *args, metadata, **more):
        self.seen.append((metadata.get("hitl_reviewer"), metadata.get("hitl_decision")))


@pytest.mark.parametrize(
    ("answer", "word"),
    [
        ("approve", "approve"),
        (False, "false"),
        ({"decisions": [{"type": "reject", "message": "010-1234"}]}, "reject"),
        ({"type": "edit", "edited_action": {"args": {"urgent": True}}}, "edit"),
        ("my password", "other"),
    ],
)
def test_a_trace_has_the_reviewer_and_the_decision_but_no_free_text(answer, word):
    job = Job(chain(InMemorySaver(), a=asks("a?"), b=asks("b?"))).start()
    front, tracer = Front(job), Tracer()
    config = {**front.config(user=JUN), "callbacks": [tracer]}
    front.graph.invoke(Command(resume={job.id_of(): answer}), config)
    assert set(tracer.seen) == {("jun", word)}
    assert inbox(front.graph)[0].config == job.config


def test_an_agent_runs_an_approved_call_once():
    graph = agents.agent(InMemorySaver(), paid := [], "batched")
    front = Front(job := Job(graph), "astream_events")
    front.send({"messages": "40"})
    asked = job.id_of()
    front.answer(agents.APPROVE["batched"])
    assert refusal(front.answer, agents.APPROVE["batched"], asked).status == "already_answered"
    assert paid == [40]


def test_a_config_that_is_inherited_still_names_the_reviewer():
    front = Front(job := mail_job(), policy=MANAGER)
    answer = Command(resume={job.id_of(): "approve"})
    RunnableLambda(lambda given: front.graph.invoke(given)).invoke(answer, front.config(user=JUN))
    assert job.sent == ["job"]


def test_none_delivers_a_recorded_answer_without_showing_its_question_again(store):
    (job := mail_job(store)).answer_and_die("approve")
    assert Front(job).send(None) == {"log": ["approve"]} and job.sent == ["job"]


def test_the_callers_control_stops_a_run_and_is_never_drained_by_the_guard():
    control = RunControl()
    nodes = {"a": lambda _: {}, "b": lambda _: time.sleep(0.05), "c": lambda _: {}}
    front = Front(job := Job(chain(InMemorySaver(), **nodes)))
    parts = front.graph.stream({}, job.config, control=control)
    next(parts)
    parts.close()
    assert not control.drain_requested
    control.request_drain()
    with pytest.raises(GraphDrained):
        front.graph.invoke({}, job.config, control=control)
    assert front.kinds == []


def test_a_cancel_by_anyio_is_not_repeated_while_the_answer_runs_on():
    job, answer, seen = held_after_a_part(paid := [])

    async def read():
        with anyio.CancelScope() as scope:
            async for _ in job.graph.astream(answer, job.config, stream_mode="custom"):
                scope.cancel()
                asyncio.get_running_loop().call_later(0.1, look, asyncio.current_task())

    def look(task):
        cancels.append(task.cancelling())
        seen.set()

    cancels = []
    asyncio.run(read())
    assert paid == [1] and cancels[0] <= 2
