"""Each exercise, as it stands in its lesson: the starter, the solution and some wrong answers."""

import ast
import contextlib
import re
import runpy
import sys
from importlib import import_module
from pathlib import Path
from textwrap import dedent
from types import ModuleType

import pytest

from tools import lessons


def tagged(notebook, tag):
    return [cell.source for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


NOTEBOOKS = {path.name[:2]: lessons.read(path) for path in lessons.LESSONS}
STARTERS = {
    re.search(r'\bcheck\(\s*"([^"]+)"', source)[1]: source
    for notebook in NOTEBOOKS.values()
    for source in tagged(notebook, "exercise")
}


def exercises(number):
    return import_module(f"helpers.exercises.lesson{number}").EXERCISES


def solution_of(name):
    return dedent(exercises(name[:2])[name].solution)


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    """Run an exercise's cell after the lesson's setup cells, with `code` for the starter."""
    spaces = {}

    def run(name, code=None):
        if (number := name[:2]) not in spaces:
            # Type hints are looked up through sys.modules, as they are in a kernel.
            module = sys.modules[f"lesson_{number}"] = ModuleType(f"lesson_{number}")
            for source in tagged(NOTEBOOKS[number], "setup"):
                exec(source, vars(module))
            spaces[number] = vars(module), dict(vars(module))
        space, after_setup = spaces[number]
        space.clear()
        space.update(after_setup)
        *starter, last = ast.parse(STARTERS[name]).body
        exec("\n".join(map(ast.unparse, starter)) if code is None else code, space)
        return eval(ast.unparse(last), space)

    with contextlib.chdir(tmp_path_factory.mktemp("exercises")):
        yield run


@pytest.mark.parametrize("number", NOTEBOOKS)
def test_a_lesson_and_its_module_have_the_same_exercises(number):
    assert {name for name in STARTERS if name.startswith(number)} == set(exercises(number))


@pytest.mark.parametrize("name", STARTERS)
def test_the_starter_fails_with_a_report_of_behaviour(attempt, name):
    verdict = attempt(name)
    assert verdict.text.startswith("Not yet."), verdict
    assert "NameError" not in verdict.text


@pytest.mark.parametrize("name", STARTERS)
def test_the_solution_passes(attempt, name):
    verdict = attempt(name, solution_of(name))
    assert verdict.passed, verdict
    assert len(exercises(name[:2])[name].hints) >= 2


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("11-small-refund-test", "payments == [small]", 'payments[0]["dollars"] == 5'),
        ("10-answer-a-batch", '{"type": "reject"}', '{"type": "reject", "message": "너무 큽니다"}'),
        ("12-refund-agent", "key=f", "f"),
    ],
)
def test_a_correct_answer_in_another_style_passes(attempt, name, old, new):
    assert old in solution_of(name)
    assert attempt(name, solution_of(name).replace(old, new)).passed


@pytest.mark.parametrize("name", STARTERS)
def test_wrong_answers_fail_with_a_message_that_helps(attempt, name):
    answers = runpy.run_path(Path(__file__).parent / "wrong" / f"lesson{name[:2]}.py")["WRONG"]
    assert len(answers[name]) >= 2
    for old, new, message in answers[name]:
        assert old in solution_of(name)
        verdict = attempt(name, solution_of(name).replace(old, new))
        assert not verdict.passed, new
        assert message in verdict.text
