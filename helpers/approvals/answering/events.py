"""What happened in one call of the guard, for `on_event` and the `hitl_guard` logger."""

import inspect
import logging
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from langgraph.errors import GraphDrained

from ..decisions import EXPIRED_NOTE, Decision
from ..errors import describe
from ..outcome import Outcome, Status
from ..questions import Question

_log = logging.getLogger("hitl_guard")

EventKind = Literal[
    "asked", "answered", "voted", "refused", "expired", "handed_over", "withdrawn", "failed"
]
_BY_LINE: dict[str, tuple[EventKind, Status]] = {
    "answer": ("answered", Status.ACCEPTED),
    "vote": ("voted", Status.NEEDS_ANOTHER),
    "expired": ("expired", Status.EXPIRED),
    "handed_over": ("handed_over", Status.ACCEPTED),
    "withdrawn": ("withdrawn", Status.ACCEPTED),
}


@dataclass(frozen=True)
class Event:
    """One thing that happened to a thread. Its last three fields can hold personal data."""

    kind: EventKind
    thread_id: str
    interrupt_id: str | None = None
    gate: str | None = None
    reviewer: str | None = None  # the token's subject
    status: Status | None = None
    reason: str = field(default="", repr=False)  # of a refusal or a failure
    value: Any = field(default=None, repr=False)  # the question's payload
    answer: Any = field(default=None, repr=False)


class Events:
    """Collects a call's events while it holds the thread's lock, to announce them afterwards."""

    def __init__(self, thread_id: str, listener: Callable[[Event], object] | None) -> None:
        self._thread_id, self._listener = thread_id, listener
        self._due: list[Event] = []

    @property
    def are_wanted(self) -> bool:
        return self._listener is not None or _log.isEnabledFor(logging.INFO)

    def asked(self, questions: Iterable[Question]) -> None:
        self._due += [
            Event("asked", self._thread_id, asked.interrupt.id, asked.gate, value=asked.value)
            for asked in questions
        ]

    def recorded(self, line: Decision) -> None:
        has_expired = line.kind == "withdrawn" and line.answer == EXPIRED_NOTE and not line.reviewer
        if found := _BY_LINE.get("expired" if has_expired else line.kind):
            self._add(*found, line)

    def refused(self, line: Decision, outcome: Outcome) -> None:
        self._add("refused", outcome.status, line, outcome.reason)

    def voided(self, line: Decision, outcome: Outcome) -> None:
        """Report a decision that was taken back as refused, and no longer as answered."""
        self._due = [event for event in self._due if event.interrupt_id != line.interrupt_id]
        self.refused(line, outcome)

    def failed(self, error: Exception) -> None:
        if isinstance(error, GraphDrained):  # it was told to stop
            return
        reason = describe(error)
        self._due.append(Event("failed", self._thread_id, status=Status.RUN_FAILED, reason=reason))

    def announce(self) -> None:
        due, self._due = self._due, []
        for event in due:
            _log.info("%r", event)
            try:
                if self._listener and inspect.iscoroutine(work := self._listener(event)):
                    work.close()
                    _log.error("on_event returned a coroutine, which was not run, for %r", event)
            except Exception as error:  # its message may quote the payload
                where = "".join(traceback.format_tb(error.__traceback__)).rstrip()
                _log.error("on_event raised %s for %r\n%s", type(error).__name__, event, where)

    def _add(self, kind: EventKind, status: Status, line: Decision, reason: str = "") -> None:
        about = line.thread_id, line.interrupt_id or None, line.gate, line.reviewer
        self._due.append(Event(kind, *about, status, reason, line.proposal, line.answer))
