"""Limits on an attempt, so that one which never ends does not take the kernel with it.

The attempt stays in the caller's thread, since it may use a connection that was opened there.
"""

import ctypes
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from helpers.approvals.testing.user_code import is_students

SECONDS = 60.0
STEPS = 300  # LangGraph's own limit is about 10,000, which takes long to reach
_TICK = 0.25

Result = TypeVar("Result")


class TooLong(BaseException):
    """Raised inside an attempt whose time is up. `except Exception` does not catch it."""


def limited(work: Callable[[], Result], seconds: float) -> Result:
    """Run `work` with at most STEPS steps in a graph's run. Raise TooLong after `seconds`."""
    from langchain_core.runnables.config import var_child_runnable_config

    timer = _Timer(seconds)
    before = var_child_runnable_config.set({"recursion_limit": STEPS})
    try:
        with _alarm(timer):
            timer.start()
            result = work()
    finally:
        timer.ended.set()
        var_child_runnable_config.reset(before)
    if timer.expired:  # the attempt caught it
        raise TooLong
    return result


class _Timer(threading.Thread):
    """Once the time is up, interrupts the caller and the attempt's threads until the work ends."""

    def __init__(self, seconds: float) -> None:
        super().__init__(name="check", daemon=True)
        self.ended, self.expired, self.has_alarm = threading.Event(), False, False
        self._seconds, self._caller = seconds, threading.get_ident()
        self._earlier = set(sys._current_frames())

    def run(self) -> None:
        # Ticks, not the clock: a laptop that slept has not used up the time.
        for _ in range(int(self._seconds / _TICK)):
            if self.ended.wait(_TICK):
                return
        while not self.ended.is_set():
            self.expired = True
            for ident, frame in sys._current_frames().items():
                callers = (caller for caller, _ in traceback.walk_stack(frame))
                if ident not in self._earlier and any(map(is_students, callers)):
                    _interrupt(ident)
            if self.has_alarm and sys.platform != "win32":
                signal.pthread_kill(self._caller, signal.SIGALRM)
            elif not self.ended.is_set():
                _interrupt(self._caller)
            self.ended.wait(4 * _TICK)


def _interrupt(ident: int) -> None:
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(ident), ctypes.py_object(TooLong))


@contextmanager
def _alarm(timer: _Timer) -> Iterator[None]:
    """Only a signal ends a wait for a lock. Windows has none for this, and there it waits on."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        if not timer.ended.is_set():
            raise TooLong

    earlier, timer.has_alarm = signal.signal(signal.SIGALRM, ring), True
    try:
        yield
    finally:
        timer.ended.set()
        if timer.is_alive():
            timer.join()  # so that no signal comes after the handler has gone
        signal.signal(signal.SIGALRM, earlier)
