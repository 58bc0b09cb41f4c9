"""The panel's last words say what happened, and earlier rounds fold away."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver

from helpers import ReviewPanel, chat_model, new_thread
from helpers.views.html import GREEN
from tests.approvals.graphs import mail_job
from tests.views.review.examples import help_desk, notice
from tests.views.screen import buttons, cards, click, fill, html


def revise(panel):
    fill(panel, "feedback", "더 짧게")
    click(panel, "revise")


def is_green(panel):
    return f"4px solid {GREEN}" in html(panel)


def test_an_approval_names_the_steps_that_ran():
    panel = notice().panel()
    revise(panel)
    click(panel, "approve")
    assert "Finished. You answered approve. Then these steps ran: publish." in repr(panel)
    assert is_green(panel)


def test_a_rejection_is_not_called_finished():
    panel = notice().panel()
    click(panel, "reject")
    assert "Rejected. You answered reject. The step that asked was the last to run." in repr(panel)
    assert "Finished" not in repr(panel) and not is_green(panel)


def test_a_revision_past_the_limit_says_that_nothing_was_approved():
    job = notice()
    panel = job.panel()
    for _ in range(4):
        revise(panel)
    assert "Ended without an approval. You answered revise. The step that asked was" in repr(panel)
    assert job.done == [] and not is_green(panel)


def test_an_interrupted_run_is_half_done_and_can_go_on():
    interrupts = [KeyboardInterrupt()]

    def interrupted_once():
        if interrupts:
            raise interrupts.pop()

    job = notice(while_revising=interrupted_once)
    panel = job.panel()
    revise(panel)
    assert "The run is half done." in repr(panel) and not cards(panel)[0].is_open
    assert "The run is half done." in repr(job.panel())
    click(panel, "continue")
    click(panel, "approve")
    assert job.done[0].endswith("(version 2)")


def test_an_ending_that_someone_else_brought_about_is_not_claimed():
    job = mail_job()
    panel = ReviewPanel(job.graph, job.config)
    job.answer("reject")
    click(panel, "approve")
    assert "This panel does not know every last answer." in repr(panel) and not is_green(panel)


@pytest.mark.parametrize("show_state", [True, False])
@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_tool_that_fails_after_its_approval_is_not_out_of_sight(mode, show_state):
    @tool
    def refund(order: str):
        """Refund an order."""
        raise ToolException("the bank said no")

    refund.handle_tool_error = True
    gate = HumanInTheLoopMiddleware({"refund": True}, interrupt_mode=mode)
    agent = create_agent(chat_model(), [refund], middleware=[gate], checkpointer=InMemorySaver())
    agent.invoke({"messages": "Refund order A17."}, config := new_thread())
    panel = ReviewPanel(agent, config, show_state=show_state)
    click(panel, "approve")
    assert "A tool failed." in repr(panel) and "refund | failed" in repr(panel)
    assert ("the bank said no" in html(panel)) == show_state and not is_green(panel)


def test_a_rejected_call_is_not_a_failed_one():
    panel = help_desk('Refund 40 on order A17. Notify Mina "Done."').panel()
    fill(panel, "call 1", "reject")
    fill(panel, "call 2", "approve")
    click(panel, "send decisions")
    assert "Ended with a part approved." in repr(panel)
    assert "refund | did not run" in repr(panel) and "notify | ran" in repr(panel)


def test_the_panel_does_not_grow_with_its_revisions():
    panel = notice(most_revisions=9).panel()
    lines = []
    for _ in range(6):
        revise(panel)
        lines.append(repr(panel).count("\n"))
    assert len(set(lines[1:])) == 1 and len(cards(panel)) == 1 and "approve" in buttons(panel)
    assert "5 earlier questions\nQuestion 6: answered." in repr(panel)
    assert "(version 3)" in html(panel)


def test_the_still_picture_repeats():
    one, other = (notice().panel()._repr_mimebundle_() for _ in range(2))
    assert all(one[form] == other[form] for form in ("text/plain", "text/html"))
    assert "[approve] [edit] [revise] [reject]" in one["text/plain"]
