"""The record that serves when there is no store. It guards one process only."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from ..decisions import Decision
from . import locks

_guard = threading.Lock()
_kept: WeakKeyDictionary[Any, dict[str, dict[str, Decision]]] = WeakKeyDictionary()
# By thread id alone, since two checkpointer objects can stand for one database.
_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()


class MemoryTrail:
    """Keeps decisions for as long as `checkpointer` lives."""

    def __init__(self, checkpointer: Any) -> None:
        with _guard:
            self._threads = _kept.setdefault(checkpointer, {})

    @contextmanager
    def lock(self, thread_id: str) -> Iterator[None]:
        with _guard:
            lock = _locks.setdefault(thread_id, threading.Semaphore())
        if not lock.acquire(timeout=locks.WAIT_SECONDS):
            raise locks.busy(f"thread {thread_id}")
        try:
            yield
        finally:
            lock.release()

    def explained(self) -> AbstractContextManager[None]:
        return nullcontext()

    def decisions(self, thread_id: str) -> dict[str, Decision]:
        return dict(self._threads.get(thread_id, {}))

    def add(self, decision: Decision) -> None:
        if decision.refusal is None:
            self._threads.setdefault(decision.thread_id, {})[decision.interrupt_id] = decision

    def void(self, decision: Decision) -> None:
        del self._threads[decision.thread_id][decision.interrupt_id]
