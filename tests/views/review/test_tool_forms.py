"""`ReviewPanel` on an agent with `HumanInTheLoopMiddleware`, batched and per call."""

from typing import Literal

import ipywidgets as widgets
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Interrupt
from pydantic import BaseModel

from helpers import ReviewPanel, chat_model, new_thread
from helpers.views.review.card import Card
from helpers.views.review.tool_forms import tool_form
from tests.views.screen import click, find

both_modes = pytest.mark.parametrize("mode", ["batched", "per_call"])
REFUND = "Refund 40 on order A17."
NOTIFY = 'Notify Mina "It is on its way."'


class Address(BaseModel):
    city: str


class Desk:
    """An agent paused on `prompt`, its panel, and what its tools have really done."""

    def __init__(self, mode, prompt, gate=True):
        self.ran = ran = []

        def refund(order: str, amount: int):
            """Refund an order."""
            ran.append(("refund", order, amount))

        def notify(to: str, message: str):
            """Notify a customer."""
            ran.append(("notify", to, message))

        def reboot():
            """Reboot."""
            ran.append(("reboot",))

        def ship(address: Address, speed: Literal["slow", "fast"], insured: bool, note: str = "-"):
            """Ship a parcel."""
            ran.append(("ship", address.city, speed, insured, note))

        archive = StructuredTool(
            name="archive",
            description="Archive.",
            args_schema={"type": "object", "properties": {"path": {"type": "string"}}},
            func=lambda path: ran.append(("archive", path)),
        )
        gates = dict.fromkeys(["refund", "notify", "reboot", "ship", "archive"], gate)
        self.agent = create_agent(
            chat_model(),
            [refund, notify, reboot, ship, archive],
            middleware=[HumanInTheLoopMiddleware(gates, interrupt_mode=mode)],
            checkpointer=InMemorySaver(),
        )
        self.config = new_thread()
        self.agent.invoke({"messages": prompt}, self.config)
        self.panel = ReviewPanel(self.agent, self.config)

    @property
    def cards(self):
        return find(self.panel, Card)

    @property
    def last_words(self):
        return self.agent.get_state(self.config).values["messages"][-1].text


def field(widget, name):
    (found,) = [w for w in find(widget, widgets.ValueWidget) if w.description == name]
    return found


@both_modes
@pytest.mark.parametrize(
    ("typed", "button", "ran", "heard"),
    [
        ({}, "approve", [("refund", "A17", 40)], "The result of refund"),
        ({"amount": " 25 "}, "edit", [("refund", "A17", 25)], "The reviewer edited refund"),
        ({}, "reject", [], "I did not run refund"),
        ({"your message": "이미 환불됨"}, "reject", [], "The reviewer said: 이미 환불됨"),
        ({"your message": "Paid by hand."}, "respond", [], "result of refund: Paid by hand."),
    ],
)
def test_each_decision(mode, typed, button, ran, heard):
    desk = Desk(mode, REFUND)
    for name, text in typed.items():
        field(desk.panel, name).value = text
    click(desk.panel, button)
    click(desk.panel, button)  # a double click
    assert desk.ran == ran
    assert heard in desk.last_words
    assert "Finished." in repr(desk.panel)


@both_modes
@pytest.mark.parametrize(
    ("amount", "button", "message"),
    [
        ("25", "approve", '"approve" would not send what you put in amount'),
        ("forty", "edit", "amount must be a number"),
        ("", "edit", "Fill in amount first"),
        ("40", "respond", "Fill in your message first"),
    ],
)
def test_a_slip_runs_nothing_and_can_be_corrected(mode, amount, button, message):
    desk = Desk(mode, REFUND)
    field(desk.panel, "amount").value = amount
    click(desk.panel, button)
    assert message in repr(desk.panel)
    assert desk.ran == []
    assert field(desk.panel, "amount").value == amount

    field(desk.panel, "amount").value = "30"
    click(desk.panel, "edit")
    assert desk.ran == [("refund", "A17", 30)]


def test_per_call_refuses_an_edit_that_breaks_the_tools_schema():
    desk = Desk("per_call", REFUND)
    field(desk.panel, "amount").value = "2.5"
    click(desk.panel, "edit")
    assert "Refused." in repr(desk.panel)
    assert desk.ran == []
    assert desk.cards[0].is_open


