"""The capstone of the released lesson, whose answers are {"action": ...}, is judged as closely."""

import pytest

from tools import released
from tools.exercise_cells import ExerciseCells, solution_of

pytestmark = pytest.mark.usefixtures("scratch_folder")

NAME = "12-refund-agent"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("['order']}\"", "['order']}\" if state['dollars'] > 20 else None", "had no key"),
        ('state["decision"] == "revise"', 'state["decision"] != "approve"', "should end"),
        (
            '"pay" if state["dollars"] <= 20',
            '[] if state["dollars"] == 20 else "pay" if state["dollars"] < 20',
            "paid 0 times",
        ),
    ],
)
def test_a_fault_on_a_side_branch_fails(old, new, message):
    assert old in solution_of(NAME)
    cells = ExerciseCells(released.notebook("12"))
    verdict = cells.attempt(NAME, solution_of(NAME).replace(old, new))
    assert not verdict.passed and message in verdict.text
