"""The ledger with effects that are async, lazy or cancelled."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from helpers import EffectUnknown
from helpers.approvals.stores import ledger
from tests.approvals.answering.test_cancelling import Action, by_anyio, by_cancelling_often, cancel
from tests.approvals.stores.test_ledger import never, statuses


async def send(sent):
    sent.append(1)
    return "receipt"


def test_run_refuses_async_code_and_arun_can_then_run_it(store):
    sent = []
    with pytest.raises(TypeError, match=r"Use await ledger\.arun"):
        store.ledger.run("k", partial(send, sent))
    assert store.ledger.unknown() == []
    assert [asyncio.run(store.ledger.arun("k", lambda: send(sent))) for _ in "12"] == [
        "receipt"
    ] * 2
    assert sent == [1]


def test_a_function_that_acts_and_then_returns_a_coroutine_is_unknown(store):
    charged = []
    with pytest.raises(TypeError, match=r"(?s)Use await ledger\.arun.*call ledger\.settle"):
        store.ledger.run("k", lambda: charged.append(1) or send([]))
    assert charged and statuses(store.ledger, "k") == ["started"]


def test_a_generator_is_never_called_done(store):
    def lazy():
        yield never()

    async def alazy():
        yield never()

    for run in store.ledger.run, lambda *args: asyncio.run(store.ledger.arun(*args)):
        for effect in lazy, alazy:
            with pytest.raises(TypeError, match="Finish the work inside the effect"):
                run("function", effect)
            with pytest.raises(TypeError, match="Finish the work inside the effect"):
                run("returned", lambda effect=effect: effect())
            store.ledger.settle("returned", happened=False, by="jun")
    assert statuses(store.ledger, "function") == []


def test_arun_refuses_a_coroutine_in_place_of_its_function(store):
    with pytest.raises(TypeError, match="effect must be a function, as in arun"):
        asyncio.run(store.ledger.arun("k", send([])))
    assert statuses(store.ledger, "k") == []


def test_a_plain_function_blocks_neither_the_loop_nor_on_its_pool(store):
    async def main():
        loop, entered, let_go = asyncio.get_running_loop(), asyncio.Event(), threading.Event()
        loop.set_default_executor(ThreadPoolExecutor(1))
        filler = loop.run_in_executor(None, let_go.wait, 60)

        def blocking():
            loop.call_soon_threadsafe(entered.set)
            return let_go.wait(30)

        calls = asyncio.gather(*(store.ledger.arun("k", blocking) for _ in range(20)))
        await entered.wait()
        let_go.set()
        assert await calls == [True] * 20 and await filler

    asyncio.run(main())
    assert statuses(store.ledger, "k") == ["started", "done"]


def test_a_plain_function_that_needs_the_loop_is_told_the_cure(store):
    with pytest.raises(RuntimeError, match="write it with async def"):
        asyncio.run(store.ledger.arun("k", lambda: asyncio.get_running_loop().create_future()))


def test_an_effect_that_is_cancelled_midway_is_unknown(store, monkeypatch):
    monkeypatch.setattr(ledger, "GRACE_SECONDS", 0)

    async def main():
        entered = asyncio.Event()

        async def endless():
            entered.set()
            await asyncio.Event().wait()

        holder = asyncio.create_task(store.ledger.arun("k", endless))
        await entered.wait()
        waiter = asyncio.create_task(store.ledger.arun("k", never))
        await asyncio.sleep(0.01)
        await cancel(waiter)
        await cancel(holder)
        assert [entry.key for entry in store.ledger.unknown()] == ["k"]
        with pytest.raises(EffectUnknown):
            await store.ledger.arun("k", never)

    asyncio.run(main())


def test_an_effect_that_is_cancelled_before_it_begins_is_not_unknown(store):
    async def main():
        with store.trail.database.turn:  # so that the cancellation comes before "started"
            call = asyncio.create_task(store.ledger.arun("k", never))
            await asyncio.sleep(0)
            call.cancel()
            await asyncio.sleep(0.01)
        await cancel(call)

    asyncio.run(main())
    assert statuses(store.ledger, "k") == ["started", "not done"]


@pytest.mark.parametrize("stop", [by_cancelling_often, by_anyio])
def test_a_cancelled_effect_in_a_thread_ends_and_is_done(store, stop, monkeypatch):
    monkeypatch.setattr(ledger, "GRACE_SECONDS", 0)
    plain, wrapped = Action(), Action()
    asyncio.run(stop(store.ledger.arun("plain", plain.act), plain))
    monkeypatch.setattr(ledger, "GRACE_SECONDS", 60)
    asyncio.run(
        stop(store.ledger.arun("wrapped", partial(asyncio.to_thread, wrapped.act)), wrapped)
    )
    for key in "plain", "wrapped":
        assert store.ledger.run(key, never) == {"log": ["paid"]}
