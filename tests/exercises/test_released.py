"""A student's copy of a released lesson calls today's judges."""

import pytest

from helpers.checking import catalogue
from tools import released
from tools.exercise_cells import ExerciseCells, solution_of

pytestmark = pytest.mark.usefixtures("scratch_folder")

# Released solutions that broke their own specification, and so must now fail.
WERE_WRONG = {}


@pytest.mark.parametrize("number", released.NUMBERS)
def test_each_released_solution_still_passes_in_its_released_lesson(number):
    cells, solutions = ExerciseCells(released.notebook(number)), released.solutions(number)
    assert solutions and set(cells.starters) == set(solutions)
    for name, code in solutions.items():
        verdict = cells.attempt(name, code)
        assert verdict.passed == (name not in WERE_WRONG), (name, verdict)
        if catalogue.find_exercise(name).retired:  # no other lesson is left to try this one in
            assert cells.attempt(name, solution_of(name)).passed, name
