"""Graphs in the shapes of LangGraph's guides: the guard ends where a plain resume by id ends."""

import gc
import weakref
from functools import partial, reduce
from typing import Annotated, TypedDict

import pytest
from langchain_core.messages import AIMessage
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import tool
from langgraph.channels import DeltaChannel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph, add_messages
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from helpers import Status, inbox
from tests.approvals.graphs import PLACES, Job, State, asks, chain, fails, nested


def hand_off(place):
    def review(state):
        return Command(graph=Command.PARENT, goto="other", update={"log": [interrupt("go?")]})

    inner = chain(review=review)
    builder = StateGraph(State).add_node("other", asks("and now?")).add_edge(START, "one")
    node = inner if place == "added" else lambda state: inner.invoke(state)
    return builder.add_node("one", node).compile(InMemorySaver())


def handler_asks(place):
    def charge(state):
        interrupt("charge?")
        raise ConnectionError

    def escalate(state):
        return Command(update={"log": [interrupt("retry?"), interrupt("sure?")]}, goto="last")

    builder = StateGraph(State).add_node(charge, error_handler=escalate).add_edge(START, "charge")
    return nested(place, builder.add_node("last", asks("done?")).compile(), InMemorySaver())


def stateless_step():
    step = chain(False, work=lambda state: {"log": ["worked"]})
    return chain(InMemorySaver(), review=asks("?"), step=step)


def saved_on_exit():
    inner = chain(first=asks(1), second=asks(2))
    return chain(InMemorySaver(), outer=lambda state: inner.invoke(state, durability="exit"))


def joined():
    builder = StateGraph(State).add_node("a", asks("a")).add_node("b", asks("b"))
    builder.add_node("c", asks("c"), defer=True).add_edge(["a", "b"], "c")
    return nested(
        "called", builder.add_edge(START, "a").add_edge(START, "b").compile(), InMemorySaver()
    )


def functional():
    ask = task(lambda number: interrupt(number), name="ask")

    @entrypoint(InMemorySaver())
    def flow(_, previous=None):
        return {"log": [previous, *(done.result() for done in [ask(1), ask(2)]), interrupt(3)]}

    return flow


CORRECT = {
    **{f"hand-off, {place}": partial(hand_off, place) for place in ("added", "called")},
    **{f"error handler, {place}": partial(handler_asks, place) for place in PLACES[:3]},
    "stateless step": stateless_step,
    "saved on exit": saved_on_exit,
    "join and defer": joined,
    "functional": functional,
}


@pytest.mark.parametrize("shape", CORRECT)
def test_two_turns_end_as_they_do_with_plain_resumes(shape, is_async):
    graph = CORRECT[shape]()
    plain, guarded = Job(graph, None, "plain"), Job(graph, None, "guarded", is_async=is_async)
    for _ in range(2):
        asked = graph.invoke({"log": []}, plain.config, version="v2").interrupts
        guarded.start()
        assert asked
        while asked:
            [row] = inbox(graph, prefix="guarded")
            assert {q.value for q in row.interrupts} == {q.value for q in asked}
            assert not inbox(graph, prefix="guarded", stalled=True)
            value = asked[0].value
            [twin] = [q for q in row.interrupts if q.value == value]
            assert guarded.answer(f"yes {value}", twin.id).status == Status.ACCEPTED
            command = Command(resume={asked[0].id: f"yes {value}"})
            asked = graph.invoke(command, plain.config, version="v2").interrupts
        assert guarded.log == plain.log and "has finished" in guarded.recover().reason


def test_an_error_handler_that_failed_is_recovered():
    flaky = fails(1)
    builder = StateGraph(State).add_node("review", asks("?")).add_edge(START, "review")
    builder.add_node("pay", lambda s: 1 / 0, error_handler=lambda s: flaky() or {"log": ["undone"]})
    job = Job(builder.add_edge("review", "pay").compile(InMemorySaver())).start()
    assert job.answer("yes").status == Status.RUN_FAILED
    assert job.recover().status == Status.ACCEPTED and job.log == ["yes", "undone"]


@pytest.mark.parametrize("place", PLACES[1:4])
def test_a_question_from_a_stateless_subgraph_is_refused(place):
    job = Job(nested(place, chain(False, review=asks("?")), InMemorySaver())).start()
    assert "checkpointer=False" in job.answer("yes").reason


