"""Each exercise, as it stands in its lesson: the starter, the solution and other answers."""

import re
import runpy
from pathlib import Path

import pytest

from helpers.checking import catalogue
from tools import lessons, mutants
from tools.exercise_cells import ExerciseCells, solution_of

pytestmark = pytest.mark.usefixtures("scratch_folder")

CELLS = {path.name[:2]: ExerciseCells(lessons.read(path)) for path in lessons.LESSONS}
NAMES = [name for cells in CELLS.values() for name in cells.starters]


def attempt(name, code=None):
    return CELLS[name[:2]].attempt(name, code)


def changed(name, old, new):
    assert old in solution_of(name)
    return attempt(name, solution_of(name).replace(old, new))


def answers(number, kind):
    return runpy.run_path(Path(__file__).parent / "wrong" / f"lesson{number}.py").get(kind, {})


@pytest.mark.parametrize("number", CELLS)
def test_a_lesson_its_module_and_its_lists_have_the_same_exercises(number):
    listed = catalogue.exercises(number)
    current = {name for name, exercise in listed.items() if not exercise.retired}
    assert set(CELLS[number].starters) == current
    assert set(mutants.listed(number)) <= current
    assert {*answers(number, "WRONG"), *answers(number, "OTHER_STYLES")} <= set(listed)


@pytest.mark.parametrize("name", NAMES)
def test_the_starter_fails_with_a_report_of_behaviour(name):
    verdict = attempt(name)
    assert verdict.text.startswith("Not yet."), verdict
    assert "NameError" not in verdict.text


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes(name):
    verdict = attempt(name, solution_of(name))
    assert verdict.passed, verdict
    assert len(catalogue.find_exercise(name).hints) >= 2


@pytest.mark.parametrize("name", NAMES)
def test_a_correct_answer_in_another_style_passes(name):
    styles = answers(name[:2], "OTHER_STYLES").get(name)
    assert styles, f"List one in OTHER_STYLES of tests/exercises/wrong/lesson{name[:2]}.py."
    for old, new in styles:
        verdict = changed(name, old, new)
        assert verdict.passed, (new, verdict)


@pytest.mark.parametrize("name", NAMES)
def test_each_wrong_answer_fails_with_a_message_of_its_own(name):
    wrong, told = answers(name[:2], "WRONG")[name], {}
    assert len(wrong) >= 2
    for old, new, message in wrong:
        verdict = changed(name, old, new)
        assert not verdict.passed, new
        assert message in verdict.text
        words = re.sub(r"\b[0-9a-f]{8,}\b", "ID", verdict.text)
        assert words not in told, f"{told[words]!r} and {new!r} are both told: {words}"
        told[words] = new


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_each_mutant_fails_or_is_listed_with_its_reason(name):
    score = mutants.score(CELLS[name[:2]], name)
    assert score.tried and not score.unexplained and not score.stale, mutants.report(name, score)
