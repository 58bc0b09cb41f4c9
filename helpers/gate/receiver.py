"""The `effect` that a graph is given: it records each call, and drops a repeated key."""

import json
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from helpers.gate import lockstep
from helpers.gate.payload_values import snapshot

_MAX_CALLS = 1000


class Killed(BaseException):
    """Stands for the death of the process: no `except Exception` and no RetryPolicy sees it."""


class Runaway(BaseException):
    """Ends a loop that would fill the memory with calls."""


@dataclass(frozen=True)
class Call:
    """One call of `effect`, as it was at that moment."""

    action: Any
    key: Any
    approvals: int  # how many questions had been approved

    @property
    def text(self) -> str:
        """The action in a form that is equal for equal actions."""
        return json.dumps(self.action, sort_keys=True)


class Receiver:
    """`ran` holds the calls that were carried out, and `dropped` those with a repeated key."""

    def __init__(self, approvals: Callable[[], int]) -> None:
        self.ran: list[Call] = []
        self.dropped: list[Call] = []
        self.crash: tuple[int, BaseException] | None = None  # raised after that many have run
        self._approvals, self._lock = approvals, threading.Lock()

    def effect(self, action: Any, key: Any = None) -> None:
        """Carry out `action`, unless `key` was seen before."""
        lockstep.meet(self)
        call = Call(snapshot(action), snapshot(key), self._approvals())
        with self._lock:
            if len(self.ran) + len(self.dropped) >= _MAX_CALLS:
                raise Runaway(f"effect was called {_MAX_CALLS:,} times, so the run was stopped")
            if key is not None and any(earlier.key == call.key for earlier in self.ran):
                self.dropped.append(call)
                return
            self.ran.append(call)
            if self.crash and self.crash[0] == len(self.ran):
                raise self.crash[1]

    def lost(self) -> list[Call]:
        """The calls that were dropped because a different action had used their key."""
        done = {call.text for call in self.ran}
        return [call for call in self.dropped if call.text not in done]
