"""The panel's last words say what happened, and earlier rounds fold away."""

import ipywidgets as widgets
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.types import Command, interrupt

from helpers import ReviewPanel, chat_model, new_thread
from helpers.views.html import GREEN
from tests.approvals.graphs import State, YesOrNo, asks, mail_job
from tests.views.review.examples import Paused, help_desk, notice
from tests.views.screen import buttons, cards, click, fill, find, html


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
    assert "The run is half done." in repr(panel) and not cards(panel)[0].item.is_open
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
    assert "A tool failed." in repr(panel) and "refund | order: A17 | failed" in repr(panel)
    assert ("the bank said no" in html(panel)) == show_state and not is_green(panel)


def test_a_rejected_call_is_not_a_failed_one():
    panel = help_desk('Refund 40 on order A17. Notify Mina "Done."').panel()
    fill(panel, "call 1", "reject")
    fill(panel, "call 2", "approve")
    click(panel, "send decisions")
    assert "Ended with a part approved." in repr(panel)
    assert repr(panel).splitlines()[-2:] == [
        "refund | order: A17, amount: 40 | did not run",
        "notify | to: Mina, message: Done. | ran",
    ]


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_calls_to_one_tool_are_listed_in_the_order_asked_with_the_arguments_that_ran(mode):
    prompt = "Refund 40 on order A17. Refund 50 on order B2. Refund 60 on order C3."
    job = help_desk(prompt, mode)
    panel = job.panel()
    [box for box in find(panel, widgets.Text) if box.description == "amount"][2].value = "7"
    for number, decision in [(3, "edit"), (1, "reject"), (2, "approve")]:
        if mode == "batched":
            fill(panel, f"call {number}", decision)
        else:
            click(cards(panel)[number - 1], decision)
    if mode == "batched":
        click(panel, "send decisions")
    assert sorted(job.done) == ["refund 50", "refund 7"]
    assert repr(panel).splitlines()[-3:] == [
        "refund | order: A17, amount: 40 | did not run",
        "refund | order: B2, amount: 50 | ran",
        "refund | order: C3, amount: 7 | ran",
    ]


@pytest.mark.parametrize("show_state", [True, False])
@pytest.mark.parametrize("decision", ["accept", "ignore"])
def test_a_tool_message_alone_is_not_taken_for_a_tool_that_ran(decision, show_state):
    """The call that no payload held also keeps its arguments from the reviewer."""

    def gate(state):
        allowed = {"allow_accept": True, "allow_ignore": True}
        interrupt([{"action_request": {"action": "mail", "args": {}}, "config": allowed}])
        return {"messages": [ToolMessage("Skipped.", tool_call_id=key) for key in "12"]}

    calls = [
        {"name": "log_in", "args": {"key": "sk-secret"}, "id": "1"},
        {"name": "mail", "args": {}, "id": "2"},
    ]
    builder = StateGraph(MessagesState).add_node(gate).add_edge(START, "gate")
    job = Paused().start(builder, {"messages": [AIMessage("", tool_calls=calls)]})
    panel = job.panel(show_state=show_state)
    click(panel, decision)
    assert repr(panel).count("| has a result") == 2 and "| ran" not in repr(panel)
    assert ("key: sk-secret" in html(panel)) == ("sk-secret" in html(panel)) == show_state


@pytest.mark.parametrize("asks_again", [False, True])
@pytest.mark.parametrize(
    ("is_default", "words"), [(False, "transfer raised an error"), (True, "default error handler")]
)
def test_a_failure_that_an_error_handler_caught_is_reported(is_default, words, asks_again):
    def transfer(state):
        raise ConnectionError("The bank is down.")

    def handler(state):
        return Command(goto="review" if asks_again else END)

    builder = StateGraph(State).add_node("review", asks("pay?", YesOrNo))
    builder.add_node(transfer, error_handler=None if is_default else handler)
    if is_default:
        builder.set_node_defaults(error_handler=handler)
    builder.add_edge(START, "review").add_edge("review", "transfer")
    panel = Paused().start(builder, {"log": []}).panel()
    click(panel, "approve")
    assert "A step failed." in repr(panel) and words in repr(panel)
    assert "was the last to run" not in repr(panel) and not is_green(panel)
    assert cards(panel)[-1].item.is_open == asks_again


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
