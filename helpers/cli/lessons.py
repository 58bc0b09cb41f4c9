"""Where the course keeps its lessons, and how a student gets copies of them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex


class CommandError(Exception):
    """A fault that the user can mend. The message says how."""


@dataclass
class Copies:
    """What `copy_lessons` did."""

    added: list[Path] = field(default_factory=list)
    kept: list[Path] = field(default_factory=list)
    different: list[Path] = field(default_factory=list)  # of the kept ones


def course_lessons() -> list[Path]:
    """The course's own notebooks: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    for folder in (package / "lessons", package.parent / "notebooks"):
        if lessons := sorted(folder.glob("[0-9][0-9]-*.ipynb")):
            return lessons
    raise CommandError("this installation has no lessons. Install the course again.")


@contextmanager
def writing_to(folder: Path, option: str) -> Iterator[None]:
    """Make a folder, and explain any failure to write in it. `option` names another folder."""
    advice = f"Choose another folder with {option}."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Not `tempfile`, which on Windows keeps trying other names in a folder that is read-only.
        probe = folder / f".{token_hex(8)}"
        probe.touch()
        probe.unlink()
        yield
    except FileExistsError:
        raise CommandError(f"{folder} is a file, not a folder. {advice}") from None
    except OSError as error:
        raise CommandError(f"cannot write in {folder}: {error.strerror}. {advice}") from None


def copy_lessons(folder: Path) -> Copies:
    """Copy each lesson that `folder` lacks. Whatever is there already stays as it is."""
    copies = Copies()
    lessons = course_lessons()
    with writing_to(folder, "--dir"):
        for lesson in lessons:
            copy = folder / lesson.name
            if _create(copy, lesson.read_bytes()):
                copies.added.append(copy)
            else:
                copies.kept.append(copy)
                if _cells(copy) != _cells(lesson):
                    copies.different.append(copy)
    return copies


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
