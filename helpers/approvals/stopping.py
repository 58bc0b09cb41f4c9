"""Stopping a run without letting go of its lock while one of its nodes still runs.

A thread cannot be stopped. If the lock went first, `recover` would start the same action again.
"""

import asyncio
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Executor, Future, thread
from contextlib import contextmanager
from contextvars import Context
from functools import partial
from types import FrameType
from typing import Any, TypeVar

from .langgraph_internals import WAITING_FOR_WORKERS
from .stores.locks import GUARDING, Lock

T = TypeVar("T")
_WAITING = (WAITING_FOR_WORKERS, Executor.__exit__.__code__)
_WORKING = thread._WorkItem.run.__code__
_SECONDS_TO_SAVE = 1.0  # after a node's thread has ended
_background: set[asyncio.Task[Any]] = set()


@contextmanager
def patient_interrupts() -> Iterator[None]:
    """Hold back a Ctrl-C that would break off the wait for a run's threads, until they end."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield
        return
    held_back = []

    def handle(number: int, frame: FrameType | None) -> None:
        is_stopping = isinstance(sys.exception(), KeyboardInterrupt | GeneratorExit)
        if is_stopping or any(above.f_code in _WAITING for above in _frames(frame)):
            held_back.append(number)
        else:
            usual(number, frame)

    signal.signal(signal.SIGINT, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if held_back:
        usual(signal.SIGINT, None)


async def stop_gently(work: Coroutine[Any, Any, T], lock: Lock, drain: Callable[[], None]) -> T:
    """Await `work`. If this is cancelled, a node that runs in a thread may first end and be saved.

    `drain` tells the run to start no further step. A second cancellation returns at once, and the
    stopping goes on behind it.
    """
    job = _in_background(work)
    try:
        return await asyncio.shield(job)
    except asyncio.CancelledError:
        drain()
        await asyncio.shield(_in_background(_stop(job, lock)))
        raise


async def threads_to_end(lock: Lock) -> bool:
    """Wait for the threads that run under `lock`. Return whether there were any."""
    if running := list(_running_under(lock)):
        while not all(future.done() for future in running):
            await asyncio.sleep(0.01)
    return bool(running)


async def _stop(job: asyncio.Task[Any], lock: Lock) -> None:
    while not job.done() and await threads_to_end(lock):
        await asyncio.wait([job], timeout=_SECONDS_TO_SAVE)
    job.cancel()
    await asyncio.gather(job, return_exceptions=True)


def _in_background(work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    task = asyncio.create_task(work)
    _background.add(task)  # the loop itself keeps only a weak reference
    task.add_done_callback(_background.discard)
    return task


def _running_under(lock: Lock) -> Iterator[Future[Any]]:
    """LangGraph and `asyncio.to_thread` hand their work to a pool with a copy of the context."""
    for top in sys._current_frames().values():
        for frame in _frames(top):
            if frame.f_code is _WORKING and (item := frame.f_locals.get("self")):
                contexts = _contexts_in(tuple(vars(item).values()))
                if any(lock in context.get(GUARDING, ()) for context in contexts):
                    yield item.future


def _contexts_in(value: Any) -> Iterator[Context]:
    if isinstance(owner := getattr(value, "__self__", None), Context):
        yield owner
    elif isinstance(value, partial | tuple):
        for part in (value.func, *value.args) if isinstance(value, partial) else value:
            yield from _contexts_in(part)


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back
