"""An instructor's lesson folder, with the module that the manual shows."""

import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.lessons import ROOT

STARTER = 'def needs_approval(amount):\n    return True\n\n\ncheck("30-한도", needs_approval)'


def sample(page, kind="python"):
    text = (ROOT / "docs" / "instructors" / page).read_text(encoding="utf-8")
    return re.search(rf"^```{kind}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)[1]


def make(folder, starter=STARTER, name="30-환불.ipynb"):
    (folder / "exercises").mkdir(parents=True, exist_ok=True)
    module = sample("own-lessons.md").replace("30-limit", "30-한도")
    (folder / "exercises/lesson30.py").write_text(module, encoding="utf-8")
    shown = [new_output("stream", name="stdout", text="a stored output")]
    cells = [
        new_markdown_cell("# Refunds\n\nAfter [lesson 01](01-interrupt-and-resume.ipynb)."),
        new_code_cell("from helpers import check", metadata={"tags": ["setup"]}, outputs=shown),
        new_code_cell(starter, metadata={"tags": ["exercise"]}),
    ]
    widgets = {"application/vnd.jupyter.widget-state+json": {"state": "a stored output"}}
    nbformat.write(new_notebook(cells=cells, metadata={"widgets": widgets}), folder / name)
    return folder
