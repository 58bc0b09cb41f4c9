"""`hitl-course handouts`: the lessons as HTML pages that need no network and no kernel."""

import os
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import nbformat
from markupsafe import Markup

from helpers.cli.errors import CommandError
from helpers.cli.files import read_valid_notebook, write_atomically, writing_to
from helpers.cli.folders import course_lessons
from helpers.cli.handouts.page import page_of
from helpers.language import tr

# Each page ends with a digest of the rest, which shows whether someone has edited it.
_SEAL = b"\n<!-- hitl-course handouts "


def write_handouts(folder: Path | None, out: Path) -> None:
    """Write a page for each notebook in `folder`, or for each of the course's, and an index."""
    paths = course_lessons() if folder is None else sorted(folder.glob("*.ipynb"))
    if not paths:
        raise CommandError(
            tr("there is no notebook in {folder}. Check the name after --dir.", folder=folder)
        )
    notebooks = {path.stem: read_valid_notebook(path) for path in paths}
    notebooks.setdefault("index", _index(notebooks))
    pages = {name: out / f"{name}.html" for name in notebooks}
    with writing_to(out, "--out"):
        if others := [path.name for path in pages.values() if not _may_replace(path)]:
            raise CommandError(
                tr(
                    "nothing was written, because {out} has files that this command did not write, "
                    "or that were edited since: {files}. "
                    "Move them, or choose another folder with --out.",
                    out=out,
                    files=", ".join(others),
                )
            )
        for name, notebook in notebooks.items():
            notebook.metadata.title = _title(notebook) or name
            _link_to_pages(notebook, list(notebooks))
            write_atomically(pages[name], _sealed(page_of(notebook, paths[0].parent).encode()))
    index = out.absolute() / "index.html"
    print(tr("Handouts written: {count}. Open {index}", count=len(paths), index=index))


def _sealed(page: bytes) -> bytes:
    return page + _SEAL + sha256(page).hexdigest().encode() + b" -->\n"


def _may_replace(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return not os.path.lexists(path)
    content = path.read_bytes()
    return content == _sealed(content.rpartition(_SEAL)[0])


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
    title = tr("Human-in-the-loop with LangGraph")
    text = f"# {title}\n\n<nav>{links}</nav>"
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text)])


def _link_to_pages(notebook: nbformat.NotebookNode, names: list[str]) -> None:
    """Make each link to an exported notebook lead to its page."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            for name in map(quote, names):
                cell.source = cell.source.replace(f"]({name}.ipynb", f"]({name}.html")
