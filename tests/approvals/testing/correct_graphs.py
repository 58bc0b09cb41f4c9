"""Graphs with no fault, in many styles."""

import asyncio
import json
import operator
import threading
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Literal, TypedDict

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.runtime import get_runtime
from langgraph.types import Command, RetryPolicy, Send, interrupt
from pydantic import BaseModel

from tests.approvals.testing.cases import WORDS, correct
from tests.approvals.testing.refund import Refund, State, action

correct()(Refund)


@correct()
class Goto(Refund):
    def review(self, state):
        return Command(goto=super().by_decision(state | super().review(state)))

    def by_decision(self, state):
        return []


@correct()
class TwoStages(Refund):
    def pay(self, state):
        if "decision" not in state or interrupt("Pay now?") == "approve":
            super().pay(state)


@correct()
class TwoQuestionsInOneNode(Refund):
    def review(self, state):
        answer = interrupt(action(state))
        return {"decision": interrupt(["Sure?"]) if answer == "approve" else answer}


@correct()
class AsksAgainOnNonsense(Refund):
    def review(self, state):
        while (answer := interrupt(action(state))) not in ("approve", "reject", "revise"):
            pass
        return {"decision": answer}


@correct()
class RejectionAsksForANewDraft(Refund):
    def by_decision(self, state):
        if state["decision"] == "reject" and state["rounds"] < 3:
            return "draft"
        return super().by_decision(state)


@correct()
def subgraph(checkpointer, effect):
    builder = StateGraph(State).add_node("refund", Refund.build(None, effect))
    return builder.add_edge(START, "refund").compile(checkpointer=checkpointer)


@correct()
def subgraph_called_from_a_node(checkpointer, effect):
    inner = Refund.build(None, effect)
    builder = StateGraph(State).add_node("refund", lambda state: inner.invoke(state))
    return builder.add_edge(START, "refund").compile(checkpointer=checkpointer)


class Answer(BaseModel):
    action: Literal["approve", "reject", "revise"]
    feedback: str = ""


@correct(
    approve={"action": "approve"},
    reject={"action": "reject", "feedback": "아니요"},
    revise={"action": "revise", "feedback": "더 짧게"},
)
class DictAnswersWithASchema(Refund):
    def review(self, state):
        return {"decision": interrupt(action(state), response_schema=Answer).action}


@correct(approve={"ok": True}, reject={"ok": False}, revise=None)
class DictAnswersByHand(Refund):
    def review(self, state):
        answer = interrupt(action(state))
        approved = isinstance(answer, dict) and answer.pop("ok", None) is True
        return {"decision": "approve" if approved else "reject"}


@correct(approve=True, reject=False, revise=None)
class TrueOrFalse(Refund):
    def review(self, state):
        return {"decision": "approve" if interrupt(action(state), response_schema=bool) else "no"}


@correct(approve=lambda payload: payload["order"], reject=None, revise=None)
class TypeTheOrderToConfirm(Refund):
    def review(self, state):
        return {"decision": "approve" if interrupt(action(state)) == state["order"] else "reject"}


@correct()
class PayloadIsASentence(Refund):
    def payload(self, state):
        return "Pay {amount:,.2f} won to {name}님 for {order}?\n\n{note}".format(**state)


@correct()
class PayloadIsQuoted(Refund):
    def payload(self, state):
        return f"Run {json.dumps(action(state))}?"


@dataclass
class Money:
    amount: Decimal
    urgent: bool = False


class Payment(BaseModel):
    to: tuple[str, ...]
    money: Money
    idempotency_key: str
    api_token: str


@correct()
class ActionIsAnObject(Refund):
    def pay(self, state):
        money, key = Money(Decimal(f"{state['amount']}.00")), self.key(state)
        payment = Payment(
            to=(state["name"],), money=money, idempotency_key=key, api_token=state["token"]
        )
        self.effect(payment, key)


@correct()
class SeveralEffects(Refund):
    def pay(self, state):
        super().pay(state)
        self.effect(state["note"], key=("mail", state["order"]))


@correct()
class Retries(Refund):
    retry_policy = RetryPolicy(initial_interval=0, jitter=False)


@correct()
class OwnLockAndMemory(Refund):
    def __init__(self, effect):
        self.effect, self.done, self.lock = effect, set(), threading.Lock()

    def pay(self, state):
        with self.lock:
            if state["order"] not in self.done:
                super().pay(state)
                self.done.add(state["order"])


@correct(context={"limit": 20})
class ReadsItsContext(Refund):
    def by_risk(self, state):
        return "pay" if state["amount"] < get_runtime().context["limit"] else "review"


@correct()
class AsyncNodes(Refund):
    async def review(self, state):
        await asyncio.sleep(0)
        return super().review(state)


@correct(WORDS, request={"lines": ["첫째", "둘째"]}, other_request={"lines": ["셋째"]})
def functional_api_that_empties_its_request(checkpointer, effect):
    @task
    def post(text):
        effect(text, key=text)

    @entrypoint(checkpointer=checkpointer)
    def flow(request):
        text = " ".join(request["lines"])
        if interrupt(text) == "approve":
            post(text).result()
        request.clear()

    return flow


class Votes(TypedDict):
    hosts: list[str]
    votes: Annotated[list, operator.add]


@correct(WORDS, request={"hosts": ["web-1", "web-10"]}, other_request={"hosts": ["db-1"]})
def parallel_reviewers(checkpointer, effect):
    def restart(state):
        if state["votes"] == ["approve"] * 2:
            effect(state["hosts"], key=state["hosts"])

    builder = StateGraph(Votes).add_node(restart)
    builder.add_node("ops", lambda state: {"votes": [interrupt(state["hosts"])]})
    builder.add_node("owner", lambda state: {"votes": [interrupt("Restart them?")]})
    builder.add_edge(START, "ops").add_edge(START, "owner").add_edge(["ops", "owner"], "restart")
    return builder.compile(checkpointer=checkpointer)


@correct(WORDS, request={"hosts": ["web-1", "web-10"]}, other_request={"hosts": ["db-1"]})
def a_question_for_each_item(checkpointer, effect):
    def restart(host):
        if interrupt(f"Restart {host}?") == "approve":
            effect(f"restart {host}", key=host)

    builder = StateGraph(Votes).add_node(restart).add_edge("restart", END)
    builder.add_conditional_edges(START, lambda state: [Send("restart", h) for h in state["hosts"]])
    return builder.compile(checkpointer=checkpointer)


class OneCallATurn(BaseChatModel):
    """Asks to delete each file that the user named, one in each turn."""

    _llm_type = "one call a turn"

    def bind_tools(self, tools, **settings):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **settings):
        left = messages[0].text.split()[len(messages) // 2 :]
        calls = [{"name": "delete", "args": {"path": path}, "id": path} for path in left[:1]]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def agent(checkpointer, effect, gated="delete", mode="per_call"):
    def delete(path: str) -> str:
        """Delete a file."""
        effect({"tool": "delete", "path": path}, key=path)
        return "deleted"

    gate = HumanInTheLoopMiddleware({gated: True}, interrupt_mode=mode)
    return create_agent(OneCallATurn(), [delete], middleware=[gate], checkpointer=checkpointer)


correct(
    {"approve": {"type": "approve"}, "reject": {"type": "reject"}},
    request={"messages": "보고서.txt plan.txt"},
    other_request={"messages": "old.txt"},
)(agent)
