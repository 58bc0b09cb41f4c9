"""Which cells of an outdated copy are the student's, and which exercise each belongs to."""

import builtins
from itertools import takewhile

from helpers.cli import notebook_code
from helpers.cli.answers import find_answers
from helpers.cli.notebook_code import Cell, Notebook, RawCell, definitions, tags_of, text_of
from helpers.cli.origin import closest_early_origin, digest, digests, origin_of

NOTE_KEY = "hitl_course_note"  # in the metadata of a cell that an update wrote: its digest


class StudentWork:
    """Cells are named by their number in the old copy, from 1."""

    def __init__(self, old: Notebook, new: Notebook) -> None:
        self._origin = origin_of(old) or closest_early_origin(old)
        self.cells = dict(enumerate(old["cells"], 1))
        self._code = {cell.number: cell for cell in notebook_code.code_cells(old)}
        self._lesson_ids = [cell["id"] for cell in new["cells"]]
        self._written = [
            number
            for number, cell in self.cells.items()
            if text_of(cell) and notebook_code.metadata_of(cell).get(NOTE_KEY) != digest(cell)
        ]
        handed_out = {*self._origin.cells.split(), *digests(new).split()}
        # The cells that the student added or edited.
        self.own = {n for n in self._written if digest(self.cells[n]) not in handed_out}
        # For each exercise, the cells that check it or define what is checked.
        self.answers = self._find_answers(new)
        self.taken: set[int] = set()
        # Those of them that are carried only for a definition that an answer needs.
        self.in_part: set[int] = set()

    def is_answered(self, exercise: str) -> bool:
        return bool(self.answers[exercise] & self.own)

    def had_other_starter(self, exercise: str, starter: RawCell) -> bool:
        is_known = exercise in self._origin.starters.values()
        return is_known and digest(starter) not in self._origin.cells

    def redefined_for(self, taken: list[int], new_cells: list[RawCell]) -> list[str]:
        """Return the names that an answer's cells use and that `new_cells` define differently."""
        numbers = (self.own - self.in_part).intersection(taken, self._code)
        last = max(numbers, default=0)
        old = definitions([cell for number, cell in self._code.items() if number <= last])
        new = definitions(notebook_code.code_cells({"cells": new_cells}))
        used = {name for number in numbers for name in self._code[number].code.reads}
        return sorted(name for name in used & old.keys() & new.keys() if old[name] != new[name])

    def starter_at(self, number: int) -> str | None:
        """Return the exercise whose starter this cell was. An edited cell keeps its id."""
        return self._origin.starters.get(str(self.cells[number].get("id")))

    def anchor_of(self, name: str) -> str | None:
        """Return the id of the nearest cell above an answer that the new lesson has too."""
        above = [self.cells[number].get("id") for number in range(1, min(self.answers[name]))]
        return next((one for one in reversed(above) if one in self._lesson_ids), None)

    def _find_answers(self, new: Notebook) -> dict[str, set[int]]:
        starters = [cell for cell in notebook_code.code_cells(new) if "exercise" in cell.tags]
        checks = {check.exercise: check for cell in starters for check in cell.code.checks}
        cells = list(self._code.values())
        teaching = {cell.source for cell in cells if cell.number not in self.own}
        answers = {
            name: {cell.number for cell in answer.cells}
            for name, answer in find_answers(cells, checks, teaching).items()
        }
        for number in self._code:
            if name := self.starter_at(number):
                answers.setdefault(name, set()).add(number)
        return answers

    def take(self, exercise: str, defined: set[str], later: list[str]) -> list[int]:
        """Return an answer's cells, the student's cells next to them, and the cells they need.

        `defined` has the names that the new copy defines above the answer. Each cell is returned
        only once, and one that also answers a `later` exercise is kept for that exercise.
        """
        reserved = self.taken.union(*(self.answers[name] for name in later))
        added = {n for n in self.own if self.cells[n].get("id") not in self._lesson_ids}
        free = added.difference(reserved, *self.answers.values())
        found = self.answers[exercise] - reserved
        for number in list(found):
            above = (other for other in reversed(self._written) if other < number)
            below = (other for other in self._written if other > number)
            for side in (above, below):
                found.update(takewhile(lambda other: other in free, side))
        readers = list(found & self.own)
        while readers:
            if reader := self._code.get(readers.pop()):
                needed = self._needed_by(reader, defined) - found - reserved
                found |= needed
                self.in_part |= needed - {n for n in free if not self._is_lessons_cell(n)}
                readers += needed
        self.taken |= found
        return sorted(found)

    def _needed_by(self, reader: Cell, defined: set[str]) -> set[int]:
        needed = set()
        for name in reader.code.reads:
            binders = [n for n, cell in self._code.items() if name in cell.code.binds]
            if not binders and name not in defined and not hasattr(builtins, name):
                needed |= {n for n, cell in self._code.items() if "import *" in cell.source}
            above = [number for number in binders if number < reader.number]
            for binder in above[-1:] or binders[:1]:
                if self._must_carry(binder, is_in_new_lesson=name in defined):
                    between = (n for n in self._code if binder < n < reader.number)
                    changers = {n for n in between if name in self._code[n].code.alters}
                    needed |= {binder} | (changers & self.own)
        return needed

    def _must_carry(self, number: int, is_in_new_lesson: bool) -> bool:
        """Return True if an answer needs this cell's definition, and not the new lesson's."""
        if number not in self.own:
            return not is_in_new_lesson and not self._code[number].code.checks
        return not (is_in_new_lesson and self._is_lessons_cell(number))

    def _is_lessons_cell(self, number: int) -> bool:
        """Return True for a cell that came with the lesson, even if the student edited it."""
        cell = self.cells[number]
        return "setup" in tags_of(cell) or cell.get("id") in self._lesson_ids
