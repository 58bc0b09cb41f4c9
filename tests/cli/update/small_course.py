"""A course of one lesson in two versions, and a student's copy of it."""

import json
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.cli import main
from tests.cli.grading.classes import DOUBLE, LESSON, STARTERS
from tools.submissions import save

FOLDER = Path("my-lessons")
COPY = FOLDER / LESSON
FIRST = {
    "setup": "from helpers import check",
    "teaching": "FACTOR = 2",
    "double-text": "Double it.",
    "double": STARTERS[0],
    "triple-text": "Triple it.",
    "triple": STARTERS[1],
    "end-text": "The end.",
}
# The next release rewrites the text, drops FACTOR and changes the starter of 40-triple.
SECOND = FIRST | {
    "teaching": "TWO = 2",
    "double-text": "Return twice the number.",
    "triple": STARTERS[1].replace("return n", "return 0"),
}


def publish(cells, name=LESSON):
    notebook = new_notebook()
    for key, source in cells.items():
        if key.endswith("-text"):
            notebook.cells.append(new_markdown_cell(source, id=key))
        else:
            tags = ["exercise"] if "check(" in source else ["setup"] * (key == "setup")
            outputs = [new_output("stream", text="stored")]
            cell = new_code_cell(source, id=key, metadata={"tags": tags}, outputs=outputs)
            notebook.cells.append(cell)
    return save(notebook, Path("notebooks", name))


@contextmanager
def editing(path=COPY):
    notebook = json.loads(path.read_bytes())
    yield notebook
    save(notebook, path)


def write(key, *sources, path=COPY):
    """Replace a cell's source. Further sources go in new cells below it, as after a split."""
    with editing(path) as notebook:
        cells = notebook["cells"]
        place = [cell["id"] for cell in cells].index(key)
        cells[place]["source"] = sources[0]
        cells[place + 1 : place + 1] = map(new_code_cell, sources[1:])


def answer_and_publish():
    write("double", DOUBLE)
    publish(SECOND)


def sources(path=COPY):
    notebook = json.loads(path.read_bytes())
    assert nbformat.validator.isvalid(notebook)
    assert len({cell["id"] for cell in notebook["cells"]}) == len(notebook["cells"])
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def lesson_with(lesson=SECOND, **answers):
    return [source for key in lesson for source in answers.get(key, [lesson[key]])]


def update(capsys, status=0):
    capsys.readouterr()
    assert main(["update"]) == status
    return capsys.readouterr().out


def backups():
    return [path.read_bytes() for path in sorted(FOLDER.glob("before-update/*/*.ipynb"))]
