"""Stopping a run: the step that is running ends and is saved, and only then is the lock let go.

A thread cannot be stopped. If the lock went first, `recover` would start the same action again.
"""

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any, TypeVar

from .stores.locks import WAIT_SECONDS, Lock
from .sync_async import Job, Steps, to_its_end

T = TypeVar("T")
CTRL_C_SECONDS = 10.0  # how long a Ctrl-C is held back, so that a node which hangs can be stopped
_POLL_SECONDS = 0.01


async def stop_gently(rule: Steps[T], lock: Lock, drain: Callable[[], None] = lambda: None) -> T:
    """Run `rule`.

    Even when it is cancelled, return only after the rule has ended. `drain` tells a graph to start
    no further step.
    """
    with lock.guarding():
        job = Job(rule)
    try:
        return await asyncio.shield(job.task)
    except asyncio.CancelledError:
        drain()
        with ctrl_c_held_back(drain):
            job.stop()
            await to_its_end(job.task)
        if not job.task.cancelled():
            job.task.exception()  # so that asyncio does not log it
        raise


def release_after(loop: asyncio.AbstractEventLoop, lock: Lock) -> None:
    """For a loop that shuts down. It cancels every task, and closes when its threads have ended."""

    def wait() -> None:
        deadline = time.monotonic() + WAIT_SECONDS
        while not loop.is_closed() and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
        lock.release()

    threading.Thread(target=wait, daemon=True).start()


class _CtrlCHandler:
    """The Ctrl-C handler that all guarded runs share. On an event loop they end in any order."""

    def __init__(self) -> None:
        self.usual: Any = None  # the handler that this stands in for
        self.drains: list[Callable[[], None]] = []
        self._timer: threading.Timer | None = None  # set while a press is held back
        self._is_due = False

    def __call__(self, number: int, frame: FrameType | None) -> None:
        for drain in self.drains:
            drain()
        if self._is_due or not self.drains:
            self._timer, self._is_due = None, False
            self.usual(number, frame)
        elif self._timer is None:
            self._timer = threading.Timer(CTRL_C_SECONDS, self._press_again)
            self._timer.daemon = True
            self._timer.start()

    def take_over(self) -> None:
        self.usual = signal.getsignal(signal.SIGINT)
        if callable(self.usual):
            signal.signal(signal.SIGINT, self)

    def hand_back(self) -> None:
        """Restore the previous handler, and pass it the Ctrl-C that was delayed, if any."""
        if callable(self.usual) and (found := signal.signal(signal.SIGINT, self.usual)) is not self:
            signal.signal(signal.SIGINT, found)  # a node has set its own
        if timer := self._timer:
            timer.cancel()
            timer.join()
            self(signal.SIGINT, None)

    def _press_again(self) -> None:
        self._is_due = True
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGINT)
        else:  # only a signal to the main thread itself ends its wait
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


_PATIENCE = _CtrlCHandler()


@contextmanager
def ctrl_c_held_back(drain: Callable[[], None]) -> Iterator[None]:
    """On Ctrl-C, call `drain` at once, and pass the signal on at the end of the block."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    _PATIENCE.drains.append(drain)
    try:
        if len(_PATIENCE.drains) == 1:
            _PATIENCE.take_over()
        yield
    finally:
        _PATIENCE.drains.remove(drain)
        if not _PATIENCE.drains:
            _PATIENCE.hand_back()
