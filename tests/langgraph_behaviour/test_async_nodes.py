"""Async nodes, as a web service runs them."""

import asyncio
import threading
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

CONFIG = {"configurable": {"thread_id": "1"}}


class State(TypedDict):
    stage: str


def chain(*nodes):
    builder = StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)
    return builder.compile(checkpointer=InMemorySaver())


async def review(state):
    return {"stage": interrupt("Pay?")}


def test_18_an_async_node_pauses_and_needs_the_async_calls():
    graph = chain(review)
    with pytest.raises(TypeError, match="No synchronous function provided"):
        graph.invoke({"stage": ""}, CONFIG)
    assert asyncio.run(graph.ainvoke({"stage": ""}, CONFIG, version="v2")).interrupts
    assert asyncio.run(graph.ainvoke(Command(resume="yes"), CONFIG)) == {"stage": "yes"}


def test_18_cancelling_the_reader_of_a_stream_stops_an_approved_run():
    reached, seen = asyncio.Event(), []

    async def bank(state):
        reached.set()
        try:
            await asyncio.Event().wait()
        finally:
            seen.append("stopped")

    async def read():
        async for _ in graph.astream(Command(resume="approved"), CONFIG):
            pass

    async def main():
        await graph.ainvoke({"stage": ""}, CONFIG)
        reader = asyncio.create_task(read())
        await reached.wait()
        reader.cancel()
        await asyncio.wait([reader])
        saved = await graph.aget_state(CONFIG)
        assert (seen, saved.values, saved.next) == (["stopped"], {"stage": "approved"}, ("bank",))
        assert not saved.interrupts

    graph = chain(review, bank)
    asyncio.run(main())


def test_18_an_async_node_runs_on_the_loop_and_a_plain_one_in_another_thread():
    threads = []

    async def on_the_loop(state):
        threads.append(threading.current_thread())

    def plain(state):
        threads.append(threading.current_thread())

    asyncio.run(chain(on_the_loop, plain).ainvoke({"stage": ""}, CONFIG))
    assert [thread is threading.current_thread() for thread in threads] == [True, False]