@both_modes
@pytest.mark.parametrize("allowed", [["approve", "reject"], ["edit"], ["respond"]])
def test_only_the_allowed_decisions_have_buttons(mode, allowed):
    desk = Desk(mode, REFUND, gate={"allowed_decisions": allowed})
    assert [button.description for button in find(desk.panel, widgets.Button)] == allowed


@both_modes
def test_an_argument_named_message_is_not_the_reviewers_message(mode):
    desk = Desk(mode, NOTIFY)
    field(desk.panel, "message").value = "배송 중입니다"
    click(desk.panel, "edit")
    assert desk.ran == [("notify", "Mina", "배송 중입니다")]


@both_modes
@pytest.mark.parametrize(
    ("prompt", "typed", "ran"),
    [
        ("Reboot.", {}, ("reboot",)),
        ("Archive the path a.txt", {"path": "b.txt"}, ("archive", "b.txt")),
        ('Ship "Busan" fast, insured', {}, ("ship", "Busan", "fast", True, "-")),
        ('Ship "Busan"', {"address": '{"city": "서울"}'}, ("ship", "서울", "slow", False, "-")),
    ],
)
def test_an_edit_keeps_the_arguments_that_were_not_touched(mode, prompt, typed, ran):
    desk = Desk(mode, prompt)
    for name, text in typed.items():
        field(desk.panel, name).value = text
    click(desk.panel, "edit")
    assert desk.ran == [ran]


def test_a_batch_is_one_card_and_needs_a_decision_for_every_call():
    desk = Desk("batched", f"{REFUND} {NOTIFY}")
    assert len(desk.cards) == 1
    field(desk.panel, "call 1").label = "edit"
    field(desk.panel, "amount").value = "25"
    click(desk.panel, "send decisions")
    assert "Call 2: notify has no decision yet." in repr(desk.panel)

    field(desk.panel, "call 2").label = "respond"
    click(desk.panel, "send decisions")
    assert "Call 2: notify. Fill in your message first." in repr(desk.panel)
    assert desk.ran == []

    field(desk.panel, "call 2").label = "reject"
    click(desk.panel, "send decisions")
    assert desk.ran == [("refund", "A17", 25)]
    assert all(picker.disabled for picker in find(desk.panel, widgets.ToggleButtons))


def test_two_calls_of_one_tool_keep_their_decisions_apart():
    desk = Desk("batched", f"{REFUND} Refund 900 on order B2.")
    field(desk.panel, "call 1").label = "reject"
    field(desk.panel, "call 2").label = "approve"
    click(desk.panel, "send decisions")
    assert desk.ran == [("refund", "B2", 900)]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_per_call_gives_each_call_a_card_and_runs_each_once(order):
    desk = Desk("per_call", f"{REFUND} {NOTIFY}")
    first, second = (desk.cards[n] for n in order)
    click(first, "approve")
    assert [call[0] for call in desk.ran] == [first.question.value["name"]]
    assert len(desk.cards) == 2 and second.is_open

    click(second, "approve")
    assert sorted(call[0] for call in desk.ran) == ["notify", "refund"]
    assert "Finished." in repr(desk.panel)


def test_a_tools_name_and_arguments_stay_text():
    call = {"name": "<script>a</script>", "args": {"<b>": "<script>b</script>"}}
    request = {
        "action_requests": [call] * 2,
        "review_configs": [{"allowed_decisions": ["edit"]}] * 2,
    }
    form = tool_form(Interrupt(request))
    headings = [w.value for w in form.inputs if isinstance(w, widgets.HTML)]
    assert len(headings) == 2
    assert all("&lt;script&gt;" in text and "<script" not in text for text in headings)
    assert not any(getattr(w, "description_allow_html", False) for w in form.inputs)


@pytest.mark.parametrize(
    ("payload", "schema"),
    [
        ("Refund?", None),
        ({"action_requests": [], "review_configs": []}, None),
        ({"action_requests": ["refund"], "review_configs": ["any"]}, None),
        ({"action_requests": [{"name": "refund", "args": {}}], "review_configs": []}, None),
        ({"type": "tool_approval", "args": {}}, None),
        ({"type": "tool_approval", "args": {}}, {"enum": ["yes", "no"]}),
    ],
)
def test_a_payload_that_only_looks_alike_gets_the_ordinary_form(payload, schema):
    assert tool_form(Interrupt(payload, response_schema=schema)) is None
