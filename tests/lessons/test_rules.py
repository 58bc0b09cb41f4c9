"""What nbval, the slides, the handouts and the predictions need of each stored lesson."""

import ast
import re

import nbformat
import pytest

import helpers
from helpers.checking import catalogue
from helpers.checking.catalogue import lesson_of
from tools import lessons, minutes, refresh

NOTEBOOKS = {path.name: lessons.read(path) for path in lessons.LESSONS}
each_lesson = pytest.mark.parametrize("name", NOTEBOOKS)
FIRST_ELECTIVE = "13"
DOCUMENTATION = "https://"
# A traceback shows the lines above the one that failed.
ADVICE = (
    "# The course's helpers. If this import fails, choose the course's kernel, or see README.md."
)
# The only outputs that nbval does not compare: a lesson, and some text of the cell.
UNCHECKED = {
    "06": "symlink",  # Windows may forbid links
    "11": "platform",  # the environment report
    "21": "server.url",  # the chat's port is a free one
}


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def text(name, kind):
    return "\n".join(cell.source for cell in cells(name, kind))


def tags(cell):
    return set(cell.metadata.get("tags", []))


def links(prose):
    outside_code = re.sub(r"```.*?```|`[^`]*`", "", prose, flags=re.DOTALL)
    return re.findall(r"\]\(([^)#]+)[^)]*\)", outside_code)


def calls(name, function):
    """The first argument of each call of `function`, with the number of its cell."""
    return [
        (ast.literal_eval(node.args[0]), number)
        for number, cell in enumerate(NOTEBOOKS[name].cells)
        if cell.cell_type == "code"
        for node in ast.walk(ast.parse(cell.source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", None) == function
    ]


def test_no_two_lessons_share_a_number():
    assert all(re.fullmatch(r"\d\db?(-[a-z0-9]+)+\.ipynb", name) for name in NOTEBOOKS)
    assert len({lesson_of(name) for name in NOTEBOOKS}) == len(NOTEBOOKS)


@each_lesson
def test_its_title_has_its_number(name):
    assert text(name, "markdown").startswith(f"# {lesson_of(name)}")


@each_lesson
def test_its_links_lead_to_lessons(name):
    found, names = links(text(name, "markdown")), list(NOTEBOOKS)
    assert {link for link in found if not link.startswith(DOCUMENTATION)} <= set(names)
    if later := [other for other in names if name < other < FIRST_ELECTIVE]:
        assert later[0] in found, "A lesson links to the next one."
    elif name > FIRST_ELECTIVE:
        earlier = [link for link in links(NOTEBOOKS[name].cells[0].source) if link < name]
        assert earlier, "An elective's first cell links to the lessons that it needs."


@each_lesson
def test_it_states_its_minutes_as_they_are_counted(name):
    counted = minutes.counted(NOTEBOOKS[name])
    assert abs(minutes.stated(NOTEBOOKS[name]) - counted) < 5, f"Its main path takes {counted:.0f}."


@each_lesson
def test_its_first_cell_says_what_to_do_if_the_course_cannot_be_imported(name):
    assert cells(name, "code")[0].source.startswith(f"{ADVICE}\nfrom helpers import ")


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
    unchecked = []
    for name in NOTEBOOKS:
        for cell in cells(name, "code"):
            assert tags(cell) <= {"setup", "exercise", "nbval-ignore-output"}
            assert not re.search(r"#\s*(NBVAL|PYTEST_VALIDATE)", cell.source)
            if "nbval-ignore-output" in tags(cell):
                assert "assert " in cell.source
                unchecked.append(lesson_of(name))
                assert lesson_of(name) in UNCHECKED and UNCHECKED[lesson_of(name)] in cell.source, (
                    cell.source
                )
    assert unchecked == sorted(UNCHECKED)


@each_lesson
def test_every_cell_is_on_a_slide(name):
    kinds = [cell.metadata.slideshow.slide_type for cell in NOTEBOOKS[name].cells]
    assert kinds[0] == "slide"
    assert set(kinds) == {"slide", ""}  # jupyterlab-deck would hide a cell of the type "-"


@each_lesson
def test_it_asks_and_reveals_each_of_its_predictions_and_ends_with_the_surprises(name):
    listed = list(catalogue.predictions(lesson_of(name)))
    assert all(lesson_of(found) == lesson_of(name) for found in listed)
    assert [found for found, _ in calls(name, "predict")] == listed
    assert [found for found, _ in calls(name, "reveal")] == listed
    [(lesson, place)] = calls(name, "surprises")
    assert lesson == lesson_of(name) and place > calls(name, "reveal")[-1][1]


@each_lesson
def test_a_predictions_answer_is_on_the_next_slide_and_its_explanation_is_folded(name):
    notebook, revealed = NOTEBOOKS[name].cells, dict(calls(name, "reveal"))
    for found, place in calls(name, "predict"):
        guess, experiment = notebook[place : place + 2]
        assert guess.source.strip() == f'predict("{found}")'
        assert revealed[found] == place + 1, found
        slides = [cell.metadata.slideshow.slide_type for cell in (guess, experiment)]
        assert slides == ["", "slide"], f"{found}: the answer must be on the next slide."
        why = next(cell for cell in notebook[place + 2 :] if cell.cell_type == "markdown")
        assert why.source.startswith("<details><summary>"), found


@each_lesson
def test_each_fold_is_closed_and_has_the_gaps_that_markdown_needs(name):
    for cell in cells(name, "markdown"):
        folds = re.findall(r"(?s)<details><summary>.+?</summary>\n\n.+?\n\n</details>", cell.source)
        assert len(folds) == cell.source.count("<details"), cell.source


def test_lessons_import_only_public_helpers():
    imports = [
        node
        for name in NOTEBOOKS
        for node in ast.walk(ast.parse(text(name, "code")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith("helpers")
    ]
    assert {node.module for node in imports} == {"helpers"}
    used = {alias.name for node in imports for alias in node.names}
    assert used <= set(helpers.__all__)
