"""The `effect` that a graph is given: it records each call, and drops a repeated key."""

import json
import threading
from collections.abc import Generator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..messages import tr
from . import lockstep
from .snapshots import snapshot

_MAX_CALLS = 1000


class Killed(BaseException):
    """Simulates the death of the process: no `except Exception` and no RetryPolicy sees it."""


class Runaway(BaseException):
    """Ends a loop that would fill the memory with calls."""


@dataclass(frozen=True)
class Call:
    """One call of `effect`, as it was at that moment."""

    action: Any
    key: Any
    approved: frozenset[int]  # the numbers of the questions that had been approved

    @cached_property
    def text(self) -> str:
        """The action in a form that is equal for equal actions."""
        return json.dumps(self.action, sort_keys=True)

    @cached_property
    def key_text(self) -> str:
        """The key in a form that is equal for equal keys."""
        return json.dumps(self.key, sort_keys=True)


@dataclass
class Calls:
    """The calls of one trial: `ran` were carried out, and `dropped` had a repeated key."""

    ran: list[Call] = field(default_factory=list)
    dropped: list[Call] = field(default_factory=list)
    approved: frozenset[int] = frozenset()


class Receiver:
    """It writes each call into `calls`, which belongs to the trial that is running."""

    def __init__(self, awaitable: bool) -> None:
        self.calls = Calls()
        self.crash: tuple[int, BaseException] | None = None  # raised after that many have run
        self.fail_at: int | None = None  # that action fails once, before it is carried out
        self._keys: set[str] = set()
        self._reply, self._lock = _Done() if awaitable else None, threading.Lock()

    def remember(self, ran: list[Call]) -> None:
        """Take over the keys of the calls that another process made."""
        self._keys.update(call.key_text for call in ran)

    def effect(self, action: Any, key: Any = None) -> Any:
        """Carry out `action`, unless `key` was seen before."""
        lockstep.meet(self)
        calls = self.calls
        call = Call(snapshot(action), snapshot(key), calls.approved)
        with self._lock:
            if len(calls.ran) + len(calls.dropped) >= _MAX_CALLS:
                raise Runaway(
                    tr(
                        "effect was called {max_calls:,} times, so the run was stopped",
                        max_calls=_MAX_CALLS,
                    )
                )
            if key is not None and call.key_text in self._keys:
                calls.dropped.append(call)
                return self._reply
            if self.fail_at == len(calls.ran) + 1:
                self.fail_at = None
                raise ConnectionError("the receiver was down")
            self._keys.add(call.key_text)
            calls.ran.append(call)
            if self.crash and self.crash[0] == len(calls.ran):
                raise self.crash[1]
        return self._reply


class _Done:
    """What `effect` returns to a graph that awaits it. Like a real reply, it lets others run."""

    def __await__(self) -> Generator[None, None, None]:
        yield
