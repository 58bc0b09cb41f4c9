"""Approved work is not run again for the sake of another answer."""

import asyncio

import pytest
from langchain.agents.middleware import ToolRetryMiddleware
from langchain_core.runnables import RunnableParallel
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from helpers import Status, inbox
from tests.approvals.agents import APPROVE, REJECT, agent, calling, pay_tool
from tests.approvals.graphs import Job, State, asks, chain, fails, saver, side_by_side


def approve_all(job):
    """Approve whatever is asked, until the run ends or the guard says that it cannot go on."""
    for _ in range(20):
        if not (rows := inbox(job.graph, job.store)):
            return None
        question = rows[0].interrupts[0]
        outcome = job.answer("approve", question.id, shown=question)
        if outcome.status == Status.UNSUPPORTED:
            return outcome.reason
    return outcome.reason


def askers(shape, pay):
    async def apay(won):
        pay(won)

    async def gathered(state):
        await asyncio.gather(apay(5), apay(7))

    async def created(state):
        started = [asyncio.create_task(apay(won)) for won in (5, 7)]
        for result in await asyncio.gather(*started, return_exceptions=True):
            if result:
                raise result

    def threads(state):
        with ContextThreadPoolExecutor(1) as pool:
            list(pool.map(pay, (5, 7)))

    calls = calling("pay", {"won": 5}, {"won": 7})
    tools = ToolNode([pay_tool(pay)])
    return {
        "gather": gathered,
        "create_task": created,
        "threads": threads,
        "parallel": RunnableParallel(a=lambda s: pay(5), b=lambda s: pay(7)) | (lambda _: None),
        "batch": lambda state: pay_tool(pay).batch(calls.tool_calls) and None,
        "ToolNode in a task": lambda state: task(lambda: tools.invoke([calls]))().result() and None,
    }[shape]


@pytest.mark.parametrize(
    "shape", ["gather", "create_task", "threads", "parallel", "batch", "ToolNode in a task"]
)
def test_askers_that_run_side_by_side_pay_nothing_twice(any_store, shape):
    paid = []

    def pay(won):
        if interrupt(won) == "approve":
            paid.append(won)

    job = Job(chain(saver(any_store), both=askers(shape, pay)), any_store, is_async=True)
    asyncio.run(job.graph.ainvoke({}, job.config))
    reason = approve_all(job)
    assert len(paid) <= 1 and ("Send" in reason or "@task" in reason)
    assert inbox(job.graph, any_store)[0].problem == reason


def test_a_node_may_gather_other_work_and_then_ask_twice():
    async def confirm(what):
        return interrupt(what)

    async def review(state):
        parts = await asyncio.gather(asyncio.sleep(0, 2), asyncio.sleep(0, 3))
        return {"log": [await confirm(sum(parts)), await confirm("Sure?")]}

    job = Job(chain(InMemorySaver(), review=review), is_async=True)
    asyncio.run(job.graph.ainvoke({}, job.config))
    assert approve_all(job) is None and job.log == ["approve"] * 2


def in_a_loop(ask, call):
    def handle(state):
        for won in 5, 7:
            if ask(won) == "approve":
                call(won)

    return handle


@pytest.mark.parametrize("asks_in", ["node", "task", "tool"])
def test_a_tool_that_ran_after_one_answer_is_not_run_for_the_next(asks_in, is_async):
    paid = []
    ask = {"node": interrupt, "task": lambda won: task(interrupt)(won).result()}.get(asks_in)
    tool = pay_tool(paid.append if ask else lambda won: interrupt(won) and paid.append(won))
    node = in_a_loop(ask or (lambda won: "approve"), lambda won: tool.invoke({"won": won}))
    job = Job(chain(InMemorySaver(), handle=node), is_async=is_async).start()
    assert "in an @task or in a node of its own" in approve_all(job) and paid == [5]


@pytest.mark.parametrize("kept_by", ["task", "ledger"])
def test_the_fixes_that_are_named_work(store, kept_by, is_async):
    paid = []
    tool = pay_tool(paid.append)

    def call(won):
        if kept_by == "task":
            return task(lambda: tool.invoke({"won": won}))().result()
        return store.ledger.run(str(won), lambda: tool.invoke({"won": won}))

    job = Job(chain(store.checkpointer, handle=in_a_loop(interrupt, call)), is_async=is_async)
    assert approve_all(job.start()) is None and paid == [5, 7]


@pytest.mark.parametrize("first_by", ["the guard", "a plain resume"])
def test_nor_for_a_neighbour_s_answer_or_after_a_plain_resume(first_by, is_async):
    paid = []
    node = in_a_loop(interrupt, lambda won: pay_tool(paid.append).invoke({"won": won}))
    job = Job(side_by_side(InMemorySaver(), pay=node, other=asks("?")), is_async=is_async).start()
    if first_by == "the guard":
        job.answer("approve", job.id_of(5))
    else:
        job.graph.invoke(Command(resume={job.id_of(5): "approve"}), job.config)
    assert job.answer("yes", job.id_of("?")).accepted
    assert job.answer("approve").status == Status.UNSUPPORTED and paid == [5]


def test_a_tool_may_ask_twice_and_after_its_node_has_asked(is_async):
    paid = []
    tool = pay_tool(lambda won: interrupt("Pay?") and interrupt("Sure?") and paid.append(won))
    node = lambda state: {"log": [interrupt("Begin?"), tool.invoke({"won": 5})]}  # noqa: E731
    job = Job(chain(InMemorySaver(), handle=node), is_async=is_async).start()
    assert approve_all(job) is None and paid == [5]


def test_a_retry_around_the_gate_does_not_replay_the_approval(is_async):
    paid, trouble = [], fails(1)
    retry = ToolRetryMiddleware(initial_delay=0)
    graph = agent(
        InMemorySaver(), lambda n: trouble() or paid.append(n), "per_call", outside=[retry]
    )
    job = Job(graph, is_async=is_async).start(messages="5")
    assert job.answer(APPROVE["per_call"]).accepted
    assert job.answer(REJECT["per_call"]).status == Status.UNSUPPORTED and paid == []


def test_an_agent_s_calls_are_answered_one_by_one(store, is_async):
    paid = []
    job = Job(agent(store.checkpointer, paid, "per_call"), is_async=is_async)
    for question in job.start(messages="5 7 9").state.interrupts:
        answers = REJECT if question.value["args"]["won"] == 7 else APPROVE
        assert job.answer(answers["per_call"], question.id).status == Status.ACCEPTED
    assert paid == [5, 9] and job.state.next == ()


def test_an_approved_tool_that_failed_is_tried_again_only_by_recover(store, is_async):
    sent, trouble = [], fails(1)
    job = Job(agent(store.checkpointer, lambda n: sent.append(n) or trouble(), "per_call"))
    job.is_async = is_async
    first, *others = job.start(messages="5 7 9").state.interrupts
    assert job.answer(APPROVE["per_call"], first.id).status == Status.RUN_FAILED
    for question in others:
        outcome = job.answer(REJECT["per_call"], question.id)
        assert (outcome.status, outcome.stalled, sent) == (Status.ACCEPTED, True, [5])
    assert job.recover().rerun == ("tools",) and sent == [5, 5] and job.state.next == ()


def test_a_router_may_ask_after_its_node_has_asked(is_async):
    builder = StateGraph(State).add_node("review", asks("First?")).add_edge(START, "review")
    builder.add_conditional_edges("review", lambda state: interrupt("Second?") and END)
    job = Job(builder.compile(InMemorySaver()), is_async=is_async).start()
    assert approve_all(job) is None and job.state.next == ()
