"""`interrupt()` in a tool, in a graph that a tool calls, and in the functional API."""

import asyncio
from threading import Barrier

import pytest
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Send, interrupt

from tests.langgraph_behaviour.graphs import JOB, asked, draft, gate, line, ran, resume


def tool_graph(function, send=False):
    def route(state):
        return [Send("tools", [call]) for call in state["messages"][-1].tool_calls]

    node = ToolNode([tool("visit", description="Visit a city.")(function)])
    builder = StateGraph(MessagesState).add_node("tools", node)
    builder.add_conditional_edges(START, route if send else lambda state: "tools")
    return builder.compile(InMemorySaver())


def calls(*cities):
    listed = [{"name": "visit", "args": {"city": city}, "id": city} for city in cities]
    return {"messages": [AIMessage("", tool_calls=listed)]}


def results(state):
    return {message.tool_call_id: message.text for message in state["messages"][1:]}


def racing(fast):
    """A tool whose call for the city `fast[0]` always reaches `interrupt()` first."""
    barrier = Barrier(2, timeout=60)

    def visit(city: str):
        if city != fast[0]:
            barrier.wait()
        try:
            return interrupt(city)
        finally:
            if city == fast[0]:
                barrier.wait()

    return visit


@pytest.mark.parametrize(("free_later", "agreed"), [(5, "3"), (10, "9")])
def test_14_a_loop_in_a_tool_judges_its_old_answers_again(free_later, agreed):
    free = [5]

    def visit(city: str):
        ran.append(city)
        while (nights := interrupt(city)) > free[0]:
            pass
        return nights

    graph = tool_graph(visit)
    graph.invoke(calls("Busan"), JOB)
    resume(graph, 9)
    free[0] = free_later
    assert results(resume(graph, 3)) == {"Busan": agreed}
    assert len(ran) == 3


def test_14_calls_in_one_tool_node_take_the_answers_in_order_of_arrival():
    fast = ["Busan"]
    graph = tool_graph(racing(fast))
    graph.invoke(calls("Busan", "Jeju"), JOB)
    for fast[0] in ("Busan", "Jeju"):
        [question] = asked(graph)
        state = resume(graph, {question.id: f"for {question.value}"})
    assert results(state) == {"Busan": "for Jeju", "Jeju": "for Busan"}


def test_14_a_send_for_each_call_keeps_the_answers_apart():
    fast = ["Busan"]
    graph = tool_graph(racing(fast), send=True)
    graph.invoke(calls("Busan", "Jeju"), JOB)
    fast[0] = "Jeju"
    state = resume(graph, {question.id: f"for {question.value}" for question in asked(graph)})
    assert results(state) == {"Busan": "for Busan", "Jeju": "for Jeju"}


def test_14_one_call_at_a_time_repeats_the_first_effect():
    def visit(city: str):
        interrupt(city)
        ran.append(city)

    graph = tool_graph(visit).with_config(max_concurrency=1)
    graph.invoke(calls("Busan", "Jeju"), JOB)
    resume(graph, "yes")
    resume(graph, "yes")
    assert ran == ["Busan", "Busan", "Jeju"]


def test_14_an_async_tool_node_ignores_max_concurrency():
    both = asyncio.Barrier(2)

    async def visit(city: str):
        await asyncio.wait_for(both.wait(), 60)
        return "met"

    graph = tool_graph(visit).with_config(max_concurrency=1)
    state = asyncio.run(graph.ainvoke(calls("Busan", "Jeju"), JOB))
    assert results(state) == {"Busan": "met", "Jeju": "met"}


def test_14_each_waiting_tool_starts_again_but_its_subagent_and_its_task_go_on():
    subagent, fee = line(draft, gate).compile(), task(lambda: ran.append("fee"), name="fee")

    def visit(city: str):
        ran.append(city)
        fee().result()
        return subagent.invoke({"text": city})["answer"]

    graph = tool_graph(visit, send=True)
    graph.invoke(calls("Busan", "Jeju"), JOB)
    for question in asked(graph):
        state = resume(graph, {question.id: f"for {question.value}"})
    assert results(state) == {"Busan": "for Busan", "Jeju": "for Jeju"}
    counts = {name: ran.count(name) for name in ("Busan", "Jeju", "fee", "draft", "after")}
    assert counts == {"Busan": 2, "Jeju": 3, "fee": 2, "draft": 2, "after": 2}


def test_14_except_exception_in_a_tool_swallows_its_subagents_pause():
    def visit(city: str):
        try:
            return line(gate).compile().invoke({"text": city})
        except Exception as error:
            return type(error).__name__

    graph = tool_graph(visit)
    assert results(graph.invoke(calls("Busan"), JOB)) == {"Busan": "GraphInterrupt"}
    assert not asked(graph)


def test_14_an_entrypoint_starts_again_and_each_task_has_its_own_answer():
    @task
    def ask(city):
        return interrupt(city)

    @entrypoint(checkpointer=InMemorySaver())
    def trip(cities):
        ran.append("trip")
        started = [ask(city) for city in cities]
        return [future.result() for future in started]

    state, resumes = trip.invoke(["Busan", "Jeju"], JOB), 0
    while asked(trip):  # the two questions need not be open together
        state = resume(trip, {question.id: f"for {question.value}" for question in asked(trip)})
        resumes += 1
    assert state == ["for Busan", "for Jeju"] and len(ran) == 1 + resumes
