"""Which folder a command means, and which edition of the lessons that folder holds."""

import json
from contextlib import suppress
from pathlib import Path

from helpers.language import ENGLISH, remembered

DEFAULTS = {ENGLISH: Path("my-lessons"), "ko": Path("my-lessons-ko")}
LESSON = "[0-9][0-9]-*.ipynb"


def own_folder(asked: str | None) -> Path:
    """The student's folder when `--dir` is left out. `asked` is the language, if one was named."""
    # A student who has moved into their folder means that folder, not a new one inside it.
    here = Path()
    if Path(Path.cwd().name) in DEFAULTS.values() or _is_a_copy(here):
        return here
    if asked:
        return DEFAULTS[asked]
    return next((folder for folder in DEFAULTS.values() if folder.is_dir()), DEFAULTS[ENGLISH])


def edition_in(folder: Path) -> str | None:
    """The language of the lessons in `folder`, or None if it has none yet."""
    if marked := remembered(folder):
        return marked
    # The mark is a hidden file, which is often lost when a folder is mailed or uploaded.
    found = None
    for path in sorted(folder.glob(LESSON)):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            if any("translates" in cell["metadata"] for cell in cells):
                return "ko"
            found = ENGLISH
    return found


def _is_a_copy(folder: Path) -> bool:
    """Whether this is a folder made with `--dir`. A checkout's own `notebooks` is not."""
    checkout = Path(__file__).resolve().parents[2]
    return (
        any(folder.glob("00-start-here.ipynb"))
        and not folder.resolve().is_relative_to(checkout / "notebooks")
        and not any(default.is_dir() for default in DEFAULTS.values())
    )