def test_gates_are_found_after_a_stateless_subgraph(store):
    first, second = chain(False, work=lambda s: None), chain(a=asks("a"), b=asks("b"))
    job = Job(chain(store.checkpointer, outer=lambda s: second.invoke(first.invoke(s))), store)
    job.start()
    assert [job.answer("yes").status for _ in "ab"] == [Status.ACCEPTED] * 2
    assert [line.gate for line in store.audit(job.config)] == ["outer/a", "outer/b"]


class Order(BaseModel):
    won: int


class Purchase(State):
    order: Order


def test_a_strict_serializer_gives_the_run_the_classes_of_its_state(store, monkeypatch):
    monkeypatch.setattr("langgraph._internal._serde.STRICT_MSGPACK_ENABLED", True)
    monkeypatch.setattr("helpers.approvals.stores.checkpointer._FRESH_SECONDS", 60)
    monkeypatch.setattr(
        store.checkpointer, "serde", JsonPlusSerializer(allowed_msgpack_modules=None)
    )
    builder = StateGraph(Purchase).add_node(
        "review", lambda s: {"log": [interrupt("?"), s["order"].won]}
    )
    graph = builder.add_edge(START, "review").compile()
    graph.checkpointer = store.checkpointer
    job = Job(graph, store).start(order=Order(won=5))
    assert job.answer("yes").status == Status.ACCEPTED and job.log == ["yes", 5]


def test_an_update_inside_a_subgraph_is_not_taken_for_an_answer():
    job = Job(nested("added", chain(draft=lambda s: None, review=asks("?")), InMemorySaver()))
    question = job.start().id_of()
    inner = job.graph.get_state(job.config, subgraphs=True).tasks[0].state
    job.graph.update_state(inner.config, {"author": "minji"})
    outcome = job.answer("yes", question)
    assert outcome.status == Status.NOT_PENDING and "invoke(None" in outcome.reason
    job.graph.invoke(None, job.config)
    assert job.answer("yes").accepted and job.log == ["yes"]


@tool
def pay(won: int) -> str:
    """Pay at once."""
    return "paid"


@tool
def ask_and_pay(won: int) -> str:
    """Pay if a person agrees."""
    return interrupt(won)


def two_calls(name):
    calls = [{"name": name, "id": str(won), "args": {"won": won}} for won in (1, 2)]
    return AIMessage("", tool_calls=calls)


class Agent:
    """Keeps its tools and its graph, and has methods for nodes."""

    def __init__(self, tools, node):
        self.tools = ToolNode(tools)
        self.graph = one_node(getattr(self, node))

    def run(self, state):
        return self.really_run(state)

    def really_run(self, state):
        return self.tools.invoke(state)

    def review_and_run(self, state):
        return self.run(state) if self.graph and interrupt("Both?") else None


def one_node(node, state=MessagesState):
    return StateGraph(state).add_node("act", node).add_edge(START, "act").compile(InMemorySaver())


def first_answer(graph, name, **more):
    job = Job(graph)
    result = graph.invoke({"messages": [two_calls(name)], **more}, job.config, version="v2")
    return job.answer("yes", result.interrupts[0].id)


class Transcript(TypedDict):
    messages: Annotated[list, DeltaChannel(lambda old, new: reduce(add_messages, new, old or []))]
    notes: list


def functional_agent():
    tools, think = ToolNode([ask_and_pay]), task(lambda: two_calls("ask_and_pay"), name="think")

    @entrypoint(InMemorySaver())
    def flow(_):
        return tools.invoke([think().result()])

    return flow


SHARING = {
    "method": lambda: Agent([ask_and_pay], "run").graph,
    "made in the node": lambda: one_node(lambda s: ToolNode([ask_and_pay]).invoke(s)),
    "fallbacks": lambda: one_node(
        ToolNode([ask_and_pay]).with_fallbacks(
            [RunnableLambda(dict)], exceptions_to_handle=(KeyError,)
        )
    ),
    "delta channel": lambda: one_node(ToolNode([ask_and_pay]), Transcript),
    "functional": functional_agent,
}


@pytest.mark.parametrize("shape", SHARING)
def test_work_that_shares_one_list_of_answers_is_refused(shape):
    assert first_answer(SHARING[shape](), "ask_and_pay", notes=["a"]).status == Status.UNSUPPORTED


def test_a_node_may_ask_once_and_then_run_several_tools():
    assert first_answer(Agent([pay], "review_and_run").graph, "pay").status == Status.ACCEPTED


def test_a_graph_that_was_built_for_one_request_is_let_go():
    graph = Agent([pay], "review_and_run").graph
    assert first_answer(graph, "pay").accepted
    left = weakref.ref(graph)
    del graph
    gc.collect()
    assert left() is None
