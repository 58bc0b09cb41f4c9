"""An answer reaches only the question that was shown, or the graph is refused with the cure."""

import asyncio
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_model_call, wrap_tool_call
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.cache.memory import InMemoryCache
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import CachePolicy, Command, Send, interrupt

from helpers import Policy, Status, ainbox, aresume_once, chat_model, resume_once
from tests.approvals.graphs import PLACES, Job, Registry, State, asks, chain, nested, person


def transfers(count):
    calls = [{"name": "transfer", "id": f"c{n}", "args": {"won": 10**n}} for n in range(count)]
    return [AIMessage("", tool_calls=calls)]


def bank(wiring, moved):
    @tool
    def transfer(won: int) -> str:
        """Move money."""
        if interrupt(won) == "approve":
            moved.append(won)
        return "ok"

    tools = ToolNode([transfer])
    builder = StateGraph(MessagesState)
    builder.add_node("bank", (lambda s: tools.invoke(s)) if wiring == "wrapped" else tools)
    if wiring == "a Send each":
        return builder.add_conditional_edges(
            START, lambda s: [Send("bank", [call]) for call in s["messages"][-1].tool_calls]
        )
    if wiring == "one Send":
        return builder.add_conditional_edges(
            START, lambda s: [Send("bank", s["messages"][-1].tool_calls)]
        )
    return builder.add_edge(START, "bank")


def placed(place, builder):
    if place == "alone":
        return builder.compile(InMemorySaver())
    registry = Registry(builder.compile())
    node = registry.graph if place == "added" else lambda s: vars(registry)["graph"].invoke(s)
    outer = StateGraph(MessagesState).add_node("outer", node).add_edge(START, "outer")
    return outer.compile(InMemorySaver())


@pytest.mark.parametrize("place", ["alone", "added", "hidden"])
@pytest.mark.parametrize("count", [1, 2])
@pytest.mark.parametrize("wiring", ["edge", "wrapped", "one Send", "a Send each"])
def test_tool_calls_that_share_their_answers_are_refused(wiring, count, place, is_async):
    moved = []
    job = Job(placed(place, bank(wiring, moved)), is_async=is_async)
    asked = job.graph.invoke({"messages": transfers(count)}, job.config, version="v2").interrupts[0]
    outcome = job.answer("approve", asked.id)
    if count == 1 or wiring == "a Send each":
        assert outcome.status == Status.ACCEPTED and moved == [asked.value]
    else:
        assert outcome.status == Status.UNSUPPORTED and moved == []
        assert 'Send("bank", [call])' in outcome.reason


def test_a_review_node_before_several_tool_calls_is_answered():
    builder = StateGraph(MessagesState).add_node("review", lambda s: interrupt("Both?") and None)
    job = Job(builder.add_edge(START, "review").compile(InMemorySaver()))
    job.graph.invoke({"messages": transfers(2)}, job.config)
    assert job.answer("approve").status == Status.ACCEPTED


def test_a_node_may_use_threads_for_other_work():
    def review(state):
        with ThreadPoolExecutor() as pool:
            prices = list(pool.map(abs, [-1, -2]))
        return {"log": [interrupt(prices)]}

    assert Job(chain(InMemorySaver(), review=review)).start().answer("approve").accepted


def three_in_a_node(state):
    return {"log": [interrupt("one"), interrupt("two"), interrupt("three")]}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("shape", ["one node", "three nodes"])
def test_a_bare_answer_is_never_used_again(any_store, shape, place, is_async):
    nodes = {name: asks(name) for name in ("one", "two", "three")}
    inner = chain(all=three_in_a_node) if shape == "one node" else chain(**nodes)
    saver = any_store.checkpointer if any_store else InMemorySaver()
    job = Job(nested(place, inner, saver), any_store, is_async=is_async).start()
    job.graph.invoke(Command(resume="bare"), job.config)
    assert job.answer("second").status == Status.ACCEPTED and job.asked == ["three"]
    assert job.answer("third").accepted and job.log == ["bare", "second", "third"]


@pytest.mark.parametrize("place", PLACES)
def test_a_cache_never_overrules_an_answer(place, is_async):
    builder = StateGraph(State).add_node("review", asks("?"), cache_policy=CachePolicy())
    inner = builder.add_edge(START, "review").compile(cache=InMemoryCache())
    graph = nested(place, inner, InMemorySaver())
    first, second = (Job(graph, None, name, is_async=is_async).start() for name in "12")
    graph.invoke(Command(resume="approve"), first.config)
    outcome = second.answer("reject")
    if place == "hidden":
        assert outcome.accepted and second.log == ["reject"]
    else:
        assert outcome.status == Status.UNSUPPORTED and "cache_policy" in outcome.reason


