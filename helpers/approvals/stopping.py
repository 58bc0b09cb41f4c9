"""Stopping a run without letting go of its lock while one of its nodes still runs.

A thread cannot be stopped. If the lock went first, `recover` would start the same action again.
"""

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any, TypeVar

from .langgraph_internals import WAITING_FOR_WORKERS
from .steps import Steps, arun, in_pool, to_its_end
from .stores.locks import GUARDING, Lock
from .thread_work import frames, work_under

T = TypeVar("T")
_SHUTTING_DOWN = Executor.__exit__.__code__
_POLL_SECONDS = 0.01
# What a cancelled run gets in which to end by itself. A result can be on its way from a thread that
# has just ended, and that takes turns of the loop, however long each is.
_GRACE_SECONDS, _GRACE_SECONDS_AFTER_A_THREAD, _GRACE_TURNS = 0.05, 1.0, 20
_MOST_GRACES = 10  # a node can start one thread after another for ever


@contextmanager
def patient_interrupts() -> Iterator[None]:
    """Let Ctrl-C stop a run, but not the wait for its threads, nor the saving of their results."""
    lock, before = GUARDING.get()[-1], sys.exception()

    def let_results_be_saved(frame: FrameType, event: str, _: Any) -> None:
        """LangGraph saves a result from a callback, which can lose a race with the pool's end."""
        if event == "call" and frame.f_code is _SHUTTING_DOWN:
            while any(work.has_result() for work in work_under(lock)):
                time.sleep(_POLL_SECONDS)

    def must_wait(frame: FrameType | None) -> bool:
        error = sys.exception()
        if error is not before and isinstance(error, KeyboardInterrupt | GeneratorExit):
            return True
        if any(above.f_code in (WAITING_FOR_WORKERS, _SHUTTING_DOWN) for above in frames(frame)):
            return True
        if sys.getprofile() is None:
            sys.setprofile(let_results_be_saved)
        return False

    with _holding_back(must_wait):
        try:
            yield
        except KeyboardInterrupt:
            while any(work_under(lock)):  # LangGraph loses sight of one that it was just starting
                time.sleep(_POLL_SECONDS)
            raise
        finally:
            if sys.getprofile() is let_results_be_saved:
                sys.setprofile(None)


async def stop_gently(rule: Steps[T], lock: Lock, drain: Callable[[], None] = lambda: None) -> T:
    """Carry out `rule`. If this is cancelled, work in a thread may first end and be saved.

    `drain` tells a graph to start no further step. However often this is cancelled, it returns
    only when the rule has let go of `lock`.
    """
    stop = asyncio.Event()
    with lock.guarding():
        job = asyncio.create_task(arun(rule, stop))
    try:
        return await asyncio.shield(job)
    except asyncio.CancelledError:
        stop.set()
        drain()
        with _holding_back(lambda frame: True):
            await to_its_end(asyncio.create_task(_give_grace(job, lock)))
            job.cancel()
            await to_its_end(job)
        if not job.cancelled():
            job.exception()  # so that asyncio does not log it
        raise


async def threads_to_end(lock: Lock) -> bool:
    """Wait for the threads that run under `lock`, even if cancelled. Return whether any did."""
    with suppress(asyncio.CancelledError):
        await in_pool(lambda: None)  # after which no earlier write is still in the pool's queue
    running = [work for work in work_under(lock) if work.is_running()]
    while any(work.is_running() for work in running):
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(_POLL_SECONDS)
    return bool(running)


async def _give_grace(job: asyncio.Task[Any], lock: Lock) -> None:
    for _ in range(_MOST_GRACES):
        was_busy = await threads_to_end(lock)
        seconds = _GRACE_SECONDS_AFTER_A_THREAD if was_busy else _GRACE_SECONDS
        await asyncio.wait([job], timeout=seconds)
        for _ in range(_GRACE_TURNS):
            await asyncio.sleep(0)
        if job.done() or not (was_busy or any(work_under(lock))):
            return


class _Patience:
    """The Ctrl-C handler of all the runs that want one. On a loop, they end in any order."""

    def __init__(self, usual: Callable[[int, FrameType | None], Any]) -> None:
        self.usual, self.is_held_back = usual, False
        self.conditions: list[Callable[[FrameType | None], bool]] = []

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if any(must_wait(frame) for must_wait in self.conditions):
            self.is_held_back = True
        else:
            self.usual(number, frame)


@contextmanager
def _holding_back(must_wait: Callable[[FrameType | None], bool]) -> Iterator[None]:
    """Keep a Ctrl-C until the end of the block, if `must_wait` says so of the frame that it hit."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    patience = usual if isinstance(usual, _Patience) else _Patience(usual)
    try:
        patience.conditions.append(must_wait)
        signal.signal(signal.SIGINT, patience)
        yield
    except KeyboardInterrupt:
        patience.is_held_back = False
        raise
    finally:
        patience.conditions.remove(must_wait)
        if not patience.conditions:
            is_still_mine = signal.getsignal(signal.SIGINT) is patience
            if is_still_mine:
                signal.signal(signal.SIGINT, patience.usual)
            if patience.is_held_back:
                patience.is_held_back = False
                patience.usual(signal.SIGINT, None)
