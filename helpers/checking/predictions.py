"""`predict`, `reveal` and `surprises`, and what a prediction is made of."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from helpers.checking import catalogue, record
from helpers.language import tr, translatable
from helpers.views.html import View, note

_YES_OR_NO = {True: translatable("yes"), False: translatable("no")}


@dataclass(frozen=True)
class Prediction:
    """One prediction. Each `lessonNN` module lists its own in `PREDICTIONS`, by id.

    A number as `answer` gives a box to type in, and True or False gives yes and no buttons.
    Anything else needs `choices`: each value that could be measured, with its button's label.
    """

    question: str
    answer: Any
    choices: Mapping[Any, str] | None = None

    def __post_init__(self) -> None:
        if self.choices is None and not isinstance(self.answer, int | float):
            raise ValueError(
                tr(
                    "{question!r} needs choices, since its answer is no number.",
                    question=self.question,
                )
            )
        if self.choices is not None and not any(map(self.is_right, self.choices)):
            raise ValueError(
                tr("The answer to {question!r} is not among its choices.", question=self.question)
            )
        json.dumps([self.answer, *(self.choices or ())])  # a guess is kept as JSON

    @property
    def buttons(self) -> Mapping[Any, str]:
        """Each value with its label in the student's language. Empty when the guess is typed."""
        labels = self.choices or (_YES_OR_NO if isinstance(self.answer, bool) else {})
        return {value: tr(label) for value, label in labels.items()}

    def is_right(self, value: Any) -> bool:
        return _same(value, self.answer)

    def in_words(self, value: Any) -> str:
        """A guess or an answer, to stand in a sentence."""
        for choice, label in self.buttons.items():
            if _same(choice, value):
                return f'"{label.rstrip(".")}"' if self.choices else label
        return repr(value)


def predict(prediction_id: str) -> Any:
    """Take the student's guess, with buttons or a box for a number. The first guess is kept."""
    from helpers.checking.guess_box import GuessBox

    return GuessBox(catalogue.tidy(prediction_id), catalogue.find_prediction(prediction_id))


def reveal(prediction_id: str, measured: Any) -> None:
    """Show what was measured beside the guess. Raise if it is not what the course claims."""
    from IPython.display import display

    name, prediction = catalogue.tidy(prediction_id), catalogue.find_prediction(prediction_id)
    if not prediction.is_right(measured):
        raise AssertionError(
            tr(
                "This run measured {measured!r}, but the lesson expects {answer!r}. "
                "The question was: {question} "
                "If you changed a cell or ran cells out of order, "
                "run the lesson again from the top.",
                measured=measured,
                answer=prediction.answer,
                question=tr(prediction.question),
            )
        )
    known = record.read()
    if name not in known.revealed:
        record.add("revealed", name)
    display(_judged(prediction, known.guesses.get(name)))


def surprises(lesson: str) -> View:
    """Show which of a lesson's predictions went against the student's guess."""
    listed = catalogue.predictions(catalogue.lesson_of(lesson))
    if not listed:
        raise LookupError(
            tr('Lesson {lesson!r} has no predictions. Give its number, as in "02".', lesson=lesson)
        )
    known = record.read()
    judged = {
        name: guess
        for name, guess in known.guesses.items()
        if name in listed and name in known.revealed and not guess.late
    }
    if not judged:
        return note(
            "info",
            tr("No guesses to compare."),
            tr("When you guess before you run an experiment, each surprise is listed here."),
        )
    missed = [name for name, guess in judged.items() if not listed[name].is_right(guess.value)]
    score = tr(
        "You guessed at {guessed} of the lesson's {total} predictions, and got {right} right.",
        guessed=len(judged),
        total=len(listed),
        right=len(judged) - len(missed),
    )
    if not missed:
        return note("good", tr("No surprises."), score)
    advice = tr("Read again about each surprise below.")
    views = [note("info", tr("Your predictions."), f"{score} {advice}")]
    views += [_judged(listed[name], judged[name]) for name in listed if name in missed]
    return View("\n".join(view.text for view in views), Markup().join(view.html for view in views))


def _judged(prediction: Prediction, guess: record.Guess | None) -> View:
    question, answer = tr(prediction.question), prediction.in_words(prediction.answer)
    if guess is None:
        told = tr("The answer is {answer}.", answer=answer)
        return note("info", tr("Measured."), f"{question}\n{told}")
    said = prediction.in_words(guess.value)
    both = tr("You said {guess}. It was {answer}.", guess=said, answer=answer)
    if prediction.choices:
        both = tr("You said {guess}. The answer is {answer}.", guess=said, answer=answer)
    if guess.late:
        remark = tr("You guessed after the answer was shown, so it is not counted.")
        return note("info", tr("Measured."), f"{question}\n{both} {remark}")
    if prediction.is_right(guess.value):
        return note("good", tr("You were right."), f"{question}\n{both}")
    return note("wait", tr("A surprise."), f"{question}\n{both}")


def _same(one: Any, other: Any) -> bool:
    """Equal, except that True is not 1, and that a list is the tuple with the same items."""
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)
