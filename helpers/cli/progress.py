"""`hitl-course progress`: a student's exercises and predictions by lesson, and where to go on."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path

from wcwidth import wcswidth

from helpers.checking import catalogue, record
from helpers.checking.own_modules import OwnModuleError
from helpers.cli.errors import CommandError
from helpers.cli.folders import course_lessons
from helpers.cli.origin import outdated_copies, update_command, update_notice
from helpers.language import tr
from helpers.views.html import visible


@dataclass(frozen=True)
class _Lesson:
    number: str
    file: Path | None
    exercises: list[str]
    passed: list[str]
    predictions: int
    guessed: int
    surprises: list[str]  # the questions
    is_begun: bool

    @property
    def left(self) -> list[str]:
        return [name for name in self.exercises if name not in self.passed]

    @property
    def title(self) -> str:
        return visible(unicodedata.normalize("NFC", self.file.stem)) if self.file else self.number


def show(folder: Path) -> None:
    """Print what the record in `folder` holds. Nothing is run, and nothing is written."""
    if not folder.is_dir():
        raise CommandError(
            tr(
                "there is no lesson folder {folder}. Name yours with --dir, or start with: "
                "hitl-course",
                folder=folder.absolute(),
            )
        )
    known, lessons, problems = record.read(folder), [], []
    files = [*sorted(folder.glob("*.ipynb"), key=lambda path: path.stem), *course_lessons()]
    with catalogue.look_in(folder):
        for number in catalogue.lessons():
            try:
                lessons.append(_lesson(number, files, known))
            except OwnModuleError as error:
                problems.append(str(error))
    if not record.uses_file():
        problems.append(tr("HITL_PROGRESS is off, so no progress is read or kept."))
    print(tr("Your progress in {folder}", folder=folder.absolute()), end="\n\n")
    print(*_table(lessons), sep="\n", end="\n\n")
    for lesson in lessons:
        if lines := _details(lesson, known):
            print(lesson.title, *lines, sep="\n  ", end="\n\n")
    outdated = outdated_copies(folder)
    problems += update_notice(folder, outdated)
    print(*problems, _total(lessons), _next_step(lessons, folder, outdated), sep="\n")


def _lesson(number: str, files: list[Path], known: record.Record) -> _Lesson:
    exercises, predictions = catalogue.exercises(number), catalogue.predictions(number)
    guesses = {name: known.guesses[name] for name in predictions if name in known.guesses}
    seen = known.passed | known.failed | known.revealed | set(known.guesses)
    return _Lesson(
        number,
        file=next((path for path in files if path.name.startswith(f"{number}-")), None),
        # An exercise that an instructor retired is listed only for a student who tried it.
        exercises=[name for name, one in exercises.items() if not one.retired or name in seen],
        passed=[name for name in exercises if name in known.passed],
        predictions=len(predictions),
        guessed=sum(not guess.late for guess in guesses.values()),
        # A guess counts as wrong only after the lesson has shown the answer.
        surprises=[
            tr(predictions[name].question)
            for name, guess in guesses.items()
            if name in known.revealed
            and not (guess.late or predictions[name].is_right(guess.value))
        ],
        is_begun=not seen.isdisjoint([*exercises, *predictions]),
    )


def _table(lessons: list[_Lesson]) -> list[str]:
    rows = [(tr("Lesson"), tr("Exercises passed"), tr("Predictions guessed"))]
    rows += [
        (one.title, f"{len(one.passed)}/{len(one.exercises)}", f"{one.guessed}/{one.predictions}")
        for one in lessons
    ]
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    return ["".join(map(_padded, row, widths)).rstrip() for row in rows]


def _padded(text: str, width: int) -> str:
    return text + " " * (width + 3 - wcswidth(text))  # a Korean letter takes two columns


def _details(lesson: _Lesson, known: record.Record) -> list[str]:
    if not lesson.is_begun:
        return []
    tried = [name for name in lesson.left if name in known.failed]
    untried = [name for name in lesson.left if name not in tried]
    lines = [tr("Passed: {id}", id=name) for name in lesson.passed]
    lines += [tr("Not yet: {id}", id=name) for name in tried]
    lines += [tr("Not tried: {id}", id=name) for name in untried]
    return lines + [tr("A surprise: {question}", question=text) for text in lesson.surprises]


def _total(lessons: list[_Lesson]) -> str:
    return tr(
        "You have passed {passed} of {all} exercises.",
        passed=sum(len(lesson.passed) for lesson in lessons),
        all=sum(len(lesson.exercises) for lesson in lessons),
    )


def _next_step(lessons: list[_Lesson], folder: Path, outdated: list[Path]) -> str:
    """Go on from the furthest lesson begun, since a class may skip some. Then fill the gaps."""
    furthest = max((place for place, one in enumerate(lessons) if one.is_begun), default=0)
    behind = sorted(lessons[:furthest], key=lambda lesson: not lesson.is_begun)
    for lesson in lessons[furthest:] + behind:
        if not lesson.left and (lesson.is_begun or not lesson.predictions):
            continue
        if not lesson.file:
            return tr("Next: lesson {lesson}, whose notebook is missing.", lesson=lesson.number)
        if lesson.file.parent != folder:
            return tr("Next: {file}. To get a copy, run: hitl-course copy", file=lesson.file.name)
        if lesson.file in outdated:
            command = update_command(folder)
            return tr("Next: {file}. First run: {command}", file=lesson.file.name, command=command)
        if lesson.is_begun:
            return tr("Next: exercise {id}, in {file}", id=lesson.left[0], file=lesson.file.name)
        return tr("Next: open {file}", file=lesson.file.name)
    return tr("You have finished every lesson.")
