"""One notebook as a page to read on a phone or on paper, with its answers folded."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from jinja2 import pass_context
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer

from helpers import language
from helpers.language import tr


class _Exporter(HTMLExporter):
    @pass_context
    def markdown2html(self, context: Any, source: str) -> str:
        """Embed pictures last. nbconvert's own way closes each `<details>` at its first gap."""
        html = super().markdown2html(context, source)
        folder = context["resources"]["metadata"]["path"]
        return IPythonRenderer(escape=False, embed_images=True, path=folder).block_html(html)


@cache
def _exporter(language_code: str) -> HTMLExporter:
    return _Exporter(
        raw_template=Path(__file__).with_name("page.html.j2").read_text(encoding="utf-8"),
        language_code=language_code,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )


def page_of(notebook: nbformat.NotebookNode, folder: Path) -> str:
    """The page for `notebook`, which this changes. Its pictures are looked for in `folder`."""
    notebook.metadata.pop("widgets", None)  # then the still picture is used
    _mark_answers(notebook)
    resources = {
        "metadata": {"name": notebook.metadata.title, "path": str(folder)},
        "unfold": tr("Show every answer, here and in print"),
        "answer": tr("What happened? Open this after you guess."),
    }
    return _exporter(language.current()).from_notebook_node(notebook, resources)[0]


def _mark_answers(notebook: nbformat.NotebookNode) -> None:
    """An answer is each output after a `predict`, up to the prose that follows its `reveal`."""
    asked = revealed = False
    for cell in notebook.cells:
        if cell.cell_type != "code":
            asked, revealed = asked and not revealed, False
        elif re.match(r"predict\(", cell.source):
            asked, revealed = True, False
        else:
            revealed = revealed or bool(re.search(r"^\s*reveal\(", cell.source, re.MULTILINE))
            cell.metadata.is_answer = asked or revealed
    notebook.metadata.has_folds = any(
        cell.metadata.get("is_answer") or "<details" in cell.source for cell in notebook.cells
    )
