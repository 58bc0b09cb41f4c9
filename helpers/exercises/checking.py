"""The function that an exported nbgrader assignment calls.

Each test cell imports it from this path, in assignments that classes already hold.
"""

from typing import Any

from helpers.checking.catalogue import find_exercise
from helpers.checking.exercise import run_checker
from helpers.language import tr


def require_pass(exercise_id: str, attempt: Any) -> None:
    """Like `check`, but raise AssertionError unless the attempt passes."""
    passed, message = run_checker(find_exercise(exercise_id), attempt)
    if not passed:
        raise AssertionError(message)
    print(tr("Passed."), message)
