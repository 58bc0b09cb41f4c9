"""What the scripted model makes of a conversation: which tools, which arguments, what report."""

from typing import Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel, Field

from helpers import chat_model, new_thread


def look_up_order(order: str) -> str:
    """Look up an order."""
    return f"{order} was delivered."


def refund(order: str, amount: float) -> str:
    """Pay money back to a customer."""
    return f"Refunded {amount:g}."


def send_email(to: str, body: str, urgent: bool = False) -> str:
    """메일을 보낸다."""


def delete_file(path: str) -> str:
    """Delete a file."""


TOOLS = [look_up_order, refund, send_email, delete_file]


def calls(prompt, **options):
    reply = chat_model().bind_tools(TOOLS, **options).invoke(prompt)
    return [(call["name"], *call["args"].values()) for call in reply.tool_calls]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Look up order A-17.", [("look_up_order", "A-17")]),
        ("Refund order A17, 12.50 dollars", [("refund", "A17", 12.5)]),
        ("  REFUND 40 ON ORDER A17\r\n", [("refund", "A17", 40)]),
        ("Refund 40 on order #17", [("refund", "17", 40)]),
        ("Pay the customer 5 for B2", [("refund", "B2", 5)]),
        ("Delete logs/점검.txt", [("delete_file", "logs/점검.txt")]),
        (
            'Email a@example.com "Refund. Delete it."',
            [("send_email", "a@example.com", "Refund. Delete it.")],
        ),
        ('Send an urgent email to Mina: "Hi"', [("send_email", "Mina", "Hi", True)]),
        ('a@example.com에게 "안녕" 메일을 보낸다', [("send_email", "a@example.com", "안녕")]),
        ("Look up A1, then refund 5 on A1", [("look_up_order", "A1"), ("refund", "A1", 5)]),
        ("What is the weather like?", []),
        ("", []),
    ],
)
def test_a_sentence_becomes_tool_calls(prompt, expected):
    assert calls(prompt) == expected


def test_the_options_of_the_protocol_are_obeyed():
    two = "Look up A1. Refund 5 on A1."
    assert calls(two, tool_choice="none") == []
    assert calls(two, parallel_tool_calls=False) == [("look_up_order", "A1")]
    assert calls(two, tool_choice="refund") == [("refund", "A1", 5)]
    assert len(calls("Hello", tool_choice="required")) == 1


class Part(BaseModel):
    name: str = Field(max_length=5)
    parts: list["Part"]


class Ticket(BaseModel):
    priority: Literal["low", "high"]
    hours: int = Field(ge=2, le=8)
    tags: list[str] = Field(min_length=2)
    owner: str | None
    part: Part


@pytest.mark.parametrize("method", ["json_schema", "function_calling"])
def test_structured_output_fits_its_schema(method):
    ticket = chat_model().with_structured_output(Ticket, method=method).invoke("High priority")
    assert (ticket.priority, ticket.hours, len(ticket.tags)) == ("high", 2, 2)


def test_a_prompt_asked_again_is_counted(monkeypatch):
    monkeypatch.setattr("helpers.model.prose.reply", lambda prompt, before: f"{prompt}{before}")
    model = chat_model()
    assert [model.invoke(prompt).text for prompt in "aba"] == ["a0", "b0", "a1"]
    assert chat_model().invoke("a").text == "a0"


EDIT = {"name": "refund", "args": {"order": "A1", "amount": 2}}


@pytest.mark.parametrize("mode", ["batched", "per_call"])
@pytest.mark.parametrize(
    ("decision", "report"),
    [
        ({"type": "approve"}, "The result of refund: Refunded 5."),
        (
            {"type": "edit", "edited_action": EDIT},
            "The reviewer edited refund. Its result: Refunded 2.",
        ),
        (
            {"type": "reject", "message": "안 됩니다"},
            "I did not run refund. The reviewer said: 안 됩니다",
        ),
        ({"type": "reject"}, "I did not run refund. The reviewer said: no"),
        ({"type": "respond", "message": "Paid by hand."}, "The result of refund: Paid by hand."),
    ],
)
def test_an_agent_reports_what_became_of_each_call(mode, decision, report):
    gate = HumanInTheLoopMiddleware({"refund": True}, interrupt_mode=mode)
    agent = create_agent(chat_model(), TOOLS, middleware=[gate], checkpointer=InMemorySaver())
    config = new_thread()
    agent.invoke({"messages": "Look up A1. Refund 5 on A1."}, config)
    answer = {"decisions": [decision]} if mode == "batched" else decision
    (question,) = agent.get_state(config).interrupts
    state = agent.invoke(Command(resume={question.id: answer}), config)
    lines = state["messages"][-1].text.splitlines()
    assert lines == ["The result of look_up_order: A1 was delivered.", report]


PIECES = st.sampled_from(["refund ", "delete ", "email ", "메일", '"', "'", ". ", "\n", "-1,", "@"])


@settings(max_examples=30, derandomize=True, deadline=None, database=None)
@given(st.lists(PIECES | st.text(max_size=6), max_size=10).map("".join))
def test_any_prompt_gets_an_answer(prompt):
    reply = chat_model().bind_tools(TOOLS).invoke(prompt)
    assert reply.text or reply.tool_calls
    assert reply.invalid_tool_calls == []
