"""Run a user's code with a time limit, and stop it as far as Python allows.

The code runs in this process, since a graph may hold things that cannot be sent to another one: a
lock, a connection, a model client.
"""

import ctypes
import logging
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import thread as pools
from contextlib import ExitStack, suppress
from types import FrameType
from typing import Any, TypeVar

from ..messages import translatable
from .user_code import is_students

IN_BUILD = translatable("Stopped: build() had not finished after {timeout:g} s.")
AT_THE_START = translatable(
    "Stopped: the run, before any answer, had not finished after {timeout:g} s."
)
AFTER_AN_ANSWER = translatable(
    "Stopped: the run, after an answer, had not finished after {timeout:g} s."
)
IN_A_RACE = translatable("Stopped: two approvals at once had not finished after {timeout:g} s.")
IN_A_RETRY = translatable("Stopped: the retry had not finished after {timeout:g} s.")

_TICK = 0.05
_MACHINERY = sys.stdlib_module_names | {"langgraph", "langchain_core"}
T = TypeVar("T")


class Stop(BaseException):
    """Raised inside code whose time is up. `except Exception` does not catch it."""


class Watchdog:
    """Gives each step `timeout` seconds, and knows which threads run the student's code."""

    def __init__(self, timeout: float) -> None:
        self.timeout, self.if_stuck = timeout, IN_BUILD
        self._ticks, self._stopped = 0, False
        self._threads: set[threading.Thread] = set()

    def step(self, if_stuck: str) -> None:
        """Start the clock again. `if_stuck` is what a report would say, should this step hang."""
        self.enlist()
        self.if_stuck, self._ticks = if_stuck, 0

    def enlist(self) -> None:
        """Note that this thread runs the student's code. After a stop, end it here."""
        if self._stopped:
            raise Stop
        self._threads.add(threading.current_thread())

    def start(self, work: Callable[[], Any]) -> threading.Thread:
        """Start `work` in a thread that cannot keep the process alive."""

        def guarded() -> None:
            with suppress(Stop):
                self.enlist()
                work()

        thread = threading.Thread(target=guarded, name="check_gate", daemon=True)
        thread.start()
        return thread

    def run(self, work: Callable[[], Any]) -> bool:
        """Run `work` in a new thread, and return whether it finished. Ctrl-C stops it too."""
        ended = threading.Event()  # an interrupted `join` would mark a running thread as ended

        def work_and_tell() -> None:
            try:
                work()
            finally:
                ended.set()

        # When a trial crashes one of several branches, LangGraph's pool logs each late sibling.
        log = logging.getLogger("concurrent.futures")
        log.addFilter(self._is_from_elsewhere)
        try:
            self.start(work_and_tell)
            self._wait(ended)
        finally:
            if stuck := not ended.is_set():
                self._stop()
            log.removeFilter(self._is_from_elsewhere)
        return not stuck

    def run_here(self, work: Callable[[], T]) -> T:
        """Run `work` in the caller's thread, whose connections it may need. Raise Stop if late."""
        ended, earlier = threading.Event(), set(sys._current_frames())
        caller = threading.get_ident()
        is_main = caller == threading.main_thread().ident

        def ring(*_: object) -> None:
            if not ended.is_set():
                raise Stop

        def watch() -> None:
            self._wait(ended)
            while not ended.is_set():
                self._stopped = True
                for ident, frame in sys._current_frames().items():
                    callers = (outer for outer, _ in traceback.walk_stack(frame))
                    if ident not in earlier and any(map(is_students, callers)):
                        _raise_stop_in(ident)
                # Only a signal ends a wait for a lock. Windows has none, and there it waits on.
                if sys.platform != "win32" and is_main:
                    signal.pthread_kill(caller, signal.SIGALRM)
                elif not ended.is_set():
                    _raise_stop_in(caller)
                ended.wait(1)

        watcher = threading.Thread(target=watch, name="watchdog", daemon=True)
        with ExitStack() as undo:
            if sys.platform != "win32" and is_main:
                undo.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, ring))
            watcher.start()
            undo.callback(watcher.join)  # so that no signal comes after the handler has gone
            try:
                result = work()
            finally:
                ended.set()
        if self._stopped:  # the code caught the exception
            raise Stop
        return result

    def _wait(self, ended: threading.Event) -> None:
        # Ticks, not the clock: a laptop that slept has not used up the time.
        while not ended.wait(_TICK) and self._ticks * _TICK < self.timeout:
            self._ticks += 1

    def _is_from_elsewhere(self, record: logging.LogRecord) -> bool:
        return threading.current_thread() not in self._threads

    def _stop(self) -> None:
        self._stopped = True
        for _ in range(20):  # a bare `except:` can swallow one Stop
            frames = sys._current_frames()
            busy = [t.ident for t in list(self._threads) if t.is_alive() and t.ident in frames]
            busy = [ident for ident in busy if ident and _in_foreign_code(frames[ident])]
            if not busy:
                break
            for ident in busy:
                _raise_stop_in(ident or 0)
            time.sleep(0.01)
        # A thread that sleeps gets its Stop only on waking. Python waits for every pool's
        # threads before it exits, so take ours off that list.
        for thread in list(self._threads):
            pools._threads_queues.pop(thread, None)  # type: ignore[attr-defined]


def _raise_stop_in(ident: int) -> None:
    send = ctypes.pythonapi.PyThreadState_SetAsyncExc
    send(ctypes.c_ulong(ident), ctypes.py_object(Stop))
    # Python 3.11 keeps one flag up until some thread takes such an exception, and meanwhile every
    # traced thread spins: a later race, or a debugger. The target may sleep, so take one here.
    with suppress(Stop):
        send(ctypes.c_ulong(threading.get_ident()), ctypes.py_object(Stop))
        while True:
            time.sleep(0)


def _in_foreign_code(frame: FrameType) -> bool:
    modules = (str(caller.f_globals.get("__name__")) for caller, _ in traceback.walk_stack(frame))
    return any(
        name.partition(".")[0] not in _MACHINERY and not name.startswith(str(__package__))
        for name in modules
    )
