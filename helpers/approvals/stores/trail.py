"""The audit trail: decisions and refused attempts, in the database and outside graph state."""

import json
from contextlib import AbstractContextManager
from datetime import datetime

from sqlalchemy import Row, bindparam

from ..decisions import Decision
from ..values import to_text
from .database import Database
from .format import decisions as table

# Every answer runs these. Building one takes longer than running it on SQLite.
_ATTEMPTS = table.select().where(table.c.thread_id == bindparam("thread")).order_by(table.c.id)
_DECISIONS = _ATTEMPTS.where(table.c.binds.is_not(None))
_ADD = table.insert()


class DatabaseTrail:
    """The `Trail` of a store."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def lock(self, thread_id: str) -> AbstractContextManager[None]:
        return self._database.lock(f"thread {thread_id}")

    def explained(self) -> AbstractContextManager[None]:
        return self._database.explained()

    def read(self, thread_id: str, *, refused: bool) -> list[Decision]:
        query = _ATTEMPTS if refused else _DECISIONS
        with self._database.connect() as connection:
            return [_decision(row) for row in connection.execute(query, {"thread": thread_id})]

    def decisions(self, thread_id: str) -> dict[str, Decision]:
        return {line.interrupt_id: line for line in self.read(thread_id, refused=False)}

    def add(self, decision: Decision) -> None:
        row = vars(decision) | {
            "binds": 1 if decision.refusal is None else None,
            "at": decision.at.isoformat(),
            "proposal": to_text(decision.proposal),
            "answer": to_text(decision.answer),
        }
        with self._database.connect() as connection:
            connection.execute(_ADD, row)

    def void(self, decision: Decision) -> None:
        change = table.update().where(
            table.c.thread_id == decision.thread_id,
            table.c.interrupt_id == decision.interrupt_id,
            table.c.binds.is_not(None),
        )
        with self._database.connect() as connection:
            connection.execute(change.values(binds=None, refusal=decision.refusal))


def _decision(row: Row) -> Decision:
    return Decision(
        thread_id=row.thread_id,
        interrupt_id=row.interrupt_id,
        at=datetime.fromisoformat(row.at),
        reviewer=row.reviewer,
        issuer=row.issuer,
        gate=row.gate,
        proposal=json.loads(row.proposal),
        answer=json.loads(row.answer),
        refusal=row.refusal,
    )
