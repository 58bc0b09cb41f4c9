"""A copy's origin survives JupyterLab, also when the notebook is open during an update."""

import pytest

from helpers.cli import notebook_code, origin
from helpers.cli.copy import copy_lessons
from tests.browser.lab import NOTEBOOK, Lab, chromium, offline_page
from tests.cli.processes import run, serving, wait_for

pytestmark = pytest.mark.browser


def test_a_copy_that_is_updated_while_open_is_current_after_a_reload_and_a_save(tmp_path):
    folder = tmp_path / "lessons"
    copy = copy_lessons(folder)[0]
    notebook = notebook_code.load(copy)
    expected = notebook["metadata"].pop(origin.KEY)
    copy.write_bytes(notebook_code.serialized(notebook))
    with (
        serving(folder, tmp_path / "home", "--expose-app-in-browser") as server,
        chromium() as browser,
        offline_page(browser) as page,
    ):
        assert "hitl-course update" in server.output()
        lab = Lab(page, server, copy.name)
        run("update", "--dir", folder)
        page.evaluate(f"{NOTEBOOK}.context.revert()")
        page.evaluate(f"{NOTEBOOK}.content.model.cells.get(0).sharedModel.setSource('My notes')")
        lab.command("docmanager:save")
        wait_for(lambda: b"My notes" in copy.read_bytes(), "the save")
    assert notebook_code.load(copy)["metadata"][origin.KEY] == expected
    assert origin.outdated_copies(folder) == []
