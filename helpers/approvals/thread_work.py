"""Finding what other threads are doing on behalf of a lock's holder.

LangGraph, `asyncio.to_thread` and anyio each hand work to a thread with a copy of the caller's
context, and offer no way to wait for it after a cancellation. So the threads' stacks are read.
"""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import thread
from contextvars import Context
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

from .stores.locks import GUARDING, Lock

_IN_A_POOL = thread._WorkItem.run.__code__
_IN_ANYIO = "WorkerThread.run"


class Work(NamedTuple):
    """One call, which its thread has begun and not yet put away."""

    has_result: Callable[[], bool]

    def is_running(self) -> bool:
        return not self.has_result()


def work_under(lock: Lock) -> Iterator[Work]:
    tops = sys._current_frames()
    del tops[threading.get_ident()]
    for top in tops.values():
        for frame in frames(top):
            if frame.f_code is _IN_A_POOL and (item := frame.f_locals.get("self")):
                if _is_under(lock, tuple(vars(item).values())):
                    yield Work(item.future.done)
            elif frame.f_code.co_qualname == _IN_ANYIO:
                context = frame.f_locals.get("context")
                if _is_under(lock, context):
                    yield Work(partial(_has_moved_on, frame, context))


def frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _is_under(lock: Lock, value: Any) -> bool:
    """Whether `value` is, or passes on, a context in which `lock` guards."""
    if isinstance(value, partial | tuple):
        parts = (value.func, *value.args) if isinstance(value, partial) else value
        return any(_is_under(lock, part) for part in parts)
    context = getattr(value, "__self__", value)
    return isinstance(context, Context) and lock in context.get(GUARDING, ())


def _has_moved_on(frame: FrameType, context: Any) -> bool:
    return frame.f_locals.get("context") is not context
