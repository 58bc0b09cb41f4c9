"""Lesson 02's panel refuses an offer that the model has written anew."""

import pytest

from tests.browser.lab import button, question, shows

pytestmark = pytest.mark.browser
LESSON = 2


def test_each_approval_of_a_changed_offer_is_refused_and_nothing_is_mailed(lab):
    panel = lab.rerun("ReviewPanel(risky_graph")
    for number in (1, 2):
        button(question(panel, number), "approve").click()
        shows(question(panel, number + 1), "The question changed after it was shown")
    shows(lab.rerun("mailbox.sent_by(panel_job)").locator(".jp-OutputArea"), "Mailbox: 0 mails")
