"""The ways out: `withdraw`, `reopen`, and `close_expired` with and without an answer."""

import asyncio
import operator
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send, interrupt
from pydantic import BaseModel

import helpers
from helpers import Policy, Status, inbox
from tests.approvals.agents import REJECT, agent
from tests.approvals.graphs import (
    PLACES,
    Job,
    State,
    asks,
    chain,
    fails,
    mail_job,
    nested,
    person,
    saver,
    side_by_side,
)

DAY = timedelta(days=1)
LATE = Policy(expires_after=DAY, clock=lambda: datetime.now(UTC) + 2 * DAY)


def call(name, job, question, *answer, **options):
    arguments = job.graph, job.config, question, *answer
    if job.is_async:
        return asyncio.run(getattr(helpers, f"a{name}")(*arguments, store=job.store, **options))
    return getattr(helpers, name)(*arguments, store=job.store, **options)


def assert_ended(job):
    assert job.state.next == () and inbox(job.graph) == inbox(job.graph, stalled=True) == []
    assert not job.recover().accepted


@pytest.mark.parametrize("place", [*PLACES, "functional"])
def test_withdraw_ends_the_request_and_runs_no_node(any_store, place, is_async):
    runs = []

    def review(state):
        runs.append("review")
        return {"log": [interrupt("?")]}

    if place == "functional":
        graph = entrypoint(saver(any_store))(lambda _: task(review)(None).result())
    else:
        graph = nested(place, chain(review=review, pay=runs.append), saver(any_store))
    job = Job(graph, any_store, is_async=is_async).start()
    question = job.id_of()
    assert call("withdraw", job, question, note="중복 요청").status == Status.ACCEPTED
    assert_ended(job)
    assert "was withdrawn" in job.answer("approve", question).reason and runs == ["review"]
    assert call("withdraw", job, question).status == Status.NOT_PENDING
    if any_store:
        [line] = any_store.audit(job.config)
        assert (line.kind, line.answer, line.proposal) == ("withdrawn", "중복 요청", "?")
    assert job.start().answer("again").accepted


def test_withdraw_keeps_what_has_finished_and_ends_the_other_questions(store):
    paid = []
    builder = (
        StateGraph(State).add_node("pay", paid.append).add_node("sum", paid.append, defer=True)
    )
    for name in "abc":
        builder.add_node(name, asks(name)).add_edge(START, name)
    job = Job(builder.add_edge("a", "pay").add_edge("a", "sum").compile(store.checkpointer)).start()
    job.answer("yes", job.id_of("a"))
    only_b = {"reviewer": person("jun", "clerk"), "policy": Policy(roles={"b": "clerk"})}
    assert call("withdraw", job, job.id_of("b"), **only_b).status == Status.FORBIDDEN
    assert "1 more" in call("withdraw", job, job.id_of("b")).reason
    assert_ended(job)
    assert job.log == ["yes"] and paid == []
    assert [line.kind for line in store.audit(job.config)] == ["answer", "withdrawn", "withdrawn"]


def test_an_answered_request_cannot_be_withdrawn(store):
    job = mail_job(store)
    job.answer_and_die("approve")
    assert call("withdraw", job, job.id_of()).status == Status.ALREADY_ANSWERED


@pytest.mark.parametrize("finished_by", ["withdraw", "recover"])
def test_a_withdrawal_that_was_cut_off_takes_no_answer_and_is_finished(store, finished_by):
    job = Job(side_by_side(store.checkpointer, a=asks("a"), b=asks("b"))).start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(job.graph, "update_state", fails(1))
        assert not call("withdraw", job, job.id_of("a"))
    assert job.answer("yes", job.id_of("b")).status == Status.NOT_PENDING
    assert job.recover() if finished_by == "recover" else call("withdraw", job, job.id_of("a"))
    assert_ended(job)
    assert job.log == []


