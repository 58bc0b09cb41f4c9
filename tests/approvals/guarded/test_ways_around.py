"""The calls that are not answers, and that could go around a gate."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, Send, interrupt

from helpers import guarded, withdraw
from tests.approvals import agents
from tests.approvals.graphs import Job, State, asks, chain, fails, mail_job, nested, saver
from tests.approvals.guarded.front import FORMS, Front, refusal


def update(front, is_async, values, as_node=None, config=None):
    arguments = config or front.config(), values, as_node
    if is_async:
        return asyncio.run(front.graph.aupdate_state(*arguments))
    return front.graph.update_state(*arguments)


@pytest.mark.parametrize("form", FORMS)
def test_new_input_waits_for_an_answer_or_a_withdrawal(any_store, form):
    front = Front(job := mail_job(any_store), form)
    asked = job.id_of()
    assert "waiting at review" in refusal(front.send, {"log": ["hello"]}).reason
    assert job.id_of() == asked and job.log == []
    assert withdraw(front.graph, job.config, asked)
    front.send({"log": ["hello"]})
    assert job.id_of() != asked and front.kinds == ["refused", "withdrawn", "asked"]


def test_a_message_that_arrives_while_the_approved_tool_runs_comes_after_it(any_store):
    is_paying, go = threading.Event(), threading.Event()

    def pay(won):
        is_paying.set()
        assert go.wait(30)

    front = Front(job := Job(agents.agent(saver(any_store), pay, "batched")))
    front.send({"messages": "40"})
    with ThreadPoolExecutor() as pool:
        approval = pool.submit(front.answer, agents.APPROVE["batched"])
        assert is_paying.wait(30)
        message = pool.submit(front.send, {"messages": "7"})
        threading.Timer(0.1, go.set).start()
        approval.result(), message.result()
    said = [message.text for message in job.state.values["messages"]]
    assert said == ["40", "", "paid", "Done.", "7", ""]


def test_new_input_does_not_drop_an_approved_action_that_has_not_run(is_async):
    front = Front(job := mail_job(before_send=fails(1)))
    with pytest.raises(ConnectionError):
        front.answer("approve")
    assert refusal(front.send, {"log": []}).stalled
    assert refusal(update, front, is_async, {"author": "other"}).stalled
    update(front, is_async, None, END)
    front.send({"log": []})
    assert job.sent == [] and len(job.asked) == 1


def test_new_input_may_follow_a_failure_that_no_decision_led_to():
    front = Front(job := Job(chain(InMemorySaver(), model=fails(1), review=asks("ok?"))))
    with pytest.raises(ConnectionError):
        front.send({"log": []})
    front.send({"log": []})
    assert job.asked == ["ok?"] and front.kinds == ["failed", "asked"]


def test_no_checkpoint_of_the_past_can_be_replayed_or_forked(any_store, is_async):
    front = Front(job := mail_job(any_store), FORMS[2 * is_async])
    front.answer("approve")
    newest, *past = (state.config for state in job.graph.get_state_history(job.config))
    for config in past:
        old = {"checkpoint_id": config["configurable"]["checkpoint_id"]}
        for input in None, {"log": []}:
            assert "earlier checkpoint" in refusal(front.send, input, **old).reason
        assert "earlier checkpoint" in refusal(update, front, is_async, {}, None, config).reason
        assert refusal(front.graph.with_config(config).invoke, None).status == "unsupported"
    assert front.graph.invoke(None, newest) == {"log": ["approve"]} and job.sent == ["job"]


@pytest.mark.parametrize("as_node", ["review", "send", None, START, END, "__copy__"])
def test_no_update_erases_a_question(any_store, is_async, as_node):
    front = Front(job := mail_job(any_store))
    asked, values = job.id_of(), None if as_node == END else {"log": ["approve"]}
    assert "waiting at review" in refusal(update, front, is_async, values, as_node).reason
    front.send(None)
    assert job.id_of() == asked and job.sent == [] and "asked" not in front.kinds


def test_an_update_cannot_speak_for_a_gate_that_never_asked(any_store, is_async):
    front = Front(job := mail_job(any_store))
    job.thread_id = "new"
    assert (
        "go on at send" in refusal(update, front, is_async, {"log": ["approve"]}, "review").reason
    )
    assert job.state.created_at is None


def test_an_agents_history_can_be_seeded_and_edited_but_not_given_a_call(any_store, is_async):
    front = Front(job := Job(agents.agent(saver(any_store), paid := [], "batched")))
    update(front, is_async, {"messages": [("user", "earlier"), ("ai", "Hello.")]})
    front.send({"messages": "40"})
    front.answer(agents.REJECT["batched"])
    update(front, is_async, {"messages": [AIMessage("A note.")]}, gate(job))
    before = job.graph.checkpointer.get_tuple(job.config)
    forged = {"messages": [agents.calling("pay", {"won": 9})]}
    assert "go on at tools" in refusal(update, front, is_async, forged, gate(job)).reason
    assert job.graph.checkpointer.get_tuple(job.config) == before
    said = [message.text for message in front.send(None)["messages"]]
    assert said[0] == "earlier" and said[-1] == "A note." and paid == []


def gate(job):
    return next(name for name in job.graph.nodes if "HumanInTheLoop" in name)


def test_none_does_not_finish_what_an_unguarded_update_began():
    front = Front(job := mail_job())
    job.graph.update_state(job.config, {"log": ["approve"]}, as_node="review")
    assert "nobody answered" in refusal(front.send, None).reason
    front.send({"log": []})
    assert len(job.asked) == 1 and job.sent == []


def test_none_does_not_pass_a_gate_that_has_stopped_asking():
    is_risky, paid = [True], []
    graph = chain(
        InMemorySaver(), review=lambda _: interrupt("ok?") if is_risky else None, pay=paid.append
    )
    front = Front(job := Job(graph).start())
    is_risky.clear()
    front.send(None)
    assert paid == [] and job.asked == ["ok?"]


@pytest.mark.parametrize("place", ["added", "called", "hidden"])
def test_a_guarded_subgraph_is_refused_before_it_asks(place, is_async):
    job = Job(nested(place, guarded(chain(review=asks("ok?"))), InMemorySaver()))
    start = (lambda: asyncio.run(job.graph.ainvoke({}, job.config))) if is_async else job.start
    assert "outermost" in refusal(start).reason and job.asked == []


def test_a_node_may_run_a_guarded_graph_on_a_thread_of_its_own():
    inner = Job(guarded(chain(InMemorySaver(), review=asks("ok?"))), thread_id="inner")
    Job(guarded(chain(InMemorySaver(), starts=lambda _: inner.start() and None))).start()
    assert inner.asked == ["ok?"]


def test_a_reader_who_leaves_new_input_stops_the_run_and_frees_the_thread():
    go, ran = threading.Event(), []
    slow = lambda _: go.wait(30) and None  # noqa: E731
    job = Job(guarded(chain(InMemorySaver(), a=lambda _: {}, b=slow, c=ran.append)))
    parts = job.graph.stream({}, job.config, stream_mode="updates")
    next(parts)
    threading.Timer(0.2, go.set).start()
    parts.close()
    assert ran == []
    job.start()
    assert len(ran) == 1


JUMPS = [Send("send", {}), [Send("send", {})], (Command(goto="send"),), [{}, Command(goto="send")]]


@pytest.mark.parametrize("jump", JUMPS, ids=str)
def test_no_input_or_update_can_jump_to_a_node(jump):
    front = Front(job := mail_job())
    job.thread_id = "new"
    assert "around a gate" in refusal(front.send, jump).reason
    for values in jump, Command(goto="send"):
        assert "around a gate" in refusal(update, front, False, values, START).reason
    assert job.state.created_at is None


def test_an_approval_that_was_given_up_does_not_count_for_the_next_request():
    paid, builder = [], StateGraph(State).add_node("review", asks("ok?"))
    builder.add_node("approved", lambda _: {}).add_node("stock", lambda _: {})
    builder.add_node("check", fails(1)).add_node("pay", paid.append).add_edge(START, "review")
    builder.add_conditional_edges(
        "review", lambda state: ["check", *["approved"] * (state["log"][-1] == "yes")]
    )
    builder.add_edge("check", "stock").add_edge(["approved", "stock"], "pay")
    front = Front(Job(builder.compile(InMemorySaver())).start())
    with pytest.raises(ConnectionError):
        front.answer("yes")
    update(front, False, None, END)
    front.send({})
    front.answer("no")
    assert paid == []


def test_a_position_at_the_configs_top_level_cannot_replay_an_action():
    job = Job(chain(InMemorySaver(), a=asks("a?"), pay=(paid := []).append, b=asks("b?"))).start()
    front = Front(job)
    front.answer("yes")
    history = job.graph.get_state_history(job.config)
    old = next(state.config for state in history if state.next == ("pay",))["configurable"]
    answer = Command(resume={job.id_of(): "yes"})
    assert "with_config" in refusal(front.graph.with_config(configurable=old).invoke, answer).reason
    elsewhere = {"configurable": {"thread_id": "other"}, "thread_id": "job"}
    assert "waiting at b" in refusal(front.graph.invoke, {}, elsewhere).reason
    front.graph.invoke(answer, {**job.config, "checkpoint_id": old["checkpoint_id"]})
    assert len(paid) == 1 and job.log == ["yes", "yes"]
