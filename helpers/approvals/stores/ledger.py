"""The effect ledger: each key's effect runs at most once, and doubt is shown to a person."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import func, select

from ..errors import EffectUnknown, Refused
from ..values import is_storable, to_text
from .database import Database
from .format import effects as table
from .format import starts_with
from .locks import digest

MAX_KEY_CHARACTERS = 500  # at 4 bytes each, what a PostgreSQL index can hold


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
        if not callable(effect):
            raise TypeError("effect must be a function, as in run(key, lambda: send(mail)).")
        with self._database.lock(_lock_name(key)):
            history = self.history(key)
            status = history[-1].status if history else "not done"
            if status == "done":
                return history[-1].result
            if status == "started":
                raise EffectUnknown(
                    f"The effect {key!r} was started, and nothing records how it ended. "
                    "Find out whether it happened, then call ledger.settle."
                )
            self._add(key, len(history), "started")
            result = json.loads(to_text(effect()))
            self._add(key, len(history) + 1, "done", result)
            return result

    def unknown(self, prefix: str = "") -> list[Entry]:
        """Return the effects that started and never finished. One still running is left out."""
        later = table.alias()
        newest = select(func.max(later.c.step)).where(later.c.key == table.c.key).scalar_subquery()
        started = table.c.status == "started", table.c.step == newest
        found = []
        for entry in self._read(*started, starts_with(table.c.key, prefix), order=table.c.at):
            with self._database.try_lock(digest(_lock_name(entry.key)), 0) as is_idle:
                if is_idle and self.history(entry.key)[-1] == entry:
                    found.append(entry)
        return found

    def settle(
        self, key: str, *, happened: bool, by: str, note: str = "", result: Any = None
    ) -> None:
        """Record what the person `by` found out about an unknown effect.

        If it happened, `run` returns `result` from now on. If not, the next `run` calls the effect.
        """
        if not isinstance(happened, bool):
            raise TypeError(f"happened must be True or False, not {happened!r}.")
        with self._database.lock(_lock_name(key)):
            history = self.history(key)
            if not history or history[-1].status != "started":
                status = history[-1].status if history else "not in the ledger"
                raise Refused(f"Only an unknown effect can be settled, and {key!r} is {status}.")
            self._add(key, len(history), "done" if happened else "not done", result, by, note)

    def history(self, key: str) -> list[Entry]:
        """Return every line about `key`, oldest first."""
        return self._read(table.c.key == key, order=table.c.step)

    def _read(self, *conditions: Any, order: Any) -> list[Entry]:
        with self._database.connect() as connection:
            rows = connection.execute(table.select().where(*conditions).order_by(order)).all()
        return [
            Entry(key, status, datetime.fromisoformat(at), json.loads(result), by, note)
            for key, _, status, at, result, by, note in rows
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
        with self._database.connect() as connection:
            connection.execute(table.insert().values(row))


def _lock_name(key: str) -> str:
    if not (isinstance(key, str) and 0 < len(key) <= MAX_KEY_CHARACTERS and is_storable(key)):
        raise Refused(f"A ledger key must be text of 1 to {MAX_KEY_CHARACTERS} characters.")
    return f"effect {key}"
