"""`ReviewPanel` on an agent with `HumanInTheLoopMiddleware`, batched and per call."""

from typing import Literal

import ipywidgets as widgets
import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Interrupt
from pydantic import BaseModel, Field, field_validator

from helpers import ReviewPanel, chat_model, new_thread
from helpers.views.review.card import Card
from helpers.views.review.forms.tool_forms import tool_form
from tests.approvals.graphs import Job, asks, chain
from tests.views.screen import buttons, click, field, fill, find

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
    assert f"You answered {button}." in repr(desk.panel)


@both_modes
@pytest.mark.parametrize(
    ("amount", "button", "message"),
    [
        ("25", "approve", '"approve" would not send what you put in amount'),
        ("forty", "edit", "amount must be a whole number"),
        ("39.99", "edit", "amount must be a whole number. You typed: 39.99"),
        ("40", "edit", 'Nothing is changed yet. Type your change, or use "approve".'),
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


@both_modes
@pytest.mark.parametrize(
    ("button", "ran", "left_out"),
    [("edit", [("refund", "A17", 25)], "your message"), ("reject", [], "amount")],
)
def test_a_form_with_an_edit_and_a_message_is_no_dead_end(mode, button, ran, left_out):
    desk = Desk(mode, REFUND)
    fill(desk.panel, "amount", "25")
    fill(desk.panel, "your message", "Too much.")
    click(desk.panel, "approve")
    assert 'Use "edit" to send it' in repr(desk.panel) and desk.cards[0].item.is_open
    click(desk.panel, button)
    assert desk.ran == ran and f"This decision does not send: {left_out}." in repr(desk.panel)


class Transfer(BaseModel):
    dollars: int = Field(le=500)

    @field_validator("dollars")
    @classmethod
    def is_round(cls, dollars):
        if dollars % 10:
            raise ValueError("only tens can be paid")
        return dollars


@both_modes
@pytest.mark.parametrize("is_nested", [False, True])
def test_an_edit_is_held_to_the_tools_bounds_and_validators(mode, is_nested):
    paid, config = [], new_thread()
    transfer = StructuredTool(
        name="transfer",
        description="Transfer dollars.",
        args_schema=Transfer,
        func=lambda dollars: paid.append(dollars),
    )
    gate = HumanInTheLoopMiddleware({"transfer": True}, interrupt_mode=mode)
    graph = create_agent(chat_model(), [transfer], middleware=[gate])
    if is_nested:
        graph = StateGraph(MessagesState).add_node("desk", graph).add_edge(START, "desk").compile()
    graph.checkpointer = InMemorySaver()
    graph.invoke({"messages": "Transfer 40 dollars."}, config)
    panel = ReviewPanel(graph, config)
    for typed, words in [("900", "dollars must be 500 or less."), ("45", "dollars: only tens")]:
        fill(panel, "dollars", typed)
        click(panel, "edit")
        assert f"Not sent. {words}" in repr(panel) and paid == []
    fill(panel, "dollars", "50")
    click(panel, "edit")
    assert paid == [50] and "dollars: [-40-]{+50+}" in repr(panel)


def inbox_request(**allowed):
    call = {"action": "send_mail", "args": {"to": "a@example.com", "copies": 1}}
    config = {f"allow_{kind}": True for kind in ("accept", "edit", "respond", "ignore")}
    return {"action_request": call, "config": config | allowed, "description": "Send it?"}


EDITED = {"action": "send_mail", "args": {"to": "a@example.com", "copies": 2}}


@pytest.mark.parametrize("wrap", [lambda one: [one], lambda one: one], ids=["list", "bare"])
@pytest.mark.parametrize(
    ("typed", "button", "answer"),
    [
        ({}, "accept", {"type": "accept", "args": None}),
        ({}, "ignore", {"type": "ignore", "args": None}),
        ({"your message": "왜요?"}, "respond", {"type": "response", "args": "왜요?"}),
        ({"copies": "2"}, "edit", {"type": "edit", "args": EDITED}),
    ],
)
def test_an_agent_inbox_request_gets_an_agent_inbox_response(wrap, typed, button, answer):
    job = Job(chain(InMemorySaver(), gate=asks(wrap(inbox_request())))).start()
    panel = ReviewPanel(job.graph, job.config)
    assert "Send it?" in repr(panel) and "allow_edit" not in repr(panel)
    for name, text in typed.items():
        fill(panel, name, text)
    click(panel, button)
    assert job.log == [wrap(answer)]


@pytest.mark.parametrize("schema", [None, list[dict]])
def test_an_agent_inbox_request_has_only_the_buttons_that_it_allows(schema):
    request = inbox_request(allow_edit=False, allow_respond=False)
    job = Job(chain(InMemorySaver(), gate=asks([request], schema))).start()
    assert list(buttons(ReviewPanel(job.graph, job.config))) == ["accept", "ignore"]


def test_an_argument_cannot_hide_behind_the_name_of_the_tool():
    request = inbox_request()
    request["action_request"]["args"] = {"tool": "saw", "description": "sharp"}
    shown = str(tool_form(Interrupt(request), dict).subject)
    assert all(word in shown for word in ("send_mail", "saw", "sharp", "Send it?"))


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
        ('Ship "Busan" fast, insured', {"speed": "slow"}, ("ship", "Busan", "slow", True, "-")),
        ('Ship "Busan"', {"address": '{"city": "서울"}'}, ("ship", "서울", "slow", False, "-")),
    ],
)
def test_an_edit_keeps_the_arguments_that_were_not_touched(mode, prompt, typed, ran):
    desk = Desk(mode, prompt)
    for name, text in typed.items():
        fill(desk.panel, name, text)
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
    assert [call[0] for call in desk.ran] == [first.item.question.value["name"]]
    assert len(desk.cards) == 2 and second.item.is_open

    click(second, "approve")
    assert sorted(call[0] for call in desk.ran) == ["notify", "refund"]
    assert "Finished." in repr(desk.panel)


def test_a_tools_name_and_arguments_stay_text():
    call = {"name": "<script>a</script>", "args": {"<b>": "<script>b</script>"}}
    request = {
        "action_requests": [call] * 2,
        "review_configs": [{"allowed_decisions": ["edit"]}] * 2,
    }
    parts = tool_form(Interrupt(request), dict).parts(None, lambda _: widgets.HTML())
    headings = [w.value for w in parts if "Call" in str(w.value)]
    assert len(headings) == 2
    assert all("&lt;script&gt;" in text and "<script" not in text for text in headings)
    assert not any(getattr(w, "description_allow_html", False) for w in parts)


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
    assert tool_form(Interrupt(payload, response_schema=schema), dict) is None
