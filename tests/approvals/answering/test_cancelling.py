"""A cancelled call leaves its thread recoverable and its lock free, and repeats no action."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import anyio
import pytest
from langgraph.func import task

from helpers import arecover, aresume_once
from helpers.approvals.answering.graph_run import Run
from tests.approvals.graphs import Job, asks, chain, fails, saver, side_by_side


class Action:
    """An action with no ledger, which stays in its thread until it is let go."""

    def __init__(self):
        self.runs, self.entered, self.let_go = 0, threading.Event(), threading.Event()

    def act(self, state=None):
        self.runs += 1
        self.entered.set()
        assert self.let_go.wait(60)
        return {"log": ["paid"]}


def node_for(shape, act):
    async def through_asyncio(state):
        return await asyncio.to_thread(act)

    async def through_anyio(state):
        return await anyio.to_thread.run_sync(act)

    @task
    def pay():
        return act()

    async def through_a_task(state):
        return await pay()

    return {
        "sync node": act,
        "to_thread": through_asyncio,
        "anyio thread": through_anyio,
        "task": through_a_task,
        "subgraph": chain(act=act),
        "parallel": side_by_side(act=act, other=lambda state: None),
    }[shape]


def paused(store, act, name="job"):
    return Job(chain(saver(store), review=asks("Pay?"), act=act, file=lambda s: None), store, name)


def approve(job):
    return aresume_once(job.graph, job.config, job.id_of(), "approve", store=job.store)


def lock_of(job):
    return Run(job.graph, job.config, job.store).lock


def is_free(lock):
    try:
        return lock.try_acquire()
    finally:
        lock.release()


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.001)


async def cancel(call):
    call.cancel()
    with pytest.raises(asyncio.CancelledError):
        await call


async def assert_recovers(job):
    assert is_free(lock_of(job))
    outcome = await arecover(job.graph, job.config, store=job.store)
    assert outcome.error is None and job.state.next == () and job.log[-1] == "paid"


def test_a_caller_that_waits_for_the_lock_records_nothing(any_store):
    async def main():
        job = paused(any_store, lambda state: None).start()
        with lock_of(job).held():
            call = asyncio.create_task(approve(job))
            await asyncio.sleep(0.02)
            await cancel(call)
        assert (await approve(job)).status == "accepted"

    asyncio.run(main())


def test_an_async_node_ends_and_is_saved_first(any_store):
    async def main():
        entered, let_go, runs = asyncio.Event(), asyncio.Event(), []

        async def act(state):
            entered.set()
            await let_go.wait()
            runs.append(1)
            return {"log": ["paid"]}

        job = paused(any_store, act).start()
        call = asyncio.create_task(approve(job))
        await entered.wait()
        call.cancel()
        await asyncio.sleep(0.1)
        assert not call.done() and not is_free(lock_of(job))
        let_go.set()
        await cancel(call)
        assert job.state.next == ("file",)
        await assert_recovers(job)
        assert runs == [1]

    asyncio.run(main())


async def by_cancelling_often(work, action):
    call = asyncio.create_task(work)
    await until(action.entered.is_set)
    for _ in range(5):
        call.cancel()
        await asyncio.sleep(0.02)
    assert not call.done()
    action.let_go.set()
    await cancel(call)


async def by_a_timeout(work, action):
    with pytest.raises(TimeoutError):
        async with asyncio.timeout(None) as limit:
            watcher = asyncio.create_task(once_entered(action, lambda: limit.reschedule(0)))
            await work
    await watcher


async def by_anyio(work, action):
    with anyio.CancelScope() as scope:
        watcher = asyncio.create_task(once_entered(action, scope.cancel))
        await work
    assert scope.cancelled_caught and watcher.done()


async def once_entered(action, stop):
    await until(action.entered.is_set)
    stop()
    await asyncio.sleep(0.1)
    action.let_go.set()


@pytest.mark.parametrize(
    ("shape", "stop"),
    [
        ("sync node", by_cancelling_often),
        ("sync node", by_anyio),
        ("to_thread", by_a_timeout),
        ("anyio thread", by_anyio),
        ("task", by_cancelling_often),
        ("subgraph", by_a_timeout),
        ("parallel", by_cancelling_often),
    ],
)
def test_an_action_in_a_thread_ends_and_is_saved_first(store, shape, stop):
    async def main():
        action = Action()
        job = paused(store, node_for(shape, action.act)).start()
        await stop(approve(job), action)
        assert job.state.next, "the run went on past the step in which it was cancelled"
        await assert_recovers(job)
        assert action.runs == 1

    asyncio.run(main())


def test_a_cancelled_recovery_waits_for_its_thread_too(any_store):
    action, trouble = Action(), fails(1)
    job = paused(any_store, lambda state: trouble() or action.act()).start()
    assert job.answer("approve").status == "run_failed"

    async def main():
        await by_cancelling_often(arecover(job.graph, job.config, store=any_store), action)
        await assert_recovers(job)

    asyncio.run(main())
    assert action.runs == 1


def test_a_loop_that_is_shut_down_keeps_the_lock_until_the_thread_ends(store):
    action, was_free = Action(), []
    job = paused(store, action.act).start()

    def look():
        was_free.append(is_free(lock_of(job)))
        action.let_go.set()

    async def main():
        call = asyncio.create_task(approve(job))
        await until(action.entered.is_set)
        threading.Timer(0.3, look).start()
        return call

    assert asyncio.run(main()).cancelled()
    with lock_of(job).held():
        assert was_free == [False]


@pytest.mark.parametrize("shape", ["sync node", "to_thread", "task", "subgraph", "parallel"])
def test_a_node_beside_one_that_fails_ends_and_is_saved(store, shape):
    action, trouble = Action(), fails(1)

    async def failing(state):
        await until(action.entered.is_set)
        asyncio.get_running_loop().call_later(0.1, action.let_go.set)
        trouble()

    async def main():
        job = paused(store, side_by_side(act=node_for(shape, action.act), other=failing)).start()
        assert (await approve(job)).status == "run_failed" and action.let_go.is_set()
        await assert_recovers(job)

    asyncio.run(main())
    assert action.runs == 1


def test_nodes_that_fail_together_do_not_wait_for_each_other(store):
    both = side_by_side(one=fails(1), two=fails(1), deeper=side_by_side(a=fails(1), b=fails(1)))
    job = paused(store, both).start()
    job.is_async = True
    assert job.answer("approve").status == "run_failed"
    assert job.recover().status == "accepted"


@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_a_cancellation_at_any_moment_repeats_and_loses_nothing(store, stride):
    """Cancel at the first callback that the loop is given, then at a later one, and so on."""

    async def cancelled_at(moment):
        runs, loop, calls = [], asyncio.get_running_loop(), count()
        job = paused(store, lambda s: runs.append(1) or {"log": ["paid"]}, f"job-{moment}").start()
        asked, call_soon = job.id_of(), loop.call_soon
        call = asyncio.create_task(aresume_once(job.graph, job.config, asked, "approve"))

        def counting(*args, **options):
            if next(calls) == moment:
                call_soon(call.cancel)
            return call_soon(*args, **options)

        loop.call_soon = counting
        with suppress(asyncio.CancelledError):
            await call
        del loop.call_soon
        if not store.audit(job.config):
            assert runs == [] and is_free(lock_of(job)) and await approve(job)
        await assert_recovers(job)
        assert runs == [1], moment
        return call.cancelled()

    async def main():
        moment = 0
        while await cancelled_at(moment):
            moment += stride
        assert moment > 20

    asyncio.run(main())


def test_waiters_leave_the_holder_its_only_thread(any_store):
    async def main():
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(1))
        runs = []
        job = paused(any_store, runs.append).start()
        outcomes = await asyncio.gather(*[approve(job) for _ in range(40)])
        assert sorted(o.status for o in outcomes) == ["accepted"] + ["already_answered"] * 39
        assert len(runs) == 1

    asyncio.run(main())
