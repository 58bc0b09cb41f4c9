"""Reading and writing the user's files."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

import nbformat

from helpers.cli.errors import CommandError
from helpers.language import tr


def read_valid_notebook(path: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        nbformat.validate(notebook)
    except Exception:  # nbformat has no one error for a file that is not a notebook
        raise CommandError(
            tr(
                "{path} cannot be read as a notebook. Move it out of the folder and try again.",
                path=path,
            )
        ) from None
    return notebook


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


def write_atomically(path: Path, content: bytes, permissions_of: Path | None = None) -> None:
    """Write all of `content` or nothing, even if the process is killed or the disk is full."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{token_hex(8)}")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if permissions_of:
            with suppress(OSError):  # a USB stick or a network drive may have no permissions
                shutil.copymode(permissions_of, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
