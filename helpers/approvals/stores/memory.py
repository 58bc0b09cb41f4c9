"""The trail that serves when there is no store. Only its own process can read it."""

import threading
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from weakref import WeakKeyDictionary

from ..decisions import Decision
from .default_locks import lock_for
from .locks import Lock, thread_lock_name

_guard = threading.Lock()
_kept: WeakKeyDictionary[Any, dict[str, dict[str, list[Decision]]]] = WeakKeyDictionary()


class MemoryTrail:
    """Keeps decisions for as long as the graph's checkpointer lives, or a remote graph does.

    A refusal has no reader, so it is not kept.
    """

    def __init__(self, graph: Any) -> None:
        self._saver = getattr(graph, "checkpointer", None)
        with _guard:
            self._threads = _kept.setdefault(self._saver or graph, {})

    def lock(self, thread_id: str) -> Lock:
        return lock_for(thread_lock_name(thread_id), self._saver)

    def explained(self) -> AbstractContextManager[None]:
        return nullcontext()

    def about(self, thread_id: str, interrupt_ids: Collection[str]) -> list[Decision]:
        questions = self._threads.get(thread_id, {})
        return [line for key in interrupt_ids for line in questions.get(key, ())]

    def has_decisions(self, thread_id: str) -> bool:
        return any(line.binds for line in self._all(thread_id))

    def gates_answered(self, thread_id: str) -> set[tuple[str, str]]:
        lines = self._all(thread_id)
        return {(line.reviewer, line.gate) for line in lines if line.reviewer and line.gate}

    def add(self, decision: Decision) -> None:
        if decision.refusal is None:
            questions = self._threads.setdefault(decision.thread_id, {})
            questions.setdefault(decision.interrupt_id, []).append(decision)

    def void(self, decision: Decision) -> None:
        lines = self._threads[decision.thread_id][decision.interrupt_id]
        lines[:] = [line for line in lines if not line.binds]
        self.add(decision)

    def _all(self, thread_id: str) -> list[Decision]:
        return self.about(thread_id, list(self._threads.get(thread_id, {})))
