"""The errors of this package. No message holds a password, a token or a key."""

from collections.abc import Mapping
from typing import Any

from .outcome import Fault, Outcome, Status

ASYNC_SAVER = "This graph's checkpointer is async. Use aresume_once, arecover and ainbox."


class Refused(ValueError):
    """A request was turned down. The message says why."""

    def __init__(
        self,
        reason: str,
        status: Status = Status.INVALID,
        *,
        faults: tuple[Fault, ...] = (),
        stalled: bool = False,
    ) -> None:
        super().__init__(reason)
        self.status, self.faults, self.stalled = status, faults, stalled

    def outcome(self) -> Outcome:
        return Outcome(
            False, str(self), status=self.status, faults=self.faults, stalled=self.stalled
        )


class TokenRefused(Refused):
    """A token does not prove who its holder is."""


class AnswerRefused(RuntimeError):
    """A guarded graph turned a call down. `outcome` has the status and the reason.

    `outcomes` has one for each answer of a resume map, since the others may have been accepted.
    A LangGraph server passes a `RuntimeError`'s message on to its client, and hides most others.
    """

    def __init__(self, outcome: Outcome, outcomes: Mapping[str, Outcome] | None = None) -> None:
        self.outcome, self.outcomes = outcome, dict(outcomes or {})
        accepted = ", ".join(key for key, other in self.outcomes.items() if other.accepted)
        others = f" The answers to these questions were accepted: {accepted}." if accepted else ""
        super().__init__(f"{outcome.status}: {outcome.reason}{others}")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.outcome, self.outcomes)


class StoreError(RuntimeError):
    """The store cannot be opened, read or written."""

    def outcome(self) -> Outcome:
        return Outcome(False, str(self), status=Status.UNAVAILABLE)


class Busy(StoreError):
    """Another caller held a lock for longer than this one would wait."""


class LockLost(StoreError):
    """The connection that held a thread's lock was dropped."""


class AnswerLost(RuntimeError):
    """The graph continued, but did not use the answer that it was given."""


class EffectUnknown(RuntimeError):
    """An effect was started, and nothing records how it ended. A person must find out."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
