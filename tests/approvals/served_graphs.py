"""The graphs that the tests' LangGraph server runs. They talk to a test through its own folder.

Each step adds its name to the file `ran`. It fails while a file `fail-STEP` exists, and waits while
a file `hold-STEP` does.
"""

import operator
import time
from pathlib import Path
from typing import Annotated, Literal, TypedDict

from langchain_core.language_models import FakeListChatModel
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt
from pydantic import BaseModel


class State(TypedDict):
    folder: str
    log: Annotated[list, operator.add]


class Context(TypedDict, total=False):
    desk: str


class Verdict(BaseModel, extra="forbid", strict=True):
    decision: Literal["approve", "reject"]


class Address(BaseModel):
    street: str


def step(state, name):
    folder = Path(state["folder"])
    with (folder / "ran").open("a") as file:
        print(name, file=file)
    while (folder / f"hold-{name}").exists():
        time.sleep(0.02)
    if (folder / f"fail-{name}").exists():
        raise ConnectionError(f"{name} is down")


def gate(name):
    def ask(state):
        decision = interrupt({"stage": name, "text": "환불"}, response_schema=Verdict).decision
        step(state, name)
        return {"log": [decision]}

    return ask


def pay(state, runtime):
    step(state, "pay")
    runtime.stream_writer("paying")
    FakeListChatModel(responses=["감사"]).invoke("Say thanks.")
    return {"log": [f"paid at {(runtime.context or {}).get('desk')}"]}


def route(state):
    step(state, "route")
    return "pay" if state["log"][-1] == "approve" else END


def validates(state):
    if (Path(state["folder"]) / "fail-validation").exists():
        Address.model_validate({})


def in_a_row(**nodes):
    builder = StateGraph(State, context_schema=Context).add_sequence(nodes.items())
    return builder.add_edge(START, next(iter(nodes)))


def routed():
    return in_a_row(review=gate("review")).add_node(pay).add_conditional_edges("review", route)


def both_in_one_node(state):
    answers = [interrupt("first")]
    step(state, "between")
    return {"log": [*answers, interrupt("second")]}


def asks_then_validates(state):
    answer = interrupt("send?", response_schema=Literal["approve", "reject"])
    validates(state)
    return {"log": [answer]}


def asks_the_agent_inbox(state):
    allowed = {f"allow_{name}": name != "edit" for name in ("accept", "edit", "respond", "ignore")}
    request = {"action_request": {"action": "refund", "args": {"dollars": 40}}, "config": allowed}
    return {"log": [interrupt([request])[0]["type"]]}


one_gate = routed().compile()
two_gates = in_a_row(first=gate("first"), second=gate("second"), pay=pay).compile()
nested = in_a_row(team=routed().compile()).compile()
parallel = in_a_row(a=gate("a")).add_node("b", gate("b")).add_edge(START, "b").compile()
one_node = in_a_row(both=both_in_one_node).compile()
validating = in_a_row(review=asks_then_validates).compile()
with_breakpoint = routed().compile(interrupt_before=["pay"])
agent_inbox = in_a_row(review=asks_the_agent_inbox).compile()
