"""The lessons and solutions that students already have, frozen as they were released."""

import json

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tools.lessons import ROOT

_FROZEN = json.loads((ROOT / "tests" / "released" / "d72e17f.json").read_text(encoding="utf-8"))
NUMBERS = list(_FROZEN)


def notebook(number: str) -> nbformat.NotebookNode:
    """The lesson's code cells."""
    cells = _FROZEN[number]["cells"]
    return new_notebook(
        cells=[new_code_cell(cell["source"], metadata={"tags": cell["tags"]}) for cell in cells]
    )


def solutions(number: str) -> dict[str, str]:
    return _FROZEN[number]["solutions"]
