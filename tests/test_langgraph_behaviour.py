"""Each LangGraph behaviour that a lesson teaches. The number in a test's name is that lesson's.

A failure after an upgrade says which lesson has become untrue. This file imports nothing of the
course, so that it runs against any version: docs/verification.md has the command.
"""

import operator
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Annotated, Any, Literal, TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.config import get_stream_writer
from langgraph.func import task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, RetryPolicy, interrupt
from pydantic import BaseModel, ValidationError

JOB = {"configurable": {"thread_id": "job"}}
ran = []


@pytest.fixture(autouse=True)
def nothing_has_run():
    ran.clear()


class State(TypedDict, total=False):
    text: str
    answer: Any
    log: Annotated[list, operator.add]


def draft(state):
    ran.append("draft")
    return {"text": state.get("text", "no input")}


def gate(state):
    ran.append("before")
    answer = interrupt(state["text"])
    ran.append("after")
    return {"answer": answer, "log": [answer]}


def second_gate(state):
    return {"log": [interrupt("second")]}


def send(state):
    ran.append("send")
    return {"log": ["sent"]}


def line(*nodes):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)


def started(*nodes, saver=None, **options):
    builder = nodes[0] if isinstance(nodes[0], StateGraph) else line(*nodes)
    graph = builder.compile(saver or InMemorySaver(), **options)
    graph.invoke({"text": "hello"}, JOB)
    return graph


def resume(graph, answer, config=JOB, **options):
    return graph.invoke(Command(resume=answer), config, **options)


def asked(graph):
    return graph.get_state(JOB).interrupts


def test_00_a_pause_keeps_what_finished_nodes_returned_and_nothing_else():
    state = started(draft, gate).get_state(JOB)
    assert (state.values, state.next) == ({"text": "hello", "log": []}, ("gate",))


def test_01_v2_has_value_and_interrupts_and_the_default_has_a_key():
    graph = line(gate).compile(InMemorySaver())
    assert graph.invoke({"text": "a"}, JOB)["__interrupt__"][0].value == "a"
    result = graph.invoke({"text": "b"}, JOB, version="v2")
    assert (result.value["text"], result.interrupts[0].value) == ("b", "b")


def test_01_interrupt_returns_the_answer_as_it_was_sent():
    assert resume(started(gate), "reject")["answer"] == "reject"


def test_01_with_no_checkpointer_only_the_resume_fails():
    graph = line(gate).compile()
    assert graph.invoke({"text": "a"})["__interrupt__"]
    with pytest.raises(RuntimeError, match="without checkpointer"):
        resume(graph, "approve")


def test_01_a_new_thread_id_starts_from_an_empty_state():
    result = resume(started(draft, gate), "approve", {"configurable": {"thread_id": "other"}})
    assert result["text"] == "no input" and "answer" not in result


def test_01_a_rebuilt_saver_starts_from_an_empty_state():
    started(draft, gate)
    assert resume(line(draft, gate).compile(InMemorySaver()), "approve")["text"] == "no input"


def test_01_except_exception_swallows_the_pause():
    def swallowing(state):
        with suppress(Exception):
            interrupt("?")

    assert not asked(started(swallowing, send)) and ran == ["send"]


def test_02_a_resume_runs_the_paused_node_from_its_top_and_no_earlier_one():
    resume(started(draft, gate), "approve")
    assert ran == ["draft", "before", "before", "after"]


def test_02_a_value_made_before_the_pause_is_made_again():
    offers = [10, 900]

    def offer(state):
        amount = offers.pop(0)
        interrupt(amount)
        return {"answer": amount}

    graph = started(offer)
    assert (asked(graph)[0].value, resume(graph, "approve")["answer"]) == (10, 900)


@pytest.mark.parametrize(("rounds", "runs"), [(1, 1), (2, 3), (4, 10), (10, 55)])
def test_02_a_loop_in_a_node_replays_every_answer(rounds, runs):
    def loop(state):
        while True:
            ran.append(interrupt("?"))

    graph = started(loop)
    for _ in range(rounds):
        resume(graph, "again")
    assert len(ran) == runs


def test_02_the_node_that_calls_a_subgraph_runs_again():
    inner = line(draft, gate).compile()

    def outer(state):
        ran.append("outer")
        return inner.invoke(state)

    resume(started(outer), "approve")
    assert ran == ["outer", "draft", "before", "outer", "before", "after"]


