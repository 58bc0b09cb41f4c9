"""Keep the Korean lessons in step with the English ones.

    python -m tools.korean sync [NN ...]    carry code cells across, run, and name the stale text
    python -m tools.korean show NN          print the English of each stale or new text cell
    python -m tools.korean take NN FILE     store translations, laid out as `show` prints them

Cells are matched by id. A Korean text cell keeps the English that it translates in its metadata.
"""

import argparse
import copy
import re
from pathlib import Path

import nbformat

from tools import lessons, refresh

_DIVIDER = re.compile(r"^<!-- cell (\S+) -->\n", re.MULTILINE)


def korean_of(english: Path) -> Path:
    return english.parent / "ko" / english.name


def stale(english: nbformat.NotebookNode, korean: nbformat.NotebookNode) -> list[str]:
    """The id of each English text cell that has no translation of its present text."""
    translated = {cell.id: cell.metadata.get("translates") for cell in korean.cells}
    texts = [cell for cell in english.cells if cell.cell_type == "markdown"]
    return [cell.id for cell in texts if translated.get(cell.id) != cell.source]


def carried(english: nbformat.NotebookNode, korean: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """The English lesson's cells, with the Korean one's text and outputs."""
    result, before = copy.deepcopy(english), {cell.id: cell for cell in korean.cells}
    for cell in result.cells:
        old = before.get(cell.id)
        if old is None or old.cell_type != cell.cell_type:
            continue
        if cell.cell_type == "code":
            cell.outputs = old.outputs
        elif "translates" in old.metadata:
            cell.source, cell.metadata.translates = old.source, old.metadata.translates
    return result


def take(english: nbformat.NotebookNode, korean: nbformat.NotebookNode, text: str) -> None:
    """Put the translations in `text` into `korean`, which has the cells of `english`."""
    before, *parts = _DIVIDER.split(text)
    sources = {cell.id: cell.source for cell in english.cells if cell.cell_type == "markdown"}
    if before.strip() or not parts:
        raise SystemExit("The file must start with a line such as <!-- cell c0bfcddb -->.")
    if unknown := [name for name in parts[::2] if name not in sources]:
        raise SystemExit(f"The lesson has no text cell with these ids: {', '.join(unknown)}.")
    cells = {cell.id: cell for cell in korean.cells}
    for name, translation in zip(parts[::2], parts[1::2], strict=True):
        cells[name].source, cells[name].metadata.translates = translation.strip(), sources[name]


def _pair(path: Path) -> tuple[nbformat.NotebookNode, nbformat.NotebookNode]:
    english, target = lessons.read(path), korean_of(path)
    korean = lessons.read(target) if target.exists() else nbformat.v4.new_notebook()
    return english, carried(english, korean)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("sync").add_argument("lessons", type=lessons.numbered, nargs="*")
    commands.add_parser("show").add_argument("lessons", type=lessons.numbered, nargs=1)
    taking = commands.add_parser("take")
    taking.add_argument("lessons", type=lessons.numbered, nargs=1)
    taking.add_argument("file", type=Path)
    args = parser.parse_args()
    for path in args.lessons or lessons.LESSONS:
        english, korean = _pair(path)
        if args.command == "show":
            for cell in english.cells:
                if cell.id in stale(english, korean):
                    print(f"<!-- cell {cell.id} -->\n{cell.source}\n")
            continue
        if args.command == "take":
            take(english, korean, args.file.read_text(encoding="utf-8-sig"))
        lessons.write(korean, korean_of(path))
        if args.command == "sync":
            refresh.refresh(korean_of(path))
        print(path.name, "still to translate:", ", ".join(stale(english, korean)) or "nothing")


if __name__ == "__main__":
    main()