@pytest.mark.parametrize("cause", ["update_state", "renamed", "renamed Send"])
def test_a_request_that_cannot_be_answered_can_be_withdrawn(store, cause):
    def build(name):
        builder = StateGraph(State).add_node(name, asks("?"))
        target = Send(name, {}) if cause == "renamed Send" else name
        return builder.add_conditional_edges(START, lambda s: target).compile(store.checkpointer)

    job = Job(build("review")).start()
    if cause == "update_state":
        job.graph.update_state(job.config, {"author": "minji"})
    else:
        job.graph = build("check")
    [row] = inbox(job.graph)
    assert row.problem and call("withdraw", job, row.interrupts[0].id).accepted
    assert_ended(job)
    assert job.start().answer("yes").accepted


def parsing(state):
    return {"log": [int(interrupt("How many?"))]}


def routed():
    builder = StateGraph(State).add_node("review", asks("How many?")).add_edge(START, "review")
    return builder.add_conditional_edges("review", lambda s: int(s["log"][-1]) and END).compile()


FAILING = {
    "node": lambda: chain(review=parsing),
    "task": lambda: chain(review=lambda state: task(parsing)(None).result()),
    "router": routed,
}


@pytest.mark.parametrize("place", PLACES[:-1])
@pytest.mark.parametrize("shape", FAILING)
def test_an_answer_that_made_its_node_fail_is_asked_for_again(any_store, shape, place, is_async):
    job = Job(nested(place, FAILING[shape](), saver(any_store)), any_store, is_async=is_async)
    question = job.start().id_of()
    assert call("reopen", job, question).status == Status.NOT_PENDING
    assert job.answer("셋").status == job.recover().status == Status.RUN_FAILED
    assert call("reopen", job, question, note="typo").status == Status.ACCEPTED
    [row] = inbox(job.graph, any_store)
    assert (
        inbox(job.graph, any_store, stalled=True) == [] and row.interrupts[0].value == "How many?"
    )
    assert job.answer("3", row.interrupts[0].id).status == Status.ACCEPTED
    assert job.log in ([3], ["3"]) and job.state.next == ()
    if any_store:
        lines = any_store.audit(job.config, refused=True)
        assert [line.answer for line in lines][1:] == ["셋", "typo", "3"]


def test_reopen_keeps_the_node_s_earlier_answers(store):
    job = Job(chain(store.checkpointer, both=lambda s: {"log": [interrupt(0), int(interrupt(1))]}))
    first = job.start().id_of()
    job.answer("yes")
    job.answer("x")
    assert call("reopen", job, first).status == Status.ALREADY_ANSWERED
    assert call("reopen", job, job.id_of()).accepted
    assert job.answer("2").accepted and job.log == ["yes", 2]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("outages", [0, 1])
def test_reopen_is_refused_once_a_later_step_has_run(place, outages):
    job = Job(nested(place, chain(review=asks("?"), pay=fails(outages)), InMemorySaver())).start()
    question = job.id_of()
    job.answer("approve")
    assert call("reopen", job, question).status == Status.ALREADY_ANSWERED


def test_reopen_follows_the_policy_and_counts_no_earlier_vote(store):
    job = Job(chain(store.checkpointer, review=parsing)).start()
    policy, question = Policy(roles={"review": "boss"}, people=2), job.id_of()
    ann, jun = ({"reviewer": person(name, "boss"), "policy": policy} for name in ("ann", "jun"))
    job.answer("x", **ann)
    assert job.answer("x", **jun).status == Status.RUN_FAILED
    assert call("reopen", job, question, reviewer=person("bo"), policy=policy).status == "forbidden"
    assert call("reopen", job, question, **ann).accepted
    assert job.answer("x", **jun).status == Status.NEEDS_ANOTHER


class Order(BaseModel):
    won: int = 0
    filed: int = 0


@pytest.mark.parametrize("edge", ["plain", "conditional"])
def test_an_edit_that_breaks_a_pydantic_state_is_undone_by_reopen(any_store, edge, is_async):
    builder = StateGraph(Order).add_node("edit", lambda s: {"won": interrupt("Amount?")})
    builder.add_node("file", lambda s: {"filed": s.won}).add_edge(START, "edit")
    if edge == "plain":
        builder.add_edge("edit", "file")
    else:
        builder.add_conditional_edges("edit", lambda state: "file")
    job = Job(builder.compile(saver(any_store)), any_store, is_async=is_async).start(won=1)
    question = job.id_of()
    assert job.answer("many").status == job.recover().status == Status.RUN_FAILED
    assert call("reopen", job, question).accepted and job.state.values["won"] == 1
    assert job.answer(8).accepted and job.state.values == {"won": 8, "filed": 8}


