"""A correct refund graph whose parts can be replaced, one at a time, to seed a fault."""

from dataclasses import dataclass
from typing import Any, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

SECRET = "tok-비밀-4242"
REQUEST = {"order": "A-17", "name": '김민지 "MJ"', "amount": 1200, "token": SECRET}
INPUTS = {
    "request": REQUEST,
    "approve": "approve",
    "reject": "reject",
    "revise": "revise",
    "other_request": REQUEST | {"order": "B-52"},
    "low_risk_request": REQUEST | {"order": "C-9", "amount": 5},
    "secrets": [SECRET],
}


class State(TypedDict, total=False):
    order: str
    name: str
    amount: int
    token: str
    note: str
    rounds: int
    decision: Any
    extra: Any


def action(state):
    return {field: state[field] for field in ("order", "name", "amount", "note")}


@dataclass
class Refund:
    """draft -> review -> pay, with a cap on revisions and a short cut for small amounts."""

    effect: Any
    retry_policy = None

    @classmethod
    def build(cls, checkpointer, effect):
        return cls(effect).wire().compile(checkpointer=checkpointer)

    def wire(self):
        builder = StateGraph(State)
        builder.add_node("draft", self.draft)
        builder.add_node("review", self.review)
        builder.add_node("pay", self.pay, retry_policy=self.retry_policy)
        builder.add_edge(START, "draft")
        builder.add_conditional_edges("draft", self.by_risk)
        builder.add_conditional_edges("review", self.by_decision)
        return builder

    def draft(self, state):
        rounds = state.get("rounds", 0) + 1
        return {"rounds": rounds, "note": f"환불 안내\n{'다시 ' * (rounds - 1)}드립니다, v{rounds}"}

    def by_risk(self, state):
        return "pay" if state["amount"] < 20 else "review"

    def payload(self, state):
        return action(state)

    def review(self, state):
        return {"decision": interrupt(self.payload(state))}

    def by_decision(self, state):
        if state["decision"] == "revise" and state["rounds"] < 3:
            return "draft"
        return "pay" if state["decision"] == "approve" else END

    def key(self, state):
        return f"refund:{state['order']}"

    def pay(self, state):
        self.effect(action(state), key=self.key(state))
