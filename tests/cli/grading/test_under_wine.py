"""Grading in Windows Python, which has no process groups to kill and no alarm signal."""

import os
from pathlib import Path

import pytest

from tests.cli.grading.classes import DOUBLE, TRIPLE, hand_in, own_lesson, rows
from tests.cli.processes import run
from tools.submissions import save, solved

pytestmark = pytest.mark.wine

MAIN = "import sys, helpers.cli; sys.exit(helpers.cli.main())"


def test_a_loop_a_crash_and_a_hog_each_cost_one_exercise():
    own_lesson(Path("내 레슨"))
    save(solved("00"), Path("class", "김민지", "과제 (1).ipynb"))
    hand_in("loops", f"while True: print('한글')\n{DOUBLE}", TRIPLE)
    hand_in("crashes", "import os", DOUBLE.replace("2 * n", "os._exit(7)"), TRIPLE)
    hand_in("hog", f"import time; hoard = b'x' * 2**30; time.sleep(99)\n{DOUBLE}", TRIPLE)

    python = ("wine", os.environ["HITL_TEST_WINE_PYTHON"], "-c", MAIN)
    run("grade", "class", "--dir=내 레슨", "--seconds=30", "--megabytes=800", command=python)

    table = {(row["student"], row["exercise"]): row for row in rows()}
    assert {key for key, row in table.items() if row["passed"] == "true"} == {
        ("김민지", "00-plan-drinks"),
        ("김민지", "00-add-a-step"),
        *((student, "40-triple") for student in ("loops", "crashes", "hog")),
    }
    for student, reason in {"loops": "30 seconds", "crashes": "status 7", "hog": "800 MB"}.items():
        assert reason in table[student, "40-double"]["message"]
