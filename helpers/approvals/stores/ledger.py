"""The ledger: each key's side effect runs at most once, and a person settles unknown results.

A "started" row has no result, so that column holds the id of the thread that started the effect.
"""

import asyncio
import inspect
import json
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from datetime import UTC, datetime
from types import AsyncGeneratorType, GeneratorType
from typing import Any

from langchain_core.runnables import ensure_config

from ..errors import EffectUnknown, Refused
from ..runtime.run_events import check_new_effect, in_ledger
from ..stopping import stop_gently
from ..sync_async import Steps, Wait, run, to_its_end
from ..values import is_storable, to_text
from .database import Database, starts_with
from .locks import Lock, effect_lock_name

MAX_KEY_CHARACTERS = 500  # at 4 bytes each, what a PostgreSQL index can hold
GRACE_SECONDS = 2.0  # for an async effect to end by itself, once its caller is cancelled
_UNFINISHED = (Awaitable, Future, GeneratorType, AsyncGeneratorType)
_USE_ARUN = "This effect is async, and run cannot wait for it. Use await ledger.arun(key, effect)."
_RETURN_A_RESULT = (
    "The effect returned a generator or a future, so its work may not be done. "
    "Finish the work inside the effect, and return its result."
)
_MAY_HAVE_ACTED = "It may have acted before it returned, so call ledger.settle for this key first."
_NEVER_RUN = "Its code was never run."
_NO_LOOP = "arun calls a plain function in a thread. If it needs the loop, write it with async def."
_DELETED = "hitl: the result was deleted"  # the note of a "done" row


class ResultDeleted(RuntimeError):
    """An effect has run and will not run again, but its result is no longer kept."""


