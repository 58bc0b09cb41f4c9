"""The panel on async graphs, with and without a running event loop."""

import asyncio

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from helpers import InboxPanel, ReviewPanel
from tests.approvals.graphs import Job, YesOrNo, asks, chain, fails
from tests.views.screen import click

CONFIG = Job(None).config


def async_graph(checkpointer, loops, before=lambda: None):
    async def send(state):
        before()
        await asyncio.sleep(0)
        loops.append(asyncio.get_running_loop())

    return chain(checkpointer, gate=asks("send?", YesOrNo), send=send)


def test_a_plain_script_answers_an_async_graph_and_retries_it():
    loops = []
    graph = async_graph(InMemorySaver(), loops, fails(1))
    asyncio.run(graph.ainvoke({"log": []}, CONFIG))
    panel = ReviewPanel(graph, CONFIG)
    click(panel, "approve")
    assert "The run failed." in repr(panel)
    click(panel, "retry")
    assert len(loops) == 1 and "Then these steps ran: send." in repr(panel)


def test_under_a_loop_the_first_picture_is_whole_and_the_nodes_run_on_that_loop(store):
    async def main():
        loops = []
        graph = async_graph(store.checkpointer, loops)
        await graph.ainvoke({"log": []}, CONFIG)
        assert "[approve] [reject]" in repr(ReviewPanel(graph, CONFIG))
        desk = InboxPanel(graph, store)
        click(desk, "open")
        click(desk, "approve")
        click(desk, "reject")
        assert "Question 1: sending" in repr(desk)
        await desk
        assert loops == [asyncio.get_running_loop()] and "0 waiting." in repr(desk)

    asyncio.run(main())


def test_a_checkpointer_that_is_bound_to_the_running_loop(tmp_path):
    async def main():
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "pauses.sqlite")) as saver:
            graph = async_graph(saver, loops := [])
            await graph.ainvoke({"log": []}, CONFIG)
            panel = await ReviewPanel(graph, CONFIG)
            click(panel, "approve")
            assert "Finished." in repr(await panel) and len(loops) == 1

    asyncio.run(main())


class AsyncOnlySaver(InMemorySaver):
    """Like Valkey's: it does not say which loop it belongs to, and has no synchronous reads."""

    def get_tuple(self, config):
        self.refuse()

    def refuse(self):
        raise NotImplementedError

    async def aget_tuple(self, config):
        self.loops.add(asyncio.get_running_loop())
        return super().get_tuple(config)


def test_an_async_only_checkpointer_is_read_on_the_running_loop():
    async def main():
        saver = AsyncOnlySaver()
        saver.loops = set()
        graph = async_graph(saver, [])
        await graph.ainvoke({"log": []}, CONFIG)
        panel = await ReviewPanel(graph, CONFIG)
        click(panel, "approve")
        assert "Finished." in repr(await panel) and saver.loops == {asyncio.get_running_loop()}

    asyncio.run(main())


def test_a_checkpointer_whose_loop_a_script_runs_now_and_then(tmp_path):
    with asyncio.Runner() as runner:
        opening = AsyncSqliteSaver.from_conn_string(str(tmp_path / "pauses.sqlite"))
        graph = async_graph(runner.run(opening.__aenter__()), loops := [])
        try:
            runner.run(graph.ainvoke({"log": []}, CONFIG))
            click(ReviewPanel(graph, CONFIG), "approve")
        finally:
            runner.run(opening.__aexit__(None, None, None))
        assert loops == [runner.get_loop()]
