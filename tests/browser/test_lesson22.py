"""Lesson 22's panels, which restart the stopped MCP server. One draws the server's form."""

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


@pytest.mark.parametrize(("decision", "is_bought"), [("approve", True), ("reject", False)])
def test_the_teapots_are_bought_only_after_an_approval(lab, decision, is_bought):
    lab.rerun("stock_config, questions = ")
    panel = lab.rerun("ReviewPanel(agent")
    button(panel, decision).click()
    shows(panel, "Nothing is waiting.")
    done = lab.rerun("agent.get_state(stock_config)")
    shows(done, "The result of")
    assert ("Bought 500 teapots" in done.inner_text()) is is_bought
