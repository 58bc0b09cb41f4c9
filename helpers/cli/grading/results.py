"""The table of marks, and saving it so that no earlier file is lost."""

import csv
import io
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from helpers.cli.files import write_atomically
from helpers.cli.grading.marks import Row
from helpers.language import tr
from helpers.views.html import visible

# Where a spreadsheet would start a formula. In some countries Excel splits cells at ";".
_FORMULA = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def table(rows: list[Row]) -> bytes:
    """CSV with a byte order mark, without which Excel misreads Korean."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["student", "exercise", "passed", "message"])
    for row in rows:
        passed = "true" if row.mark.passed else "false"
        writer.writerow([_inert(row.student), row.exercise, passed, _inert(row.mark.message)])
    return text.getvalue().encode("utf-8-sig")


def _inert(text: str) -> str:
    return _FORMULA.sub(r"\1'", visible(re.sub(r"\s*[\t\r\n]\s*", " ", text)))


def save(path: Path, content: bytes, notices: list[str]) -> Path:
    """Write `path`, or another name if it is locked. An earlier file is kept, for its edits."""
    with suppress(OSError):
        if path.read_bytes() == content:
            return path
    if os.path.lexists(path):
        path = _make_way(path, notices)
    write_atomically(path, content)
    return path


def _make_way(path: Path, notices: list[str]) -> Path:
    try:
        kept = path.rename(_unused(path, "old"))
    except OSError:  # Excel has it open
        new = _unused(path, "new")
        notices.append(
            tr("{file} is in use, so the new one is {new}.", file=path.name, new=new.name)
        )
        return new
    notices.append(tr("The earlier {file} is kept as {kept}.", file=path.name, kept=kept.name))
    return path


def _unused(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}-{word}-{number}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))
