"""An MCP elicitation's form in JupyterLab."""

import pytest

from tests.browser.lab import button, shows

pytestmark = pytest.mark.browser
ASK = """
from helpers import ReviewPanel
from tests.approvals.elicitations import *
schema = {"properties": {"$5 or $9": {"type": "string", "description": "<b>Bold</b> $1 or $2"}}}
job = eliciting(form(schema, message="<img src=x> [Click](https://example.com)"), VISIT)
ReviewPanel(job.graph, job.config)
"""


def test_the_server_s_words_are_text_and_the_form_sends_what_was_typed(notebook):
    panel = notebook.run(ASK)
    shows(panel, "<img src=x> [Click](https://example.com)")
    panel.get_by_label("\uff045 or \uff049").fill("다섯")
    button(panel, "accept").first.click()
    button(panel, "decline").last.click()
    button(panel, "send decisions").click()
    shows(panel, "Ended with a part approved.")
    assert panel.locator("img, a, mjx-container").count() == 0
    sent = 'responses(sure=accept(**{"$5 or $9": "다섯"}), login=DECLINE)'
    assert notebook.evaluate(f"job.log == [{sent}]") == "True"
