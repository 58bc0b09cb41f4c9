"""A new copy of a lesson, with the student's answers from the old copy in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from helpers.cli.notebook_code import Notebook, RawCell, code_cells, text_of
from helpers.cli.origin import KEY, new_copy, origin_of
from helpers.cli.update.student_work import NOTE_TAG, StudentWork
from helpers.language import tr


@dataclass(frozen=True)
class Merged:
    notebook: Notebook
    carried: list[str]  # the exercises whose answers are in `notebook`
    changed: list[str]  # those of them whose starter has changed
    redefined: dict[str, list[str]]  # for each of them, the names it uses that have changed
    removed: list[str]  # answered, but no longer in the course
    left_cells: list[int]  # the student's other cells, by their number in the old copy


def merge(old: Notebook, lesson: Path, exists: Callable[[str], bool]) -> Merged:
    """`exists` tells whether an exercise that `lesson` lacks is one that an instructor added."""
    origin = origin_of(old)
    new = new_copy(lesson, with_outputs=bool(origin and origin.outputs))
    work, starters = StudentWork(old, new), new["metadata"][KEY]["starters"]
    added = [name for name in work.answers if name not in starters.values() and exists(name)]
    waiting = [name for name in (*starters.values(), *added) if name in work.answers]
    carried = [name for name in waiting if work.is_answered(name)]
    cells: list[RawCell] = []
    changed, redefined = [], {}
    for cell in new["cells"]:
        name = starters.get(cell["id"])
        if name not in waiting:
            cells.append(cell)
            continue
        waiting.remove(name)
        answer = _in_place_of(cell, name, work, work.take(name, _defined(cells), later=waiting))
        if name in carried and work.had_other_starter(name, cell):
            changed.append(name)
            if cell not in answer:
                cells.append(_note_with(cell))
        cells += answer
        if name in carried and (names := work.redefined_for(name, code_cells({"cells": cells}))):
            redefined[name] = names
    for name in added:
        cells += [_copied(work, number) for number in work.take(name, _defined(cells), later=[])]
    new["cells"] = cells
    left = work.own - work.taken
    removed = [name for name, numbers in work.answers.items() if numbers & left]
    left -= {number for name in removed for number in work.answers[name]}
    return Merged(new, carried, changed, redefined, removed, sorted(left))


def _defined(cells: list[RawCell]) -> set[str]:
    return {name for cell in code_cells({"cells": cells}) for name in cell.code.binds}


def _in_place_of(
    starter: RawCell, name: str, work: StudentWork, numbers: list[int]
) -> list[RawCell]:
    """Return the cells `numbers`. The new starter replaces an old one that was not edited."""
    cells = {number: _copied(work, number) for number in numbers}
    answer = [number for number in numbers if number in work.answers[name]]
    if untouched := [number for number in answer if number not in work.own]:
        cells[untouched[0]] = starter
        for number in untouched[1:]:
            del cells[number]
    elif answer:
        was_starter = [number for number in answer if work.starter_at(number) == name]
        cells[(was_starter or answer)[-1]].update(id=starter["id"], metadata=starter["metadata"])
    return list(cells.values())


def _copied(work: StudentWork, number: int) -> RawCell:
    """Return a cell of the old copy without its outputs, and with an id that no other cell has."""
    cell = work.cells[number] | {"id": f"carried-{number}"}
    cell.setdefault("metadata", {})
    if cell.get("cell_type") == "code":
        cell.update(outputs=[], execution_count=None)
    return cell


def _note_with(starter: RawCell) -> RawCell:
    text = tr("This exercise has a new starter, shown here. Your earlier answer is below it.")
    return {
        "cell_type": "markdown",
        "id": f"note-{starter['id']}",
        "metadata": {"tags": [NOTE_TAG]},
        "source": f"{text}\n\n````python\n{text_of(starter)}\n````",
    }