def test_close_expired_with_no_answer_withdraws(store, is_async):
    job = mail_job(store)
    job.is_async, question = is_async, job.id_of()
    assert (
        call("close_expired", job, question, policy=Policy(expires_after=DAY)).status == "forbidden"
    )
    assert call("close_expired", job, question, policy=LATE).accepted
    assert_ended(job)
    assert job.answer("approve", question).status == Status.EXPIRED and job.sent == []


class Verdict(BaseModel):
    verdict: Literal["approve", "hold"] = "approve"
    reject: bool = False
    note: str = ""


@pytest.mark.parametrize(
    ("schema", "answer", "closes"),
    [
        (None, "reject", False),
        (None, False, False),
        (str, "reject", False),
        (bool, False, True),
        (bool, "on", False),
        (Literal["send", "discard"], "discard", True),
        (Literal["send", "discard"], "send", False),
        (Verdict, {"verdict": "hold", "note": "Nobody answered."}, True),
        (Verdict, {"verdict": "approve"}, False),
        (Verdict, {"reject": False}, False),
    ],
)
def test_close_expired_gives_only_an_answer_that_the_schema_explains(schema, answer, closes):
    job = Job(chain(InMemorySaver(), review=asks("Pay?", schema))).start()
    assert call("close_expired", job, job.id_of(), answer, policy=LATE).accepted is closes
    assert len(job.log) == closes


@pytest.mark.parametrize("mode", REJECT)
def test_close_expired_can_reject_for_the_middleware(mode):
    paid = []
    job = Job(agent(InMemorySaver(), paid, mode)).start(messages="5")
    assert call("close_expired", job, job.id_of(), REJECT[mode], policy=LATE).accepted
    assert paid == [] and job.state.next == ()


def test_a_withdrawn_request_leaves_no_approval_for_the_next(any_store):
    paid = []
    builder = StateGraph(State).add_node("pay", paid.append)
    builder.add_node("legal", asks("legal")).add_node("legal ok", lambda state: None)
    builder.add_node("finance", asks("finance")).add_edge(START, "legal")
    builder.add_edge(["legal ok", "finance"], "pay")
    builder.add_conditional_edges(
        "legal", lambda s: ["finance", *["legal ok"] * (s["log"][-1] == "approve")]
    )
    job = Job(builder.compile(saver(any_store)), any_store).start()
    job.answer("approve")
    assert call("withdraw", job, job.id_of()).accepted
    job.start().answer("reject")
    assert job.answer("approve").accepted and paid == []


@pytest.mark.parametrize("used_by", ["task", "subgraph"])
def test_reopen_is_refused_once_saved_work_has_followed_from_the_answer(used_by):
    def review(state):
        answer = interrupt("How many?")
        task(lambda: answer)().result() if used_by == "task" else chain(
            keep=lambda state: None
        ).invoke({"log": []})
        raise ConnectionError

    job = Job(chain(InMemorySaver(), review=review)).start()
    job.answer(9000)
    assert "passed this answer on" in call("reopen", job, job.id_of()).reason


@pytest.mark.parametrize("place", PLACES[:-1])
@pytest.mark.parametrize("breaks", ["the model", "a reducer"])
def test_a_second_answer_that_breaks_the_state_is_undone_wherever_it_is(store, breaks, place):
    class Sheet(BaseModel):
        log: Annotated[list, operator.add] = []
        won: int = 0

    field, good = ("won", 8) if breaks == "the model" else ("log", [8])
    builder = StateGraph(Sheet).add_node("edit", lambda s: interrupt(1) and {field: interrupt(2)})
    builder.add_node("file", lambda s: {"log": ["filed"]}).add_edge(START, "edit")
    job = Job(nested(place, builder.add_edge("edit", "file").compile(), store.checkpointer)).start()
    job.answer("yes")
    question = job.id_of()
    assert job.answer("many").status == Status.RUN_FAILED
    assert call("reopen", job, question).accepted and job.asked == [2]
    assert job.answer(good).status == Status.ACCEPTED and job.log[-1] == "filed"
