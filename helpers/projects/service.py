"""Lesson 18's service, as a folder of the student's own."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.language import tr
from helpers.projects.files import GUARD, source_files
from helpers.views.html import View, note

SERVICE = Path(__file__).resolve().parents[1] / "service_files"
_PROGRAM = Path("refund_service", "__main__.py")
_MOST_NAMED = 5


def export_service(folder: str | os.PathLike[str] = "refund-service") -> View:
    """Write the service and a copy of the guard to a new folder. Never change an existing one.

    Raise FileExistsError if something other than this service has that name.
    """
    target, files = Path(folder).expanduser(), _files()
    if (target / _PROGRAM).is_file():
        return note("info", tr("Nothing was copied."), _differences(target, files))
    if os.path.lexists(target):
        raise FileExistsError(
            tr(
                "{folder} is already there, and is not this service. An earlier version of the "
                "lesson may have written it. Nothing was changed. Rename it, and run this again.",
                folder=folder,
            )
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:  # an interrupt leaves no half copy
        draft = Path(scratch, "service")
        for name, content in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(content)
        draft.rename(target)
    return note("good", tr("Copied."), tr("The files are in {folder}.", folder=folder))


def _files() -> dict[Path, bytes]:
    sources = {name: SERVICE / name for name in (*source_files(SERVICE), Path(".gitignore"))}
    sources |= {"hitl_guard" / name: GUARD / name for name in source_files(GUARD)}
    return {name: path.read_bytes() for name, path in sources.items()}


def _differences(target: Path, files: dict[Path, bytes]) -> str:
    changed = [
        name.as_posix()
        for name, content in files.items()
        if not (target / name).is_file() or (target / name).read_bytes() != content
    ]
    if not changed:
        return tr("{folder} is already there, with the course's files.", folder=target)
    return tr(
        "{folder} is already there, and was left as it is. These files differ from the course's: "
        "{files}. For a new copy, rename the folder and run this again.",
        folder=target,
        files=", ".join(changed[:_MOST_NAMED] + ["…"] * (len(changed) > _MOST_NAMED)),
    )