def test_a_cached_task_never_overrules_an_answer():
    @task(cache_policy=CachePolicy())
    def ask():
        return interrupt("?")

    @entrypoint(checkpointer=InMemorySaver(), cache=InMemoryCache())
    def flow(_):
        return {"log": [ask().result()]}

    first, second = Job(flow, None, "1").start(), Job(flow, None, "2").start()
    flow.invoke(Command(resume="approve"), first.config)
    assert second.answer("reject").accepted and second.log == ["reject"]


def test_a_cache_on_another_node_still_serves():
    runs = []
    builder = StateGraph(State).add_node("review", asks("?")).add_edge(START, "review")
    builder.add_node("look_up", lambda s: runs.append(1), cache_policy=CachePolicy())
    graph = builder.add_edge("review", "look_up").compile(InMemorySaver(), cache=InMemoryCache())
    assert all(Job(graph, None, name).start().answer("yes") for name in "12") and runs == [1]


@pytest.mark.parametrize("place", PLACES[1:])
@pytest.mark.parametrize("keeps_history", [None, True])
def test_each_gate_of_a_subgraph_needs_its_own_person(store, place, keeps_history, is_async):
    inner = chain(keeps_history, manager=asks("1"), director=asks("2"))
    job = Job(nested(place, inner, store.checkpointer), store, is_async=is_async).start()
    policy = Policy(one_gate_each=True)
    assert job.answer("yes", reviewer=person("jun"), policy=policy).accepted
    assert job.answer("yes", reviewer=person("jun"), policy=policy).status == Status.FORBIDDEN
    assert job.answer("yes", reviewer=person("ann"), policy=policy).status == Status.ACCEPTED
    assert [line.gate for line in store.audit(job.config)] == ["outer/manager", "outer/director"]


def test_gates_are_found_in_a_second_subgraph_and_under_a_task(store):
    first, second, third = (Registry(chain(**{name: asks(name)})) for name in ("a", "b", "c"))

    @task
    def delegate():
        return third.graph.invoke({"log": []})

    def outer(state):
        first.graph.invoke({"log": []})
        second.graph.invoke({"log": []})
        delegate().result()

    job = Job(chain(store.checkpointer, outer=outer), store).start()
    assert [job.answer("yes").status for _ in "abc"] == [Status.ACCEPTED] * 3
    assert [line.gate for line in store.audit(job.config)] == ["outer/a", "outer/b", "outer/c"]


async def pass_on(request, handler):
    return await handler(request)


@pytest.mark.parametrize("hook", [wrap_tool_call, wrap_model_call])
def test_middleware_is_run_in_the_form_that_it_has(hook, is_async):
    refunded = []

    @tool
    def refund(order: str) -> str:
        """Refund an order."""
        return str(refunded.append(order))

    middleware = [HumanInTheLoopMiddleware({"refund": True}), hook(pass_on)]
    agent = create_agent(
        chat_model(faults=[]), [refund], middleware=middleware, checkpointer=InMemorySaver()
    )
    job = Job(agent, is_async=is_async)
    asyncio.run(agent.ainvoke({"messages": "Refund order A17."}, job.config))
    outcome = job.answer({"decisions": [{"type": "approve"}]})
    assert outcome.status == (Status.ACCEPTED if is_async else Status.UNSUPPORTED)
    assert len(refunded) == is_async


def test_a_synchronous_checkpointer_is_refused_by_the_async_call():
    with closing(sqlite3.connect(":memory:", check_same_thread=False)) as connection:
        job = Job(chain(SqliteSaver(connection), review=asks("?")), is_async=True).start()
        assert "no async form of: its checkpointer" in job.answer("yes").reason
        job.is_async = False
        assert job.answer("yes").accepted


def test_an_async_checkpointer_is_served_by_the_async_calls_only():
    async def main():
        async with AsyncSqliteSaver.from_conn_string(":memory:") as saver:
            job = Job(nested("added", chain(review=asks("?")), saver))
            await job.graph.ainvoke({}, job.config)
            [row] = await ainbox(job.graph)
            call = job.graph, row.config, row.interrupts[0].id, "yes"
            return resume_once(*call).status, (await aresume_once(*call)).status

    assert asyncio.run(main()) == (Status.UNSUPPORTED, Status.ACCEPTED)
