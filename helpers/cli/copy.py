"""`hitl-course copy`: give the student a copy of each lesson."""

import os
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from helpers import language
from helpers.cli.errors import CommandError
from helpers.cli.files import write_atomically, writing_to
from helpers.cli.folders import course_lessons, edition_in
from helpers.cli.notebook_code import serialized
from helpers.cli.origin import new_copy, outdated_copies, update_notice
from helpers.language import tr


def copy_and_report(folder: Path, with_outputs: bool = False) -> None:
    added = copy_lessons(folder, with_outputs)
    lines = [tr("Your lessons are in {folder}", folder=folder.absolute())]
    if added:
        lines += [tr("Added:"), *(f"  {path.name}" for path in added)]
    if kept := len(course_lessons()) - len(added):
        lines.append(tr("Kept as you left them: {count}.", count=kept))
    print(*lines, *update_notice(folder, outdated_copies(folder)), sep="\n")


def copy_lessons(folder: Path, with_outputs: bool = False) -> list[Path]:
    """Copy each lesson that `folder` lacks, and return the new files. No file is replaced."""
    added = []
    with writing_to(folder, "--dir"):
        _claim_for_language(folder)
        for lesson in course_lessons():
            if not os.path.lexists(path := folder / lesson.name):
                write_atomically(path, serialized(new_copy(lesson, with_outputs)))
                added.append(path)
    return added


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
    if wanted != language.ENGLISH and not language.remembered(folder):
        write_atomically(folder / language.MARKER, f"{wanted}\n".encode())


def trust_lessons() -> None:
    """Sign both forms of each lesson, or JupyterLab strips the styles from stored outputs.

    A signature covers the content, so it is valid only for a copy that nobody has altered.
    """
    with NotebookNotary() as notary:
        for lesson in course_lessons():
            for with_outputs in (True, False):
                content = serialized(new_copy(lesson, with_outputs))
                notary.sign(nbformat.reads(content.decode(), as_version=4))
