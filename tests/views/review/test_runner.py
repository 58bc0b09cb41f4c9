"""The panel on what a service runs: async graphs, a context, two people, and a server's graph."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.runtime import Runtime

from helpers import InboxPanel, Policy, ReviewPanel, hand_over
from tests.approvals.graphs import Job, State, YesOrNo, asks, chain, fails, mail_job, person
from tests.views.screen import buttons, cards, click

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


@dataclass
class Tenant:
    name: str


def test_the_context_reaches_the_answer_and_the_retry():
    seen, outage = [], fails(1)

    def pay(state, runtime: Runtime[Tenant]):
        seen.append(runtime.context.name)
        outage()

    builder = StateGraph(State, context_schema=Tenant).add_edge(START, "gate")
    builder.add_sequence([("gate", asks("pay?", YesOrNo)), pay])
    job = Job(builder.compile(InMemorySaver())).start()
    panel = ReviewPanel(job.graph, job.config, context=Tenant("acme"))
    click(panel, "approve")
    click(panel, "retry")
    assert seen == ["acme", "acme"]


def test_the_first_of_two_people_is_told_to_wait(store):
    job, policy = mail_job(store), Policy(roles={"review": "boss"}, people=2)
    first, second = (
        ReviewPanel(job.graph, job.config, policy=policy, reviewer=person(name, "boss"))
        for name in ("민지", "sora")
    )
    click(first, "approve")
    assert "waiting for a second person" in repr(first) and len(cards(first)) == 1
    assert job.sent == []
    click(second, "approve")
    click(first, "look again")
    assert job.sent == ["job"] and "The run has ended." in repr(first)


def test_an_expired_question_says_so_and_opens_again_after_a_hand_over(store):
    job, ahead = mail_job(store), [timedelta()]
    policy = Policy(expires_after=timedelta(hours=1), clock=lambda: datetime.now(UTC) + ahead[0])
    options = {"policy": policy, "reviewer": person("sora", "boss")}
    early = ReviewPanel(job.graph, job.config, **options)
    ahead[0] = timedelta(hours=2)
    click(early, "approve")
    for panel in (early, ReviewPanel(job.graph, job.config, **options)):
        assert "Question 1: expired" in repr(panel) and "This request has expired" in repr(panel)
        assert buttons(panel)["approve"].disabled
    assert "expired at review, on" in repr(InboxPanel(job.graph, store, **options))
    click(early, "look again")
    assert "Question 1: expired" in repr(early) and job.sent == []

    assert hand_over(job.graph, job.config, job.id_of(), "boss", policy=policy)
    assert "waiting for you" in repr(ReviewPanel(job.graph, job.config, **options))
    click(early, "look again")
    click(early, "approve")
    assert job.sent == ["job"]


def test_an_expired_tokens_click_is_in_the_trail_with_what_it_tried(store):
    job, late = mail_job(store), person("sora")
    late = replace(late, expires_at=late.expires_at - timedelta(days=1))
    panel = ReviewPanel(job.graph, job.config, reviewer=late)
    click(panel, "approve")
    [line] = store.audit(job.config, refused=True)
    assert (line.reviewer, line.answer) == ("sora", "approve") and line.refusal in repr(panel)