@pytest.mark.parametrize("in_a_subgraph", [False, True])
def test_02_a_task_before_the_pause_runs_once(in_a_subgraph):
    notify = task(send)

    def with_task(state):
        notify(state).result()
        return gate(state)

    def outer(state):
        return line(with_task).compile().invoke(state)

    resume(started(outer if in_a_subgraph else with_task), "approve")
    assert ran.count("send") == 1


def test_03_raising_after_the_pause_jams_the_thread():
    def checking(state):
        raise ValueError(interrupt("?"))

    graph = started(checking)
    for answer in ("aprove", "approve"):
        with pytest.raises(ValueError, match="aprove"):
            resume(graph, answer)


class Review(BaseModel):
    action: Literal["approve"]


@pytest.mark.parametrize(
    ("schema", "good", "returned"),
    [
        (Literal["approve"], "approve", "approve"),
        (Review, {"action": "approve"}, Review(action="approve")),
    ],
    ids=["Literal", "Pydantic"],
)
def test_03_a_response_schema_refuses_an_answer_and_keeps_the_question(schema, good, returned):
    def checked(state):
        ran.append(interrupt("?", response_schema=schema))

    graph = started(checked)
    [question] = asked(graph)
    assert "approve" in str(question.response_schema)
    with pytest.raises(ValidationError):
        resume(graph, {question.id: "aprove"})
    resume(graph, {question.id: good})
    assert ran == [returned]


def test_03_a_json_schema_checks_nothing():
    def described(state):
        return {"answer": interrupt("?", response_schema={"enum": ["approve"]})}

    assert resume(started(described), "banana")["answer"] == "banana"


def test_03_goto_end_does_not_cancel_a_fixed_edge():
    def jumping(state):
        interrupt("?")
        return Command(goto=END)

    resume(started(jumping, send), "reject")
    assert ran == ["send"]


def test_03_a_static_breakpoint_goes_on_whatever_the_answer():
    graph = started(send, interrupt_before=["send"])
    assert ran == []
    resume(graph, "reject")
    assert ran == ["send"]


@pytest.mark.parametrize(("by_id", "log"), [(False, ["yes", "yes"]), (True, ["yes"])])
def test_04_a_doubled_resume_answers_both_stages_unless_it_has_an_id(by_id, log):
    graph = started(gate, second_gate)
    answer = {asked(graph)[0].id: "yes"} if by_id else "yes"
    resume(graph, answer)
    assert resume(graph, answer)["log"] == log


def test_04_asking_again_gives_a_new_id():
    graph = started(line(gate).add_edge("gate", "gate"))
    first = asked(graph)[0].id
    resume(graph, "revise")
    assert asked(graph)[0].id != first


def test_04_parallel_questions_need_an_id_map():
    graph = started(line(gate).add_node(second_gate).add_edge(START, "second_gate"))
    with pytest.raises(RuntimeError, match="multiple pending interrupts"):
        resume(graph, "yes")
    result = resume(graph, {question.id: question.value for question in asked(graph)})
    assert (result["answer"], sorted(result["log"])) == ("hello", ["hello", "second"])


def test_04_in_one_node_the_first_id_answers_the_second_question():
    def both(state):
        return {"log": [interrupt("first"), interrupt("second")]}

    graph = started(both)
    first = asked(graph)[0].id
    resume(graph, {first: "yes"})
    assert asked(graph)[0].id != first
    assert resume(graph, {first: "yes"})["log"] == ["yes", "yes"]


@pytest.mark.parametrize("how", ["update_state", "new input"])
def test_04_a_bare_answer_approves_a_text_that_changed(how):
    graph = started(draft, gate)
    if how == "update_state":
        graph.update_state(JOB, {"text": "unseen"})
    else:
        graph.invoke({"text": "unseen"}, JOB)
    result = resume(graph, "approve")
    assert (result["text"], result["answer"]) == ("unseen", "approve")


def test_04_an_answer_to_a_finished_thread_is_dropped_with_no_error():
    graph = started(gate)
    resume(graph, "approve")
    assert resume(graph, "reject")["answer"] == "approve"


def write(state):
    ran.append("model")
    return {"text": GenericFakeChatModel(messages=iter(["one two three"])).invoke("?").text}


def noting_gate(state):
    get_stream_writer()("waiting")
    return {"answer": interrupt("?")}


