"""Lesson 11's refund agent, sound or with one seeded fault, for a student's tests to run on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypedDict
from uuid import uuid4

from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt


class Refund(TypedDict):
    order: str
    dollars: int
    key: str
    decision: str


@dataclass(frozen=True)
class Agent:
    """The defaults are sound. As in the lesson, a key in the request wins over `key_for`."""

    limit: float = 20
    unasked: str = "pay"
    key_for: Callable[[Refund], str] = lambda state: f"refund-{state['order']}"
    is_yes: Callable[[Any], bool] = lambda decision: decision == "approve"
    amount: Callable[[Refund], int] = lambda state: state["dollars"]

    def build(self, checkpointer: Any, effect: Callable[..., Any]) -> Any:
        def review(state: Refund) -> dict[str, Any]:
            return {"decision": interrupt(f"Refund {state['dollars']}?")}

        def pay(state: Refund) -> None:
            action = {"order": state["order"], "dollars": self.amount(state)}
            effect(action, key=state.get("key") or self.key_for(state))

        builder = StateGraph(Refund).add_node(review).add_node(pay)
        builder.add_conditional_edges(
            START, lambda state: "review" if state["dollars"] > self.limit else self.unasked
        )
        builder.add_conditional_edges(
            "review", lambda state: "pay" if self.is_yes(state["decision"]) else END
        )
        return builder.compile(checkpointer=checkpointer)


FAULTS = {
    "never pays a small refund": Agent(unasked=END),
    "asks about every refund": Agent(limit=0),
    "pays 0 dollars for a small refund": Agent(amount=lambda s: s["dollars"] * (s["dollars"] > 20)),
    "makes a new key each time": Agent(key_for=lambda state: uuid4().hex),
    "uses one key for all orders": Agent(key_for=lambda state: "refund"),
    "never asks": Agent(limit=float("inf")),
    "pays 21 dollars unasked": Agent(limit=21),
    'takes any answer but "reject" for a yes': Agent(is_yes=lambda answer: answer != "reject"),
}
