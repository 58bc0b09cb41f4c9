"""A new copy of a lesson, with the student's answers from the old copy in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.cli.notebook_code import (
    Notebook,
    RawCell,
    code_cells,
    ids_in,
    new_definitions,
    text_of,
    undefined_names,
)
from helpers.cli.origin import KEY, digest, new_copy, origin_of
from helpers.cli.update.student_work import NOTE_KEY, StudentWork
from helpers.language import tr


@dataclass(frozen=True)
class Merged:
    notebook: Notebook
    carried: list[str]  # the exercises whose answers are in `notebook`
    changed: list[str]  # those of them whose starter has changed
    redefined: dict[str, list[str]]  # for each of them, the names it uses that have changed
    removed: list[str]  # answered, but no longer in the course
    left_cells: list[int]  # the student's other cells, by their number in the old copy
    undefined: dict[str, int]  # each name that the new copy uses too early, with its cell


def merge(old: Notebook, lesson: Path, exists: Callable[[str], bool]) -> Merged:
    """`exists` tells whether an id that `lesson` lacks is one that an instructor added."""
    origin = origin_of(old)
    new = new_copy(lesson, with_outputs=bool(origin and origin.outputs))
    work, starters = StudentWork(old, new), new["metadata"][KEY]["starters"]
    added = _instructors_ids(work, new, exists)
    waiting = [name for name in (*starters.values(), *added) if name in work.answers]
    carried = [name for name in waiting if work.is_answered(name) and name not in added]
    cells: list[RawCell] = []
    changed, redefined = [], {}

    def take(name: str) -> dict[int, RawCell]:
        waiting.remove(name)
        defined = {bound for cell in code_cells({"cells": cells}) for bound in cell.code.binds}
        return {n: _copied(work, n, defined) for n in work.take(name, defined, later=waiting)}

    def add_instructors_cells(anchor: str | None) -> None:
        for name in added:
            if work.anchor_of(name) == anchor:
                cells.extend(take(name).values())

    for cell in new["cells"]:
        name = starters.get(cell["id"])
        if name in waiting:
            taken = take(name)
            answer = _in_place_of(cell, name, work, dict(taken))
            if name in carried and work.had_other_starter(name, cell):
                changed.append(name)
                if cell not in answer:
                    cells.append(_note_with(cell))
            cells += answer
            if name in carried and (used := work.redefined_for(list(taken), cells)):
                redefined[name] = used
        else:
            cells.append(cell)
        add_instructors_cells(cell["id"])
    add_instructors_cells(None)

    undefined = undefined_names(code_cells({"cells": cells}))
    for name in undefined_names(code_cells(old)) | undefined_names(code_cells(new)):
        undefined.pop(name, None)  # such as Python's built-in names
    left = work.own - (work.taken - work.in_part)
    removed = [name for name, numbers in work.answers.items() if numbers & left]
    left -= {number for name in removed for number in work.answers[name]}
    new["cells"] = cells
    return Merged(new, carried, changed, redefined, removed, sorted(left), undefined)


def _instructors_ids(work: StudentWork, new: Notebook, exists: Callable[[str], bool]) -> list[str]:
    """Return the exercises and predictions that an instructor added, and note their cells."""
    ours = ids_in("\n".join(map(text_of, new["cells"])))
    for number in sorted(work.own):
        for name in sorted(filter(exists, ids_in(text_of(work.cells[number])) - ours)):
            work.answers.setdefault(name, set()).add(number)
    added = [name for name in work.answers if name not in ours and exists(name)]
    return sorted(added, key=lambda name: min(work.answers[name]))


def _in_place_of(
    starter: RawCell, name: str, work: StudentWork, cells: dict[int, RawCell]
) -> list[RawCell]:
    """Return the copied `cells`. The new starter replaces an old one that was not edited."""
    answer = [number for number in cells if number in work.answers[name]]
    if untouched := [number for number in answer if number not in work.own]:
        cells[untouched[0]] = starter
        for number in untouched[1:]:
            del cells[number]
    elif answer:
        was_starter = [number for number in answer if work.starter_at(number) == name]
        cells[(was_starter or answer)[-1]].update(id=starter["id"], metadata=starter["metadata"])
    return list(cells.values())


def _copied(work: StudentWork, number: int, defined: set[str]) -> RawCell:
    """Return a cell of the old copy without its outputs, and with an id that no other cell has."""
    cell = work.cells[number] | {"id": f"carried-{number}"}
    cell.setdefault("metadata", {})
    if cell.get("cell_type") == "code":
        cell.update(outputs=[], execution_count=None)
    if number in work.in_part:  # the rest would replace the new lesson's own definitions
        cell.update(source=new_definitions(text_of(cell), defined), metadata={})
    return cell


def _note_with(starter: RawCell) -> RawCell:
    text = tr("This exercise has a new starter, shown here. Your earlier answer is below it.")
    note: RawCell = {
        "cell_type": "markdown",
        "source": f"{text}\n\n````python\n{text_of(starter)}\n````",
    }
    return note | {"id": f"note-{starter['id']}", "metadata": {NOTE_KEY: digest(note)}}