@dataclass(frozen=True)
class Entry:
    """One line of the ledger."""

    key: str
    status: str  # "started", "done" or "not done"
    at: datetime
    result: Any = None
    settled_by: str | None = None
    note: str = ""


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def run(self, key: str, effect: Callable[[], Any]) -> Any:
        """Call `effect()` unless `key` has run before. Return its result, as JSON holds it.

        If an earlier call started and never finished, raise `EffectUnknown` and call nothing. An
        exception from `effect` counts as that too, since a send can fail after it has arrived.
        """
        _check_effect(effect, "run")
        if inspect.iscoroutinefunction(effect):
            raise TypeError(_USE_ARUN)
        with in_ledger():
            return run(self._run(self._lock(key), key, effect))

    async def arun(self, key: str, effect: Callable[[], Any]) -> Any:
        """`run` for a coroutine function. An effect that is cancelled midway becomes unknown.

        Any other function may block, so it is called in a thread, and what it returns is awaited.
        """
        _check_effect(effect, "arun")
        lock = self._lock(key)
        with in_ledger():
            return await stop_gently(self._run(lock, key, effect), lock)

    def _run(self, lock: Lock, key: str, effect: Callable[[], Any]) -> Steps[Any]:
        has_begun = False

        def begin() -> Any:
            nonlocal has_begun
            has_begun = True
            return effect()

        async def awaited() -> Any:
            result = begin() if inspect.iscoroutinefunction(effect) else await _in_thread(begin)
            while inspect.isawaitable(result):
                result = await result
            return result

        try:
            yield from lock.acquire()
            history = self.history(key)
            status, step = history[-1].status if history else "not done", len(history)
            if status == "done":
                if history[-1].note == _DELETED:
                    raise ResultDeleted(
                        f"The effect {key!r} has run, and was not run again. Its result was "
                        "deleted. To go on, give it one with ledger.settle(key, happened=True, "
                        "by=..., result=...)."
                    )
                return history[-1].result
            if status == "started":
                raise EffectUnknown(
                    f"The effect {key!r} was started, and nothing records how it ended. "
                    "Find out whether it happened, then call ledger.settle."
                )
            check_new_effect()
            self._add(key, step, "started", _current_thread())
            try:
                result = yield Wait(begin, awaited, GRACE_SECONDS)
            except GeneratorExit:
                if not has_begun:
                    self._add(key, step + 1, "not done", note=_NEVER_RUN)
                raise
            if isinstance(result, _UNFINISHED):
                _never_start(result)
                error = TypeError(_USE_ARUN if inspect.isawaitable(result) else _RETURN_A_RESULT)
                error.add_note(_MAY_HAVE_ACTED)
                raise error
            result = json.loads(to_text(result))
            self._add(key, step + 1, "done", result)
            return result
        finally:
            lock.release()

    def unknown(self, prefix: str = "") -> list[Entry]:
        """Return the effects that started and never finished. One still running is left out."""
        newest = "step = (SELECT max(step) FROM hitl_effects later WHERE later.key = mine.key)"
        condition, value = starts_with("key", prefix)
        found = []
        for entry in self._read(f"status = 'started' AND {newest} AND {condition}", value, "at"):
            lock = self._lock(entry.key)
            try:
                if lock.try_acquire() and self.history(entry.key)[-1] == entry:
                    found.append(entry)
            finally:
                lock.release()
        return found

    def settle(
        self, key: str, *, happened: bool, by: str, note: str = "", result: Any = None
    ) -> None:
        """Record what the person `by` found out about an unknown effect.

        If it happened, `run` returns `result` from now on. If not, the next `run` calls the effect.
        """
        if not isinstance(happened, bool):
            raise TypeError(f"happened must be True or False, not {happened!r}.")
        with self._lock(key).held():
            history = self.history(key)
            restores = happened and history and history[-1].note == _DELETED
            if not restores and (not history or history[-1].status != "started"):
                status = history[-1].status if history else "not in the ledger"
                raise Refused(f"Only an unknown effect can be settled, and {key!r} is {status}.")
            self._add(key, len(history), "done" if happened else "not done", result, by, note)

    def history(self, key: str) -> list[Entry]:
        """Return every line about `key`, oldest first."""
        return self._read("key = ?", key, "step")

    def delete_result(self, key: str) -> None:
        """Delete the key's result and notes. The key stays, so its effect does not run again."""
        with self._lock(key).held():
            if not (history := self.history(key)) or history[-1].status == "started":
                status = "unknown, so settle it first" if history else "not in the ledger"
                raise Refused(f"Nothing was deleted: {key!r} is {status}.")
            self._blank(key, len(history) - 1)

    def keys_by_thread(self, thread_id: str | None = None) -> dict[str, set[str]]:
        """Return the keys whose effects each thread has started, or this one alone."""
        condition = "result <> ?" if thread_id is None else "result = ?"
        query = f"SELECT result, key FROM hitl_effects WHERE status = 'started' AND {condition}"
        found: dict[str, set[str]] = {}
        for starter, key in self._database.execute(query, to_text(thread_id)):
            found.setdefault(json.loads(starter), set()).add(key)
        return found

    def detach(self, key: str, thread_id: str) -> None:
        """Delete what a thread's own attempts left under `key`, other than their status."""
        query = "SELECT step, status, result FROM hitl_effects WHERE key = ? ORDER BY step"
        starter = None
        for step, status, result in self._database.execute(query, key):
            starter = result if status == "started" else starter
            if starter == to_text(thread_id):
                self._blank(key, step, first=step)

    def _blank(self, key: str, last: int, first: int = 0) -> None:
        """Empty these steps. An effect that returned None has lost nothing, and is not marked."""
        self._database.execute(
            "UPDATE hitl_effects SET result = 'null', settled_by = NULL, note = CASE WHEN "
            "status = 'done' AND (result <> 'null' OR note = ?) THEN ? ELSE '' END "
            "WHERE key = ? AND step BETWEEN ? AND ?",
            *(_DELETED, _DELETED, key, first, last),
        )

    def _lock(self, key: str) -> Lock:
        if not (isinstance(key, str) and 0 < len(key) <= MAX_KEY_CHARACTERS and is_storable(key)):
            raise Refused(f"A ledger key must be text of 1 to {MAX_KEY_CHARACTERS} characters.")
        return self._database.lock(effect_lock_name(key))

    def _read(self, condition: str, value: str, order: str) -> list[Entry]:
        rows = self._database.execute(
            "SELECT key, status, at, CASE status WHEN 'started' THEN 'null' ELSE result END, "
            f"settled_by, note FROM hitl_effects mine WHERE {condition} ORDER BY {order}",
            value,
        )
        return [
            Entry(key, status, datetime.fromisoformat(at), json.loads(result), by, note)
            for key, status, at, result, by, note in rows
        ]

    def _add(
        self,
        key: str,
        step: int,
        status: str,
        result: Any = None,
        by: str | None = None,
        note: str = "",
    ) -> None:
        row = key, step, status, datetime.now(UTC).isoformat(), to_text(result), by, note
        self._database.execute("INSERT INTO hitl_effects VALUES (?, ?, ?, ?, ?, ?, ?)", *row)


def _current_thread() -> str | None:
    """Return the id of the thread whose node or tool is calling, if any."""
    thread_id = ensure_config().get("configurable", {}).get("thread_id")
    return None if thread_id is None else str(thread_id)


def _check_effect(effect: Any, method: str) -> None:
    if not callable(effect):
        _never_start(effect)
        raise TypeError(f"effect must be a function, as in {method}(key, lambda: send(mail)).")
    if inspect.isgeneratorfunction(effect) or inspect.isasyncgenfunction(effect):
        raise TypeError(_RETURN_A_RESULT)


async def _in_thread(function: Callable[[], Any]) -> Any:
    """Run `function` in a new thread, since callers that wait for this key can fill any pool.

    A thread cannot be stopped, so a cancellation waits for it, and its result is recorded.
    """
    pool = ThreadPoolExecutor(1, "effect")
    try:
        work = asyncio.get_running_loop().run_in_executor(pool, copy_context().run, function)
        if (cancelled := await to_its_end(work)) and inspect.isawaitable(work.result()):
            _never_start(work.result())
            raise cancelled
        return work.result()
    except RuntimeError as error:
        if "event loop" in str(error):
            error.add_note(_NO_LOOP)
        raise
    finally:
        pool.shutdown(wait=False)


def _never_start(work: Any) -> None:
    """Close a coroutine that has not begun."""
    if inspect.iscoroutine(work) and inspect.getcoroutinestate(work) == inspect.CORO_CREATED:
        work.close()
