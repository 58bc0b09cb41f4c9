"""The one place where the guard looks at the arguments of a call to `interrupt()`.

LangGraph hands a task its answers as the very list that the checkpointer returned, and
`interrupt()` tests that list just before it reads it. `Answers` stays empty until that test has
been checked. So on a LangGraph that works otherwise, no answer reaches any node.
`tests/approvals/runtime/test_interrupt_call.py` holds this contract.
"""

import sys
from collections.abc import Callable
from typing import Any, NamedTuple

from langgraph.types import interrupt
from pydantic import TypeAdapter

from .langgraph_internals import interrupt_id


class Call(NamedTuple):
    """One call to `interrupt()`."""

    id: str
    namespace: str  # of its task
    number: int  # how many calls its task has made before it
    payload: Any
    schema: TypeAdapter[Any] | None


class Answers(list[Any]):
    """A task's list of answers. `allowed` returns what the list may hold for the present call."""

    def __init__(self, allowed: Callable[[Call], list[Any]], answers: Any = ()) -> None:
        super().__init__(answers)
        self._allowed = allowed

    def __bool__(self) -> bool:
        caller = sys._getframe(1)
        if caller.f_code is interrupt.__code__:
            match dict(caller.f_locals):
                case {
                    "idx": int(number),
                    "value": payload,
                    "adapter": schema,
                    "conf": {"checkpoint_ns": namespace},
                }:
                    key = interrupt_id(namespace, number)
                    self[:] = self._allowed(Call(key, namespace, number, payload, schema))
        return len(self) > 0

    def __getitem__(self, index: Any) -> Any:
        """Return an item or a slice.

        LangGraph saves a slice, and passes it to a retry of the task.
        """
        found = super().__getitem__(index)
        return Answers(self._allowed, found) if isinstance(index, slice) else found
