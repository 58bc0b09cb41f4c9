"""`check`, `hint` and `solution`, and what an exercise is made of."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from markupsafe import Markup

from helpers.exercises import record
from helpers.exercises.catalogue import find_exercise, tidy
from helpers.gate.user_code import students_line
from helpers.views.html import View, callout, note

_hints_given: Counter[str] = Counter()


class NotYet(Exception):
    """What an attempt did, and what was expected of it."""


def expect(holds: object, otherwise: str) -> None:
    """Fail the attempt with the message `otherwise`, unless `holds` is true."""
    if not holds:
        raise NotYet(otherwise)


def times(count: int) -> str:
    """A count in words: "1 time", "2 times"."""
    return f"{count} time{'s' * (count != 1)}"


@dataclass(frozen=True)
class Exercise:
    """One exercise. Each `lessonNN` module lists its own in `EXERCISES`, by id."""

    judge: Callable[[Any], str]  # runs an attempt; raises NotYet, or returns what it saw
    hints: tuple[str, ...]
    solution: str  # code that can replace the starter in its cell
    retired: bool = False  # no longer in the lesson, but earlier copies of it still call it


@dataclass(frozen=True, repr=False)
class Verdict(View):
    """The result of a check. It is true when the attempt passed."""

    passed: bool

    def __bool__(self) -> bool:
        return self.passed


def check(exercise_id: str, attempt: Any) -> Verdict:
    """Run `attempt` and report how it behaved. A wrong or broken attempt never raises."""
    try:
        exercise = find_exercise(exercise_id)
    except LookupError as unknown:
        shown = note("bad", "Not checked.", str(unknown))
        return Verdict(shown.text, shown.html, False)
    verdict = judged(tidy(exercise_id), exercise, attempt)
    record.add("passed" if verdict else "failed", tidy(exercise_id))
    return verdict


def judged(name: str, exercise: Exercise, attempt: Any) -> Verdict:
    """The verdict of `check`, with nothing noted in the student's record."""
    try:
        shown = note("good", "Passed.", exercise.judge(attempt))
        return Verdict(shown.text, shown.html, True)
    except NotYet as wrong:
        reason = str(wrong)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        reason = f"Your code raised {type(error).__name__}: {error}{students_line(error)}"
    shown = note("wait", "Not yet.", f'{reason}\nFor help, run hint("{name}").')
    return Verdict(shown.text, shown.html, False)


def hint(exercise_id: str) -> View:
    """Show the next hint. Each call gives one more, until they run out."""
    hints, name = find_exercise(exercise_id).hints, tidy(exercise_id)
    _hints_given[name] = given = min(_hints_given[name] + 1, len(hints))
    after = "Run this again for the next hint."
    if given == len(hints):
        after = f'That was the last hint. To see an answer, run solution("{name}").'
    return note("info", f"Hint {given} of {len(hints)}.", f"{hints[given - 1]}\n{after}")


def solution(exercise_id: str) -> View:
    """Show one correct answer, as code to copy over the starter."""
    code = dedent(find_exercise(exercise_id).solution).strip()
    block = Markup('<pre style="margin:.4em 0 0;background:none">{}</pre>').format(code)
    return View(code, callout("info", "One solution.", block))
