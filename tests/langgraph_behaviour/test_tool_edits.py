"""What the middleware checks in a reviewer's edit, and what a failing model leaves behind."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.exceptions import ModelError
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from helpers import chat_model, new_thread


class Loose(BaseModel):
    order: str
    amount: int


class StrictByConfig(Loose):
    model_config = ConfigDict(extra="forbid", strict=True)


class Strict(StrictByConfig):
    order: str = Field(pattern="^[A-Z][0-9]+$")
    amount: int = Field(ge=1, strict=True)


def paused(schema, mode, gate=True, faults=()):
    """A function that answers a waiting refund, and the list of what ran."""
    ran = []

    @tool(args_schema=schema)
    def refund(order, amount):
        """Refund an order."""
        ran.append((order, amount))

    @tool
    def close_account():
        """Close an account."""
        ran.append("closed")

    gates = {"refund": gate, "close_account": {"allowed_decisions": ["reject"]}}
    agent = create_agent(
        chat_model(faults=faults),
        [refund, close_account],
        middleware=[HumanInTheLoopMiddleware(gates, interrupt_mode=mode)],
        checkpointer=InMemorySaver(),
    )
    config = new_thread()
    agent.invoke({"messages": "Refund 40 on order A1."}, config)

    def answer(decision):
        whole = {"decisions": [decision]} if mode == "batched" else decision
        agent.invoke(Command(resume=whole) if decision else None, config)

    return answer, ran


def edit(name="refund", **arguments):
    return {"type": "edit", "edited_action": {"name": name, "args": arguments}}


APPROVE = {"type": "approve"}
BAD_ARGUMENTS = [
    (edit(order="A1", amount=-99999), ("A1", -99999)),
    (edit(order="A1", amount=True), ("A1", 1)),
    (edit(order=" ", amount=40), (" ", 40)),
]
BAD_EDITS = [*BAD_ARGUMENTS, (edit("close_account"), "closed")]


@pytest.mark.parametrize(("decision", "damage"), BAD_EDITS)
def test_10_a_batch_runs_any_edit_that_fits_the_type_hints(decision, damage):
    answer, ran = paused(Loose, "batched")
    answer(decision)
    assert ran == [damage]


@pytest.mark.parametrize("decision", [decision for decision, _ in BAD_EDITS])
def test_10_per_call_refuses_a_bad_edit_and_can_be_answered_again(decision):
    answer, ran = paused(Strict, "per_call")
    with pytest.raises(ValidationError):
        answer(decision)
    answer(APPROVE)
    assert ran == [("A1", 40)]


def test_10_model_config_stops_the_tool_but_only_after_the_edit_was_accepted():
    answer, ran = paused(StrictByConfig, "per_call")
    answer(edit(order="A1", amount=True))
    answer(APPROVE)
    assert ran == []


def test_10_a_batch_that_allows_no_edit_cannot_be_sent_to_another_tool():
    answer, ran = paused(Strict, "batched", {"allowed_decisions": ["approve", "reject"]})
    with pytest.raises(ValueError, match="not allowed"):
        answer(edit("close_account"))
    assert ran == []


@pytest.mark.parametrize("fault", ["timeout", "rate_limit"])
def test_10_going_on_after_the_model_failed_does_not_run_the_tool_again(fault):
    answer, ran = paused(Strict, "per_call", faults=[None, fault])
    with pytest.raises(ModelError):
        answer(APPROVE)
    assert ran == [("A1", 40)]
    answer(None)
    assert ran == [("A1", 40)]
