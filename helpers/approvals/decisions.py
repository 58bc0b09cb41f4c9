"""A decision, and what `resume_once` needs from the place where decisions are kept."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol


@dataclass(frozen=True)
class Decision:
    """One line of the audit trail."""

    thread_id: str
    interrupt_id: str
    at: datetime
    reviewer: str | None  # the token's subject
    issuer: str | None  # who vouched for the reviewer
    gate: str | None = None
    proposal: Any = None  # the payload, as it stood when it was answered
    answer: Any = None
    refusal: str | None = None  # why this attempt did not count; None for a decision that binds


class Trail(Protocol):
    """Decisions and thread locks: in a database, or in memory when there is no store."""

    def lock(self, thread_id: str) -> AbstractContextManager[None]:
        """Keep every other caller off this thread. Raise `Busy` after waiting too long."""

    def explained(self) -> AbstractContextManager[None]:
        """Turn the database's errors into `StoreError`."""

    def decisions(self, thread_id: str) -> dict[str, Decision]:
        """Return the decisions that bind, by interrupt id, oldest first."""

    def add(self, decision: Decision) -> None:
        """Keep a decision, or a refused attempt."""

    def void(self, decision: Decision) -> None:
        """Take back a decision whose answer the node found invalid."""