def writing():
    return line(write, noting_gate).compile(InMemorySaver())


def parts(graph, mode, given=None):
    return list(graph.stream(given or {"text": ""}, JOB, stream_mode=mode, version="v2"))


def test_05_a_pause_shows_in_updates_and_in_values():
    updates = parts(writing(), "updates")
    assert [set(part) for part in updates] == [{"type", "ns", "data"}] * 2
    assert [list(part["data"]) for part in updates] == [["write"], ["__interrupt__"]]
    assert [len(part["interrupts"]) for part in parts(writing(), "values")] == [0, 0, 1]


def test_05_tokens_need_neither_a_messages_field_nor_model_stream():
    tokens = [part["data"][0].text for part in parts(writing(), "messages")]
    assert len(tokens) > 1 and "".join(tokens) == "one two three"


def test_05_custom_notes_change_no_state_and_come_again_on_resume():
    graph = writing()
    notes = parts(graph, "custom") + parts(graph, "custom", Command(resume="yes"))
    assert [part["data"] for part in notes] == ["waiting", "waiting"]
    assert "waiting" not in str(graph.get_state(JOB).values)


def test_05_a_stream_runs_the_graph_once_and_only_when_it_is_read():
    graph = writing()
    stream = graph.stream({"text": ""}, JOB, stream_mode=["updates", "values", "messages"])
    graph.get_state(JOB)
    assert ran == []
    list(stream)
    assert ran == ["model"]


def test_05_v3_is_deprecated():
    with pytest.warns(DeprecationWarning, match="v3"):
        writing().stream_events({"text": ""}, JOB, version="v3")


@pytest.mark.filterwarnings("ignore")
def test_05_in_v3_reading_the_messages_uses_up_the_values():
    run = writing().stream_events({"text": ""}, JOB, version="v3")
    assert "".join(token for message in run.messages for token in message.text) == "one two three"
    assert list(run.values) == []
    assert (run.output["text"], run.interrupts[0].value) == ("one two three", "?")


def test_06_only_a_field_with_a_reducer_keeps_earlier_values():
    def write_both(state):
        return {"answer": ["last"], "log": ["last"]}

    result = resume(started(gate, write_both), "first")
    assert (result["log"], result["answer"]) == (["first", "last"], ["last"])


def test_07_a_pause_in_a_database_outlives_its_connection(tmp_path):
    with SqliteSaver.from_conn_string(str(tmp_path / "db")) as saver:
        started(gate, saver=saver)
    with SqliteSaver.from_conn_string(str(tmp_path / "db")) as saver:
        assert resume(line(gate).compile(saver), "approve")["log"] == ["approve"]


def finished_before(node):
    """A finished graph, and the config of its old checkpoint at which `node` was next."""
    graph = started(gate, send)
    resume(graph, "approve")
    return graph, next(past.config for past in graph.get_state_history(JOB) if past.next == (node,))


def test_07_only_an_old_checkpoint_replays():
    graph, old = finished_before("send")
    graph.invoke(None, JOB)
    assert ran.count("send") == 1
    graph.invoke(None, old)
    assert ran.count("send") == 2


def test_07_an_old_checkpoint_keeps_its_old_answer():
    graph, old = finished_before("gate")
    assert resume(graph, "reject", old)["answer"] == "approve" and ran.count("send") == 2


@pytest.mark.parametrize(
    ("options", "saved"),
    [({"durability": "sync"}, True), ({}, False), ({"durability": "exit"}, False)],
    ids=["sync", "async by default", "exit"],
)
def test_07_only_sync_waits_for_a_checkpoint_before_the_next_node(options, saved):
    saver, entered, written = InMemorySaver(), threading.Event(), []

    def after(state):
        ran.append(bool(written))
        entered.set()

    graph, put = started(gate, after, saver=saver), saver.put

    def slow_put(*args):
        entered.wait(0.2 if saved else 60)
        written.append(True)
        return put(*args)

    saver.put = slow_put
    resume(graph, "approve", **options)
    assert ran[-1] is saved


