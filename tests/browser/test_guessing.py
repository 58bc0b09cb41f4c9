"""Predictions in JupyterLab, by mouse and by keyboard, and across a restart."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.lab import Lab, button, kept_busy, shows
from tests.cli.processes import serving
from tools.refresh import METADATA

pytestmark = pytest.mark.browser

CELLS = [
    """\
from helpers import predict, reveal, surprises
from helpers.exercises.lesson00 import predictions as lesson00
from helpers.checking.predictions import Prediction
lesson00.PREDICTIONS = {
    "00-mails": Prediction("How many mails arrive?", 2),
    "00-runs": Prediction("How often does the node run?", 3),
    "00-pauses": Prediction("Does the run pause?", False),
    "00-ends": Prediction("What happens?", "b", {"a": "It raises KeyError", "b": "끝까지 갑니다"}),
}""",
    'predict("00-mails")',
    'reveal("00-mails", 2)',
    'predict("00-runs")',
    'reveal("00-runs", 3)',
    'predict("00-pauses")',
    'reveal("00-pauses", False)',
    'predict("00-ends")',
    'reveal("00-ends", "b")',
    'surprises("00")',
]


def test_a_guess_is_judged_and_outlives_the_kernel(page, tmp_path):
    folder, options = tmp_path / "내 수업", ["--expose-app-in-browser"]
    with serving(folder, tmp_path, *options, env={"HITL_PROGRESS": ""}) as server:
        notebook = new_notebook(cells=list(map(new_code_cell, CELLS)), metadata=METADATA)
        nbformat.write(notebook, folder / "guess.ipynb")
        lab = Lab(page, server, "guess.ipynb")
        lab.rerun("import")

        lab.rerun('predict("00-mails")')
        with kept_busy(lab, server):  # the click waits, and the box changes behind it
            cell = lab.cell('predict("00-mails")')
            cell.get_by_label("Your guess").press_sequentially("12")
            button(cell, "keep my guess").click()
            cell.get_by_label("Your guess").press_sequentially("34")
        shows(cell, "Your guess is 12.")
        shows(lab.rerun('reveal("00-mails"'), "You said 12. It was 2.")

        cell = lab.rerun('predict("00-runs")')
        cell.get_by_label("Your guess").press_sequentially("3")
        page.keyboard.press("Enter")
        shows(cell, "Your guess is 3.")

        cell = lab.rerun('predict("00-pauses")')
        button(cell, "yes").focus()
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        shows(cell, "Your guess is no.")

        cell = lab.rerun('predict("00-ends")')
        button(cell, "It raises KeyError").dblclick()
        shows(cell, 'Your guess is "It raises KeyError".')

        lab.restart()
        (folder / "free").touch()  # or the cell that kept the kernel busy would wait again
        assert lab.run_all() == []
        shows(lab.cell('predict("00-mails")'), "Your first guess was 12.")
        shows(lab.cell('reveal("00-runs"'), "You were right.")
        shows(lab.cell('surprises("00")'), "4 of the lesson's 4 predictions, and got 2 right")
