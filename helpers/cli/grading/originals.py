"""The lessons as they were handed out: the course's, and an instructor's own."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from helpers import language
from helpers.cli import notebook_code
from helpers.cli.lessons import course_lessons
from helpers.cli.notebook_code import Cell, Check

# The first release of lesson 12 checks the course's own agent, which earns a student nothing.
_RELEASED_EXAMPLES = {Check("12-refund-agent", "worked_agent")}


@dataclass
class Original:
    """One lesson. An instructor may have a version of the course's, and more than one file."""

    course: list[Cell] = field(default_factory=list)
    own: list[list[Cell]] = field(default_factory=list)
    stems: list[str] = field(default_factory=list)

    def is_untouched(self, cells: list[Cell]) -> bool:
        """Whether `cells` are the course's, whose starters all fail."""
        return bool(cells) and sources(cells) == sources(self.course)

    def is_as_handed_out(self, cells: list[Cell]) -> bool:
        return any(sources(cells) == sources(version) for version in (self.course, *self.own))

    @cached_property
    def experiments(self) -> set[str]:
        """The course's cells that no starter or solution needs."""
        return {cell.source for cell in self.course if not cell.tags & {"setup", "exercise"}}

    @cached_property
    def teaching(self) -> set[str]:
        """Cells in which a student's answer does not stand."""
        return {
            cell.source
            for cell in self._cells
            if "exercise" not in cell.tags and not cell.code.checks
        }

    @cached_property
    def checks(self) -> dict[str, Check]:
        """Each exercise's check, as the lesson has it. One in a tagged cell wins."""
        cells = sorted(self._cells, key=lambda cell: "exercise" not in cell.tags)
        return {check.exercise: check for cell in reversed(cells) for check in cell.code.checks}

    @cached_property
    def examples(self) -> set[Check]:
        """Checks of a worked example, outside the cell that is tagged as that exercise."""
        tagged = {c for cell in self._cells if "exercise" in cell.tags for c in cell.code.checks}
        ids = {check.exercise for check in tagged}
        every = {check for cell in self._cells for check in cell.code.checks}
        return {check for check in every - tagged if check.exercise in ids} | _RELEASED_EXAMPLES

    @property
    def _cells(self) -> list[Cell]:
        return [cell for version in (*self.own, self.course) for cell in version]


def sources(cells: list[Cell]) -> tuple[str, ...]:
    return tuple(cell.source for cell in cells)


def originals(own_lessons: Path) -> defaultdict[str, Original]:
    """Each lesson by its number."""
    found: defaultdict[str, Original] = defaultdict(Original)
    with language.speaking(language.ENGLISH):  # every edition has the same code
        for path in course_lessons():
            found[path.name[:2]].course = notebook_code.read(path)
            found[path.name[:2]].stems.append(path.stem)
    for path in sorted(own_lessons.glob("*.ipynb")):
        if number := re.match(r"(\d\d+)-", path.name):
            with suppress(notebook_code.Damaged):  # the judges are enough to grade by
                found[number[1]].own.append(notebook_code.read(path))
            found[number[1]].stems.append(path.stem)
    return found
