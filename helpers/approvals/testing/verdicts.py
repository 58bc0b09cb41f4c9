"""How a check ends, and the words for its evidence. A check that passes returns its evidence."""

from typing import Any

from langgraph.errors import GraphRecursionError

from ..messages import tr, translatable, trn
from .user_code import students_line

IF_NO_APPROVAL = translatable("If that question is not an approval, say so with is_approval=.")


class Failed(Exception):
    """The graph has the fault. The message is the evidence."""


class NotChecked(Exception):
    """The check could not tell. The message says why."""


class NotGiven(NotChecked):
    """The check needs an argument that the caller left out."""


def times(number: int) -> str:
    """Return a count in words: "1 time", "2 times"."""
    return trn("{count:,} time", "{count:,} times", number)


def describe(error: BaseException) -> str:
    """Return an error as one sentence, without the link and the ids that libraries add."""
    if isinstance(error, GraphRecursionError):
        return tr("GraphRecursionError: the graph went round a loop and never stopped.")
    lines = [line.strip() for line in str(error).splitlines() if "For further info" not in line]
    said = " ".join(lines).replace("Receiver.effect()", "effect(action, key=None)")
    return f"{type(error).__name__}: {said}".rstrip(":. ") + f"{students_line(error)}."


def given(argument: Any, ask_for_it: str) -> None:
    """Leave the check undone if the caller left out this optional argument."""
    if argument is None:
        raise NotGiven(ask_for_it)
