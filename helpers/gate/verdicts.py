"""How a check ends, and the words for its evidence. A check that passes returns its evidence."""

from typing import Any

from langgraph.errors import GraphRecursionError

from helpers.gate.user_code import students_line


class Failed(Exception):
    """The graph has the fault. The message is the evidence."""


class NotChecked(Exception):
    """The check could not tell. The message says why."""


class NotGiven(NotChecked):
    """The check needs an argument that the caller left out."""


def count(number: int, noun: str = "time") -> str:
    """A count in words: "1 time", "2 pauses"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(error: BaseException) -> str:
    """An error as one sentence, without the link and the ids that libraries add."""
    if isinstance(error, GraphRecursionError):
        return "GraphRecursionError: the graph went round a loop and never stopped."
    lines = [line.strip() for line in str(error).splitlines() if "For further info" not in line]
    said = " ".join(lines).replace("Receiver.effect()", "effect(action, key=None)")
    return f"{type(error).__name__}: {said}".rstrip(":. ") + f"{students_line(error)}."


def given(value: Any, name: str, what: str) -> Any:
    """Return an optional argument of `check_gate`, or leave the check undone."""
    if value is None:
        raise NotGiven(f"Give {name}=, {what}.")
    return value
