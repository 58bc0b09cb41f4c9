"""The trail that serves when there is no store. It guards one process only."""

import threading
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from weakref import WeakKeyDictionary

from ..decisions import Decision
from .locks import Lock, thread_lock_name

_guard = threading.Lock()
_kept: WeakKeyDictionary[Any, dict[str, dict[str, list[Decision]]]] = WeakKeyDictionary()
# By thread id alone, since two checkpointer objects can stand for one database.
_holders: dict[str, Lock] = {}


class MemoryTrail:
    """Keeps decisions for as long as `owner` lives. A refusal has no reader, so it is not kept."""

    def __init__(self, owner: Any) -> None:
        with _guard:
            self._threads = _kept.setdefault(owner, {})

    def lock(self, thread_id: str) -> Lock:
        return Lock(thread_lock_name(thread_id), _holders)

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

    def _all(self, thread_id: str) -> list[Decision]:
        return self.about(thread_id, list(self._threads.get(thread_id, {})))
