"""`hitl-course handouts`: the lessons as HTML pages that need no network and no kernel."""

from pathlib import Path
from urllib.parse import quote

import nbformat
from markupsafe import Markup
from nbconvert import HTMLExporter

from helpers.cli.lessons import CommandError, course_lessons, writing_to

# nbconvert's own page, without the scripts that it fetches from the internet. The policy keeps
# the page offline whatever the notebook holds.
_TEMPLATE = """
{% extends "lab/index.html.j2" %}
{% block html_head_js %}
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
{% endblock %}
{% block html_head_js_mathjax %}{% endblock %}
{% block html_head_js_mermaidjs %}{% endblock %}
{% block html_head_css %}
<style>
main { max-width: 64rem; margin: auto; }
summary { cursor: pointer; }
.jp-InputArea-editor .highlight pre { white-space: pre-wrap; }
</style>
{% endblock %}
"""


def export(folder: Path | None, out: Path) -> None:
    """Write a page for each notebook in `folder`, or for each of the course's, and an index."""
    paths = course_lessons() if folder is None else sorted(folder.glob("*.ipynb"))
    if not paths:
        raise CommandError(f"there is no notebook in {folder}. Check the name after --dir.")
    notebooks = {path.stem: _read(path) for path in paths}
    notebooks.setdefault("index", _index(notebooks))
    exporter = HTMLExporter(
        raw_template=_TEMPLATE,
        embed_images=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
    )
    with writing_to(out, "--out"):
        for name, notebook in notebooks.items():
            notebook.metadata.title = _title(notebook) or name
            notebook.metadata.pop("widgets", None)  # then the still picture is used
            _link_to_pages(notebook, list(notebooks))
            page, _ = exporter.from_notebook_node(
                notebook, {"metadata": {"name": name, "path": str(paths[0].parent)}}
            )
            (out / f"{name}.html").write_text(page, encoding="utf-8")
    print(f"Handouts written: {len(paths)}. Open {out.absolute() / 'index.html'}")


def _read(path: Path) -> nbformat.NotebookNode:
    try:
        notebook = nbformat.read(path, as_version=4)
        nbformat.validate(notebook)
    except Exception:  # nbformat has no one error for a file that is not a notebook
        raise CommandError(
            f"{path} cannot be read as a notebook. Move it out of the folder and try again."
        ) from None
    return notebook


def _title(notebook: nbformat.NotebookNode) -> str:
    first = notebook.cells[0] if notebook.cells else None
    if first and first.cell_type == "markdown" and first.source.startswith("# "):
        return first.source.splitlines()[0].removeprefix("# ")
    return ""


def _index(notebooks: dict[str, nbformat.NotebookNode]) -> nbformat.NotebookNode:
    links = Markup().join(
        Markup('<p><a href="{}.html">{}</a></p>').format(quote(name), _title(notebook) or name)
        for name, notebook in notebooks.items()
    )
    text = f"# Human-in-the-loop with LangGraph\n\n<nav>{links}</nav>"
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])


def _link_to_pages(notebook: nbformat.NotebookNode, names: list[str]) -> None:
    """Make each link to an exported notebook lead to its page."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for name in map(quote, names):
                cell.source = cell.source.replace(f"]({name}.ipynb", f"]({name}.html")
