"""Where the course keeps its lessons, and how a student gets copies of them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex

from helpers import language
from helpers.cli.folders import LESSON, edition_in
from helpers.language import tr


class CommandError(Exception):
    """A fault that the user can mend. The message says how."""


@dataclass
class Copies:
    """What `copy_lessons` did."""

    added: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    different: list[Path] = field(default_factory=list)  # of the kept ones


def course_lessons() -> list[Path]:
    """The course's own notebooks, in the current language.

    They are inside the package in a wheel, and beside it in a checkout.
    """
    package = Path(__file__).resolve().parents[1]
    edition = "" if language.current() == language.ENGLISH else language.current()
    for folder in (package / "lessons", package.parent / "notebooks"):
        if lessons := sorted((folder / edition).glob(LESSON)):
            return lessons
    raise CommandError(tr("this installation has no lessons. Install the course again."))


@contextmanager
def writing_to(folder: Path, option: str) -> Iterator[None]:
    """Make a folder, and explain any failure to write in it. `option` names another folder."""
    advice = tr("Choose another folder with {option}.", option=option)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which on Windows keeps trying other names in a folder that is read-only.
        probe = folder / f".{token_hex(8)}"
        probe.touch()
        probe.unlink()
        yield
    except FileExistsError:
        problem = tr("{folder} is a file, not a folder.", folder=folder)
        raise CommandError(f"{problem} {advice}") from None
    except OSError as error:
        problem = tr("cannot write in {folder}: {cause}.", folder=folder, cause=error.strerror)
        raise CommandError(f"{problem} {advice}") from None


def copy_lessons(folder: Path, with_outputs: bool = False) -> Copies:
    """Copy each lesson that `folder` lacks. Whatever is there already stays as it is."""
    copies = Copies()
    lessons = course_lessons()
    with writing_to(folder, "--dir"):
        _claim_for_language(folder)
        for lesson in lessons:
            copy = folder / lesson.name
            if _create(copy, lesson.read_bytes() if with_outputs else _not_yet_run(lesson)):
                copies.added.append(copy)
            else:
                copies.kept.append(copy)
                if _cells(copy) != _cells(lesson):
                    copies.different.append(copy)
    return copies


def _claim_for_language(folder: Path) -> None:
    """Both editions have the same file names, so a folder can hold only one."""
    wanted, held = language.current(), edition_in(folder)
    has_ours = any((folder / lesson.name).exists() for lesson in course_lessons())
    if held not in (None, wanted) and (has_ours or language.remembered(folder)):
        raise CommandError(
            tr(
                "{folder} holds the lessons in another language, and they stay as they are. "
                "To open those, add --lang {held}. For new ones, name another folder with --dir.",
                folder=folder.absolute(),
                held=held,
            )
        )
    if wanted != language.ENGLISH:
        (folder / language.MARKER).write_text(f"{wanted}\n", encoding="utf-8")


def trust(lessons: list[Path]) -> None:
    """Sign both forms of each lesson, or JupyterLab strips the styles from stored outputs.

    A signature is of the content, so it covers each true copy and no file that someone altered.
    """
    import nbformat
    from nbformat.sign import NotebookNotary

    with NotebookNotary() as notary:
        for path in lessons:
            for content in (path.read_bytes(), _not_yet_run(path)):
                notary.sign(nbformat.reads(content.decode(), as_version=4))


def describe(folder: Path, copies: Copies) -> str:
    lines = [tr("Your lessons are in {folder}", folder=folder)]
    if copies.added:
        lines += [tr("Added:"), *(f"  {path.name}" for path in copies.added)]
    if copies.kept:
        lines.append(tr("Kept as you left them: {count}.", count=len(copies.kept)))
    if copies.different:
        lines.append(tr("These differ from the course's, by your edits or by an update:"))
        lines += [f"  {path.name}" for path in copies.different]
    lines.append(
        tr("For a fresh copy of a lesson, rename or delete yours and run this command again.")
    )
    return "\n".join(lines)


def _not_yet_run(lesson: Path) -> bytes:
    """The lesson with no outputs, which would give away each prediction."""
    notebook = json.loads(lesson.read_bytes())
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n"


def _create(path: Path, content: bytes) -> bool:
    if path.is_dir():  # Windows would answer "permission denied"
        return False
    try:
        file = path.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(content)
    except BaseException:
        path.unlink()  # the next run would keep half a lesson as the student's work
        raise
    return True


def _cells(path: Path) -> list[str] | None:
    """The text of a notebook's cells, which running it does not change. None if unreadable."""
    try:
        sources = ("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
        return [source for source in sources if source.strip()]
    except (OSError, ValueError, KeyError, TypeError):
        return None
