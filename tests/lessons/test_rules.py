"""What every lesson has, read from its stored form. docs/contributing.md gives the reasons."""

import ast
import re

import nbformat
import pytest

import helpers
from tools import lessons, refresh

NOTEBOOKS = {path.name: lessons.read(path) for path in lessons.LESSONS}
each_lesson = pytest.mark.parametrize("name", NOTEBOOKS)
FRAME = [
    "**The question:**",
    "**Afterwards you can:**",
    "**Time:**",
    "**Predict.**",
    "## Exercises",
    "## Check your understanding",
    "## Going further",
    "## Key points",
    "## What this lesson verified",
    "## What it did not verify",
]
# The only outputs that nbval does not compare: a lesson, and the start of the cell.
UNCHECKED = {
    ("06-risk-gates.ipynb", 'link = workspace / "notes.log"'),  # Windows may forbid links
    ("11-what-verified-means.ipynb", "import platform"),  # the environment report
}


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def text(name, kind):
    return "\n".join(cell.source for cell in cells(name, kind))


def tags(cell):
    return set(cell.metadata.get("tags", []))


def test_the_lessons_are_numbered_with_no_gap():
    assert [name[:2] for name in NOTEBOOKS] == [f"{n:02}" for n in range(13)]


@each_lesson
def test_it_has_the_frame_in_order(name):
    prose = text(name, "markdown")
    assert prose.startswith(f"# {name[:2]}. ")
    places = [prose.index(part) for part in FRAME]
    assert places == sorted(places)
    assert 2 <= prose.count("<details>") <= 3


@each_lesson
def test_it_has_a_picture_a_panel_and_its_exercises(name):
    code = text(name, "code")
    assert "Paused at" in str([cell.outputs for cell in cells(name, "code")])
    assert "Panel(" in code and "assert " in code
    exercises = sum("exercise" in tags(cell) for cell in cells(name, "code"))
    assert name.startswith("00") or (exercises >= 2 and "Bug hunt" in text(name, "markdown"))


@each_lesson
def test_its_links_lead_to_lessons_and_the_last_to_the_next(name):
    links, names = re.findall(r"\]\(([^)]+)\)", text(name, "markdown")), list(NOTEBOOKS)
    assert set(links) <= set(names)
    assert links[-1] == names[(names.index(name) + 1) % len(names)]


@each_lesson
def test_its_cells_are_short(name):
    lengths = [len(cell.source.splitlines()) for cell in cells(name, "code")]
    assert max(lengths) <= 30


def test_nine_cells_in_ten_have_at_most_20_lines():
    lengths = [len(cell.source.splitlines()) for name in NOTEBOOKS for cell in cells(name, "code")]
    assert sum(length <= 20 for length in lengths) >= 0.9 * len(lengths)


@each_lesson
def test_it_is_stored_clean_from_one_run_with_no_error(name):
    notebook = lessons.read(lessons.ROOT / "notebooks" / name)
    nbformat.validate(notebook)
    refresh.clean(notebook)
    assert notebook == NOTEBOOKS[name]
    code = cells(name, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for output in (output for cell in code for output in cell.outputs):
        assert output.output_type != "error" and output.get("name") != "stderr"
        for form in (output.get("text", ""), *output.get("data", {}).values()):
            shown = re.sub(r"base64,[^\"]+", "", form)
            assert not re.search(r"\\u[a-d][0-9a-f]{3}|eyJ|/tmp/|/home/|Not checked\.", shown)


def test_no_cell_is_skipped_and_only_the_listed_outputs_are_unchecked():
    unchecked = set()
    for name in NOTEBOOKS:
        for cell in cells(name, "code"):
            assert tags(cell) <= {"setup", "exercise", "nbval-ignore-output"}
            assert not re.search(r"#\s*(NBVAL|PYTEST_VALIDATE)", cell.source)
            if "nbval-ignore-output" in tags(cell):
                assert "assert " in cell.source
                unchecked.add((name, cell.source.partition("\n")[0]))
    assert unchecked == UNCHECKED


@each_lesson
def test_a_predictions_answer_is_on_a_later_slide(name):
    notebook = NOTEBOOKS[name].cells
    kinds = [cell.metadata.slideshow.slide_type for cell in notebook]
    assert kinds[0] == "slide"
    assert set(kinds) == {"slide", ""}  # jupyterlab-deck would hide a cell of the type "-"
    for number, cell in enumerate(notebook):
        if "**Predict.**" in cell.source:
            assert kinds[number + 1] == "slide" and notebook[number + 1].cell_type == "code"


def test_lessons_import_only_public_helpers():
    imports = [
        node
        for name in NOTEBOOKS
        for node in ast.walk(ast.parse(text(name, "code")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers")
    ]
    assert {node.module for node in imports} == {"helpers"}
    used = {alias.name for node in imports for alias in node.names}
    assert set(helpers.__all__) - used == {"EffectUnknown", "StoreError"}  # raised by the others
