"""A thread-id prefix that belongs to one lesson folder."""

import re
from pathlib import Path
from secrets import token_hex

from filelock import FileLock

from helpers.language import tr

_SHAPE = re.compile(r"student-[0-9a-f]{8}-")


def student_prefix() -> str:
    """Return this folder's prefix, such as "student-3fa4c21e-". The first call draws it at random.

    It is kept in `.hitl/student`, so it survives a kernel restart. All prefixes have one length,
    so none is the start of another, and students who share a database stay apart.
    """
    path = Path.cwd() / ".hitl" / "student"
    path.parent.mkdir(exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=60):
        if not path.exists():
            draft = path.with_suffix(".new")  # a crash must not leave half a prefix
            draft.write_text(f"student-{token_hex(4)}-", encoding="utf-8")
            draft.replace(path)
        prefix = path.read_text(encoding="utf-8-sig", errors="replace").strip()
    if not _SHAPE.fullmatch(prefix):
        raise ValueError(
            tr(
                "{path} should hold a prefix such as 'student-3fa4c21e-', but it holds {found!r}. "
                "Put the old prefix back, or delete the file to get a new one.",
                path=path,
                found=prefix[:40],
            )
        )
    return prefix
