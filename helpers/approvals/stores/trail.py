"""The audit trail: decisions and refused attempts, in the database and outside graph state."""

import json
from collections.abc import Collection
from contextlib import AbstractContextManager
from datetime import datetime
from typing import Any

from ..decisions import Decision
from ..values import to_text
from .database import Database, starts_with
from .locks import Lock, thread_lock_name

_COLUMNS = "thread_id, interrupt_id, at, reviewer, issuer, gate, proposal, answer, refusal, kind"
_MOST_IDS = 500  # in one statement


class DatabaseTrail:
    """The `Trail` of a store."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def lock(self, thread_id: str) -> Lock:
        return self.database.lock(thread_lock_name(thread_id))

    def explained(self) -> AbstractContextManager[None]:
        return self.database.explained()

    def read(self, thread_id: str | None, *, refused: bool) -> list[Decision]:
        """Return the lines of one thread, or with None of every thread."""
        condition = "1 = 1" if refused else "refusal IS NULL"
        if thread_id is None:
            return self._select(condition)
        return self._select(f"thread_id = ? AND {condition}", thread_id)

    def thread_ids(self, prefix: str = "", *, that_asked: bool = False) -> set[str]:
        """Return the threads that have lines. A refusal alone may be for an id that never was."""
        condition, value = starts_with("thread_id", prefix)
        if that_asked:
            condition += " AND (refusal IS NULL OR gate IS NOT NULL)"
        query = f"SELECT DISTINCT thread_id FROM hitl_decisions WHERE {condition}"
        return {thread_id for (thread_id,) in self.database.execute(query, value)}

    def delete(self, thread_id: str) -> None:
        self.database.execute("DELETE FROM hitl_decisions WHERE thread_id = ?", thread_id)

    def about(self, thread_id: str, interrupt_ids: Collection[str]) -> list[Decision]:
        ids, lines = list(interrupt_ids), []
        for start in range(0, len(ids), _MOST_IDS):
            some = ids[start : start + _MOST_IDS]
            marks = ", ".join("?" * len(some))
            condition = f"thread_id = ? AND interrupt_id IN ({marks}) AND refusal IS NULL"
            lines += self._select(condition, thread_id, *some)
        return lines

    def has_decisions(self, thread_id: str) -> bool:
        statement = "SELECT 1 FROM hitl_decisions WHERE thread_id = ? AND binds = 1 LIMIT 1"
        return bool(self.database.execute(statement, thread_id))

    def gates_answered(self, thread_id: str) -> set[tuple[str, str]]:
        statement = (
            "SELECT DISTINCT reviewer, gate FROM hitl_decisions "
            "WHERE thread_id = ? AND reviewer IS NOT NULL AND refusal IS NULL"
        )
        return set(self.database.execute(statement, thread_id))

    def add(self, decision: Decision) -> None:
        row = vars(decision) | {
            "at": decision.at.isoformat(),
            "proposal": to_text(decision.proposal),
            "answer": to_text(decision.answer),
            "binds": 1 if decision.binds else None,
        }
        self.database.execute(
            f"INSERT INTO hitl_decisions ({_COLUMNS}, binds) VALUES ({', '.join('?' * len(row))})",
            *row.values(),
        )

    def void(self, decision: Decision) -> None:
        self.database.execute(
            "UPDATE hitl_decisions SET binds = NULL, refusal = ?, kind = ? "
            "WHERE thread_id = ? AND interrupt_id = ? AND binds = 1",
            decision.refusal,
            decision.kind,
            decision.thread_id,
            decision.interrupt_id,
        )

    def _select(self, condition: str, *values: str) -> list[Decision]:
        query = f"SELECT {_COLUMNS} FROM hitl_decisions WHERE {condition} ORDER BY id"
        return [_decision(row) for row in self.database.execute(query, *values)]


def _decision(row: Any) -> Decision:
    thread_id, interrupt_id, at, reviewer, issuer, gate, proposal, answer, refusal, kind = row
    return Decision(
        thread_id,
        interrupt_id,
        datetime.fromisoformat(at),
        reviewer,
        issuer,
        gate,
        json.loads(proposal),
        json.loads(answer),
        refusal,
        kind,
    )