def test_08_two_resumes_at_once_both_run_and_the_state_shows_one():
    both_here = threading.Barrier(2, timeout=60)

    def meeting_gate(state):
        answer = interrupt("?")
        both_here.wait()
        return {"log": [answer]}

    with SqliteSaver.from_conn_string(":memory:") as saver, ThreadPoolExecutor(2) as pool:
        graph = started(meeting_gate, send, saver=saver)
        list(pool.map(resume, [graph] * 2, [{asked(graph)[0].id: "approve"}] * 2))
        assert (ran, graph.get_state(JOB).values["log"]) == (["send"] * 2, ["approve", "sent"])


def loses_the_reply(state):
    ran.append("send")
    raise ConnectionError


def test_08_a_retry_policy_runs_a_node_three_times():
    policy = RetryPolicy(initial_interval=0, jitter=False)
    builder = StateGraph(State).add_node("send", loses_the_reply, retry_policy=policy)
    with pytest.raises(ConnectionError):
        started(builder.add_edge(START, "send"))
    assert ran == ["send"] * 3


def test_08_going_on_with_none_runs_only_the_node_that_was_cut_off():
    graph = started(gate, loses_the_reply)
    for given in (Command(resume="approve"), None):
        with pytest.raises(ConnectionError):
            graph.invoke(given, JOB)
    assert ran == ["before", "before", "after", "send", "send"]


def test_09_an_answer_is_saved_even_if_the_state_never_holds_it():
    def discreet(state):
        interrupt("?")

    graph = started(discreet)
    assert "secret" not in str(resume(graph, "secret"))
    assert "secret" in str(list(graph.checkpointer.list(JOB)))


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def refund(amount: int):
    """Refund."""
    ran.append(amount)


def look_up():
    """Look up."""
    ran.append("look_up")


def agent(*amounts, gated="refund", **options):
    """An agent whose model has asked for one look-up and these refunds."""
    calls = [{"name": "refund", "args": {"amount": n}, "id": f"r{n}"} for n in amounts]
    first = AIMessage("", tool_calls=[{"name": "look_up", "args": {}, "id": "l"}, *calls])
    graph = create_agent(
        Caller(messages=iter([first, "done"])),
        [refund, look_up],
        middleware=[HumanInTheLoopMiddleware({gated: True}, **options)],
        checkpointer=InMemorySaver(),
    )
    graph.invoke({"messages": "go"}, JOB)
    return graph


APPROVE = {"type": "approve"}
EDIT = {"type": "edit", "edited_action": {"name": "refund", "args": {"amount": 4}}}


@pytest.mark.parametrize(
    ("decision", "paid", "status"),
    [
        (APPROVE, {40}, "success"),
        (EDIT, {4}, "success"),
        ({"type": "reject", "message": "no"}, set(), "error"),
        ({"type": "respond", "message": "no"}, set(), "success"),
    ],
    ids=["approve", "edit", "reject", "respond"],
)
def test_10_what_each_decision_runs_and_what_the_model_hears(decision, paid, status):
    messages = resume(agent(40), {"decisions": [decision]})["messages"]
    assert set(ran) - {"look_up"} == paid and messages[-1].text == "done"
    assert [m.status for m in messages if m.type == "tool" and m.name == "refund"] == [status]


def test_10_a_batch_stops_the_whole_turn_and_is_answered_by_position():
    graph = agent(1, 2)
    assert len(asked(graph)) == 1 and ran == []
    resume(graph, {"decisions": [{"type": "reject"}, APPROVE]})
    assert set(ran) == {"look_up", 2}


def test_10_per_call_runs_each_call_as_soon_as_it_may():
    graph = agent(1, 2, interrupt_mode="per_call")
    ids = {question.value["args"]["amount"]: question.id for question in asked(graph)}
    assert ran == ["look_up"]
    resume(graph, {ids[2]: APPROVE})
    assert ran == ["look_up", 2]


def test_10_a_mistyped_decision_jams_a_batch():
    graph = agent(40)
    for word in ("aprove", "approve"):
        with pytest.raises(ValueError, match="aprove"):
            resume(graph, {"decisions": [{"type": word}]})


def test_10_a_mistyped_decision_does_not_jam_a_single_call():
    graph = agent(40, interrupt_mode="per_call")
    [question] = asked(graph)
    with pytest.raises(ValueError, match="aprove"):
        resume(graph, {question.id: {"type": "aprove"}})
    resume(graph, {question.id: APPROVE})
    assert 40 in ran


def test_10_a_misspelt_name_leaves_the_tool_ungated():
    assert not asked(agent(40, gated="refunds")) and 40 in ran
