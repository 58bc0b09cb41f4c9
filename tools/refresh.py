"""Run lessons and store their outputs: `python -m tools.refresh [NOTEBOOK ...]`.

A lesson whose outputs differ only in ids and times is left as it is.
"""

import copy
import json
import re
import sys
import tempfile
from pathlib import Path

import nbformat
from nbval.plugin import get_sanitize_patterns

from helpers.language import remembered
from tools import lessons

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def clean(notebook: nbformat.NotebookNode) -> None:
    """Drop what belongs to one run. A stored widget would open as "model not found"."""
    notebook.metadata = nbformat.from_dict(METADATA)
    for cell in notebook.cells:
        for key in set(cell.metadata) - {"tags", "slideshow", "translates"}:
            del cell.metadata[key]
        # A new cell has no slide type. With this one, it continues the slide before it.
        cell.metadata.setdefault("slideshow", {"slide_type": ""})
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET_VIEW, None)


def fingerprint(notebook: nbformat.NotebookNode) -> str:
    """The notebook without what varies from run to run."""
    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if "nbval-ignore-output" in cell.metadata.get("tags", []):
            cell.outputs = len(cell.outputs)
    text = json.dumps(notebook, sort_keys=True, ensure_ascii=False).replace("\\n", "\n")
    patterns = (lessons.ROOT / "tools" / "sanitize.cfg").read_text(encoding="utf-8")
    for pattern, replacement in get_sanitize_patterns(patterns):
        text = re.sub(pattern, replacement, text)
    return text


def refresh(path: Path) -> bool:
    """Run one lesson in an empty folder, and say whether the file had to change."""
    stored, fresh = lessons.read(path), lessons.read(path)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        settings = lessons.environment(HITL_LANG=remembered(path.parent) or "")
        lessons.client(fresh, folder).execute(env=settings)
    clean(fresh)
    if fingerprint(fresh) == fingerprint(stored):
        return False
    lessons.write(fresh, path)
    return True


if __name__ == "__main__":
    for lesson in [Path(name) for name in sys.argv[1:]] or lessons.LESSONS:
        print(lesson.name, "updated" if refresh(lesson) else "unchanged", flush=True)
