"""Finding an exercise or a prediction by its id, which starts with its lesson's number."""

import pkgutil
import re
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.exercises.checking import Exercise
    from helpers.exercises.predictions import Prediction


def tidy(typed: object) -> str:
    """An id as it is listed, however it was typed."""
    return str(typed).strip().lower()


def lesson_of(typed: object) -> str:
    """The lesson's number in two digits: "02" for "02-mails-sent", "2" or 2. Blank if none."""
    digits = re.split(r"\D", tidy(typed))[0]
    return digits and digits.zfill(2)


def lessons() -> list[str]:
    """The number of each lesson that has a module here."""
    names = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)])]
    return sorted(name[6:] for name in names if re.fullmatch(r"lesson\d+", name))


def exercises(lesson: str) -> dict[str, "Exercise"]:
    """A lesson's exercises by id, the retired ones too."""
    return _listed(lesson, "EXERCISES")


def predictions(lesson: str) -> dict[str, "Prediction"]:
    """A lesson's predictions by id, in the lesson's order."""
    return _listed(lesson, "PREDICTIONS")


def find_exercise(typed: str) -> "Exercise":
    """Raises LookupError, with advice, for an unknown id."""
    known = exercises(lesson_of(typed))
    if tidy(typed) not in known:
        current = [name for name, exercise in known.items() if not exercise.retired]
        raise LookupError(f"There is no exercise {typed!r}. {_advice(current)}")
    return known[tidy(typed)]


def find_prediction(typed: str) -> "Prediction":
    """Raises LookupError, with advice, for an unknown id."""
    known = predictions(lesson_of(typed))
    if tidy(typed) not in known:
        raise LookupError(f"There is no prediction {typed!r}. {_advice(list(known))}")
    return known[tidy(typed)]


def _listed(lesson: str, kind: str) -> dict[str, Any]:
    if lesson not in lessons():
        return {}
    return getattr(import_module(f"helpers.exercises.lesson{lesson}"), kind, {})


def _advice(known: list[str]) -> str:
    if known:
        return f"That lesson has: {', '.join(known)}."
    return "An id starts with its lesson's number; copy it from the lesson's cell."
