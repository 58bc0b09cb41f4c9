"""The result of an answer or a recovery."""

from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum

Fault = tuple[tuple[str | int, ...], str]  # the way to a field of the answer, and what is wrong


class Status(StrEnum):
    """The kind of outcome, for programs to act on. Later releases may add values."""

    ACCEPTED = "accepted"
    RUN_FAILED = "run_failed"  # the answer stands, but its run did not get through
    ALREADY_ANSWERED = "already_answered"
    NOT_PENDING = "not_pending"
    INVALID = "invalid"
    FORBIDDEN = "forbidden"
    EXPIRED = "expired"
    CHANGED = "changed"  # the question no longer reads as it was shown
    NEEDS_ANOTHER = "needs_another"  # the answer is noted, and the policy wants one more person
    UNSUPPORTED = "unsupported"  # this graph or thread cannot be answered safely
    UNAVAILABLE = "unavailable"  # the store, the server or the lock; trying again may work


@dataclass(frozen=True)
class Outcome:
    """Programs read `status`, and people read `reason`. It is true when `accepted` is."""

    accepted: bool
    reason: str
    error: Exception | None = None  # set when the answer stands but the run then failed
    _: KW_ONLY
    status: Status
    faults: tuple[Fault, ...] = ()  # what the node's `response_schema` found
    stalled: bool = False  # the thread needs `recover`
    remark: str = ""  # the end of `reason`, when `on_part` failed
    rerun: tuple[str, ...] = field(default=(), repr=False)  # the nodes that `recover` ran again

    def __bool__(self) -> bool:
        return self.accepted
