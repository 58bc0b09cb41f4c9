"""A line of the audit trail, and what the guard needs from the place where the lines are kept."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol

from .stores.locks import Lock

Kind = Literal["answer", "vote", "expired", "handed_over", "withdrawn", "reopened", "replaced"]

EXPIRED_NOTE = "The time allowed is over."  # of a request that `close_expired` withdrew


@dataclass(frozen=True)
class Decision:
    """One line of the audit trail.

    Its `kind` is "answer" for a person's decision, and "vote" for one that waited for a second
    person. It is "expired" for the application's answer to an expired question, and "handed_over"
    when the application gave the question to the role that `answer` names. For
    "withdrawn" and "reopened", `answer` is the note. An answer that its node had used becomes
    "replaced" when its question is asked again.
    """

    thread_id: str
    interrupt_id: str
    at: datetime
    reviewer: str | None  # the token's subject
    issuer: str | None  # who vouched for the reviewer
    gate: str | None = None
    proposal: Any = None  # the payload, as it stood when it was answered
    answer: Any = None
    refusal: str | None = None  # why this attempt did not count
    kind: Kind = "answer"

    @property
    def binds(self) -> bool:
        """Whether this line is the decision that counts for its question."""
        return self.refusal is None and self.kind in ("answer", "expired", "withdrawn")


class Trail(Protocol):
    """Decisions and thread locks: in a database, or in memory when there is no store."""

    def lock(self, thread_id: str) -> Lock:
        """Return the lock that keeps every other caller off this thread, not yet taken."""

    def explained(self) -> AbstractContextManager[None]:
        """Turn the database's errors into `StoreError`."""

    def about(self, thread_id: str, interrupt_ids: Collection[str]) -> list[Decision]:
        """Return the lines about these questions, oldest first and without the refusals."""

    def has_decisions(self, thread_id: str) -> bool: ...

    def gates_answered(self, thread_id: str) -> set[tuple[str, str]]:
        """Return each reviewer of the thread with each gate that they answered."""

    def add(self, decision: Decision) -> None:
        """Save a line."""

    def void(self, decision: Decision) -> None:
        """Cancel a decision. Its `refusal` gives the reason, or else its `kind` does."""
