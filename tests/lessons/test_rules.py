"""What every lesson has, read from its stored form."""

import ast
import re
from statistics import median

import nbformat
import pytest

import helpers
from helpers.checking import catalogue
from tools import lessons, refresh

NOTEBOOKS = {path.name: lessons.read(path) for path in lessons.LESSONS}
each_lesson = pytest.mark.parametrize("name", NOTEBOOKS)
CAPSTONE = "12"  # ends the main course; each lesson after it is an elective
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
GUARD = """\
try:
    from helpers import predict, reveal
except Exception as error:
    raise ImportError(
        "This kernel lacks the course: choose its kernel, or install it as its README.md says"
        " (not from PyPI). Or another helpers.py hides it: remove that, and restart the kernel."
    ) from error
"""
# The only outputs that nbval does not compare: a lesson, and some text of the cell.
UNCHECKED = {
    "06": "symlink",  # Windows may forbid links
    "11": "platform",  # the environment report
    "20": "server killed",  # the timings of each checkpointer
}


def cells(name, kind):
    return [cell for cell in NOTEBOOKS[name].cells if cell.cell_type == kind]


def text(name, kind):
    return "\n".join(cell.source for cell in cells(name, kind))


def tags(cell):
    return set(cell.metadata.get("tags", []))


def place_of(name, heading):
    """The number of the cell that has this line."""
    lines = [cell.source.splitlines() for cell in NOTEBOOKS[name].cells]
    return next(number for number, cell in enumerate(lines) if heading in cell)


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
    assert all(re.fullmatch(r"\d\d(-[a-z0-9]+)+\.ipynb", name) for name in NOTEBOOKS)
    assert len({name[:2] for name in NOTEBOOKS}) == len(NOTEBOOKS)


@each_lesson
def test_it_has_the_frame_in_order(name):
    prose = text(name, "markdown")
    assert prose.startswith(f"# {name[:2]}. ")
    places = [prose.index(part) for part in FRAME]
    assert places == sorted(places)
    questions = prose[prose.index("## Check your understanding") : prose.index("## Going further")]
    assert questions.count("<details>") >= 2


@each_lesson
def test_it_is_short(name):
    assert place_of(name, "## Check your understanding") <= 45
    assert len(NOTEBOOKS[name].cells) <= 66


@each_lesson
def test_nothing_that_an_exercise_needs_comes_after_the_exercises(name):
    later = NOTEBOOKS[name].cells[place_of(name, "## Check your understanding") :]
    assert [cell.source for cell in later if tags(cell) & {"setup", "exercise"}] == []


@each_lesson
def test_it_has_a_picture_a_panel_and_asserts(name):
    code = text(name, "code")
    assert "draw_graph(" in code and "Panel(" in code and "assert " in code


@pytest.mark.parametrize("name", [name for name in NOTEBOOKS if not name.startswith("00")])
def test_it_has_a_bug_hunt_and_a_build_that_can_be_answered_live(name):
    exercises = NOTEBOOKS[name].cells[: place_of(name, "## Check your understanding")]
    assert sum("exercise" in tags(cell) for cell in exercises) >= 2

    def under(word):
        heading = re.compile(rf"^###+ .*{word}", re.MULTILINE)
        start = place_of(name, "## Exercises")
        found = [
            n for n, cell in enumerate(exercises) if n >= start and heading.search(cell.source)
        ]
        assert found, f"No exercise's heading has {word!r}."
        return exercises[found[0] :]

    assert any("exercise" in tags(cell) for cell in under("Bug hunt"))
    assert any(cell.cell_type == "code" and "Panel(" in cell.source for cell in under("Build"))


@each_lesson
def test_its_links_lead_to_lessons(name):
    found, names = links(text(name, "markdown")), list(NOTEBOOKS)
    assert set(found) <= set(names)
    if name[:2] < CAPSTONE:
        assert found[-1] == names[names.index(name) + 1]
    elif name[:2] > CAPSTONE:
        opening = NOTEBOOKS[name].cells[0].source
        needed = links(opening.partition("**You need:**")[2].partition("\n\n")[0])
        assert needed and max(needed) < name, "An elective links to the lessons that it needs."


@each_lesson
def test_its_cells_are_short_and_its_prose_outweighs_its_code(name):
    for cell in cells(name, "code"):
        assert len(cell.source.splitlines()) <= (30 if "exercise" in tags(cell) else 25), (
            cell.source
        )
    assert len(text(name, "markdown")) > len(text(name, "code").replace(GUARD, ""))


@each_lesson
def test_its_code_starts_with_the_guard_for_a_missing_course(name):
    assert re.sub(r"\A#.*\n", "", cells(name, "code")[0].source).startswith(GUARD)


def test_most_cells_have_a_few_lines():
    code = [cell for name in NOTEBOOKS for cell in cells(name, "code")]
    lengths = [len(cell.source.splitlines()) for cell in code if "exercise" not in tags(cell)]
    assert median(lengths) <= 6
    assert sum(length < 15 for length in lengths) >= 0.9 * len(lengths)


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
                unchecked.append(name[:2])
                assert name[:2] in UNCHECKED and UNCHECKED[name[:2]] in cell.source, cell.source
    assert unchecked == sorted(UNCHECKED)


@each_lesson
def test_every_cell_is_on_a_slide(name):
    kinds = [cell.metadata.slideshow.slide_type for cell in NOTEBOOKS[name].cells]
    assert kinds[0] == "slide"
    assert set(kinds) == {"slide", ""}  # jupyterlab-deck would hide a cell of the type "-"


@each_lesson
def test_it_asks_and_reveals_each_of_its_predictions_and_ends_with_the_surprises(name):
    listed = list(catalogue.predictions(name[:2]))
    assert 3 <= len(listed) <= 5 and all(found.startswith(name[:3]) for found in listed)
    assert [found for found, _ in calls(name, "predict")] == listed
    assert [found for found, _ in calls(name, "reveal")] == listed
    assert text(name, "markdown").count("**Predict.**") == len(listed)
    [(lesson, place)] = calls(name, "surprises")
    assert lesson == name[:2] and place > calls(name, "reveal")[-1][1]
    assert abs(place - place_of(name, "## Key points")) <= 2


@each_lesson
def test_a_prediction_goes_question_guess_experiment_and_folded_explanation(name):
    notebook, revealed = NOTEBOOKS[name].cells, dict(calls(name, "reveal"))
    for found, place in calls(name, "predict"):
        question, guess, experiment = notebook[place - 1 : place + 2]
        assert question.cell_type == "markdown" and "**Predict.**" in question.source, found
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
