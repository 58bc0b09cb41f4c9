"""Lesson 22's panel, which draws an MCP server's form and restarts the stopped server."""

import pytest

from tests.browser.lab import button, shows

pytestmark = [pytest.mark.browser, pytest.mark.elective]
LESSON = 22
PANEL, LAST_MESSAGE = "ReviewPanel(cleaner", "cleaner.get_state(panel_config)"


def test_the_form_is_filled_in_and_accepted_after_run_all(lab):
    panel = lab.cell(PANEL)
    shows(panel, "Delete 100 drafts?")
    panel.get_by_label("reason").press_sequentially("오래된 초안")
    button(panel, "accept").click()
    shows(panel, "Finished.")
    shows(lab.rerun(LAST_MESSAGE), "Deleted 100 drafts.")


def test_declining_keeps_the_drafts(lab):
    lab.rerun("panel_config, question = ")
    panel = lab.rerun(PANEL)
    button(panel, "decline").click()
    shows(panel, "Nothing is waiting.")
    shows(lab.rerun(LAST_MESSAGE), "Kept the drafts.")
