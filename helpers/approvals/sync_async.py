"""Rules that are written once, and run with or without an event loop.

A rule is a generator. It does its quick blocking work (the database, a file) in line, and yields a
`Wait` for whatever can take long: a lock, a graph, an effect. `run` does both on the caller's
thread. A `Job` moves the quick work to a pool and awaits the rest, so no waiter keeps a thread.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, nullcontext
from contextvars import copy_context
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

import anyio

T = TypeVar("T")


class Wait(NamedTuple):
    """A slow call, in sync and async form. The `yield` returns its result or raises its error."""

    blocking: Callable[[], Any]
    awaited: Callable[[], Awaitable[Any]]
    patience: float | None = 0  # the seconds that it gets once it is cancelled; None for no limit


Steps = Generator[Wait, Any, T]


def run(steps: Steps[T]) -> T:
    advance: Callable[[], Wait] = steps.__next__
    with closing(steps):
        while isinstance(wait := _next(advance), Wait):
            try:
                advance = partial(steps.send, wait.blocking())
            except Exception as error:
                advance = partial(steps.throw, error)
    return wait.value


class Job:
    """A rule that is running on the event loop."""

    def __init__(self, steps: Steps[Any]) -> None:
        self._is_stopped = False
        self._patience: float | None = 0
        self.task = asyncio.create_task(self._run(steps))

    def stop(self) -> None:
        """Start no further wait, and cancel the current one when its time allowance has passed."""
        self._is_stopped = True
        if self._patience is not None:
            timer = asyncio.get_running_loop().call_later(self._patience, self.task.cancel)
            self.task.add_done_callback(lambda _: timer.cancel())

    async def _run(self, steps: Steps[Any]) -> Any:
        advance: Callable[[], Wait] = steps.__next__
        try:
            while isinstance(wait := await in_pool(_next, advance), Wait):
                if self._is_stopped:
                    raise asyncio.CancelledError
                try:
                    self._patience = wait.patience
                    advance = partial(steps.send, await wait.awaited())
                except Exception as error:
                    advance = partial(steps.throw, error)
        except BaseException:
            await in_pool(steps.close)  # which releases what the rule holds
            raise
        return wait.value


async def in_pool(function: Callable[..., T], *args: Any, **kwargs: Any) -> T:
    """Call `function` off the loop. A thread cannot be stopped, so cancelling waits for it."""
    call = partial(copy_context().run, function, *args, **kwargs)
    future = asyncio.get_running_loop().run_in_executor(_pool(), call)
    if cancelled := await to_its_end(future):
        raise cancelled from future.exception()
    return future.result()


async def to_its_end(future: asyncio.Future[Any]) -> asyncio.CancelledError | None:
    """Wait for `future`, even if cancelled. Return the cancellation, if there was one."""
    cancelled = None
    while not future.done():
        try:
            # Starlette cancels through anyio, which would do so again on every turn of the loop.
            with anyio.CancelScope(shield=True) if cancelled else nullcontext():
                await asyncio.wait([future])
        except asyncio.CancelledError as error:
            cancelled = error
    return cancelled


def running_loop() -> asyncio.AbstractEventLoop | None:
    """Return the event loop that is running in this thread, if any."""
    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None


def _next(advance: Callable[[], Wait]) -> Wait | StopIteration:
    try:
        return advance()
    except StopIteration as end:
        return end.with_traceback(None)


@cache
def _pool() -> ThreadPoolExecutor:
    """Return the guard's thread pool. Synchronous nodes can fill the event loop's own."""
    return ThreadPoolExecutor(16, "approvals")


if hasattr(os, "register_at_fork"):  # a forked process has none of the pool's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
