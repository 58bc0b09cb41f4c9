"""Graphs whose verdict depends on what runs again, or on what never runs."""

import json
import os
import uuid
from contextlib import suppress

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import FakeListChatModel, FakeListLLM
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.func import task
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy, Send, interrupt

from tests.approvals.testing.batches import (
    PAYROLL,
    Payroll,
    a_question_each,
    as_table,
    one_question,
)
from tests.approvals.testing.cases import WORDS, correct, fails, in_a_row
from tests.approvals.testing.correct_graphs import OneCallATurn
from tests.approvals.testing.documented import DECISIONS, FILES, MAIL, deleting
from tests.approvals.testing.faulty import REFUSALS, Remembers
from tests.approvals.testing.refund import Refund, action

NEW_PROCESS = "The key changed with the process or the clock"


# Keys that a new process makes differently.


@fails("retry-runs-once", NEW_PROCESS, ["resubmit-runs-once"])
class KeyIsAHash(Refund):
    def key(self, state):
        return hash(state["order"])


@fails("resubmit-runs-once", NEW_PROCESS)
class KeyIsHashedInTheDraft(Refund):
    def draft(self, state):
        return super().draft(state) | {"extra": hash(state["order"])}

    def key(self, state):
        return state["extra"]


@fails("retry-runs-once", NEW_PROCESS, ["resubmit-runs-once"])
class KeyHoldsAnAddress(Refund):
    def key(self, state):
        return f"{state['order']}:{id(type(self))}"


@fails("retry-runs-once", NEW_PROCESS, ["resubmit-runs-once"])
class KeyHoldsTheProcessId(Refund):
    def key(self, state):
        return f"{state['order']}:{os.getpid()}"


@fails("retry-runs-once", NEW_PROCESS, ["resubmit-runs-once"])
class KeyFollowsTheOrderOfASet(Refund):
    def key(self, state):
        return ",".join({f"{state['order']}/{line}" for line in range(30)})


@correct()
class KeyIsADigest(Refund):
    def key(self, state):
        return str(uuid.uuid5(uuid.NAMESPACE_URL, state["order"]))


# A call that fails before it does anything.


@fails("retry-runs-once", "The next attempt skipped that action")
class MarksPaidBeforeTheCall(Remembers):
    def pay(self, state):
        if state["order"] in self.done:
            return {"extra": "already paid"}
        self.done.add(state["order"])
        super().pay(state)
        return {"extra": "paid"}


@fails("retry-runs-once", "The next attempt skipped that action")
class MarksPaidAndRetriesItself(MarksPaidBeforeTheCall):
    retry_policy = RetryPolicy(initial_interval=0, jitter=False)


@fails("retry-runs-once", "the same state as after a success")
class SaysPaidWhateverTheBankSays(Refund):
    def pay(self, state):
        with suppress(ConnectionError):
            super().pay(state)
        return {"extra": {"status": "paid", "receipt": uuid.uuid4().hex}}


@correct()
class RecordsTheFailure(Refund):
    def pay(self, state):
        try:
            super().pay(state)
        except ConnectionError:
            return {"extra": "failed"}
        return {"extra": "paid"}


@correct()
class RaisesWhileTheOutcomeIsUnknown(Remembers):
    def pay(self, state):
        with self.lock:
            if state["order"] in self.done:
                raise RuntimeError("Ask the bank what happened.")
            self.done.add(state["order"])
            super().pay(state)
            self.done.remove(state["order"])


# Approved items that never run.


def all_or_nothing(name, show, pay):
    def build(checkpointer, effect):
        def ask(state):
            if all(interrupt(show(each)) == "approve" for each in state["job"]):
                for each in pay(state["job"]):
                    effect(each, key=each)

        return in_a_row(checkpointer, ask)

    build.__name__ = name
    return build


IN_WORDS = "Pay {0[won]:,} won to {0[name]}?".format
for graph in (
    all_or_nothing("three_approvals_pay_the_last", dict, lambda job: job[-1:]),
    all_or_nothing("three_sentences_pay_the_first", IN_WORDS, lambda job: job[:1]),
    all_or_nothing("three_texts_pay_the_first", json.dumps, lambda job: job[:1]),
    all_or_nothing("the_last_is_sent_three_times", dict, lambda job: job[-1:] * 3),
    all_or_nothing("three_approvals_pay_two", dict, lambda job: job[1:]),
    a_question_each("three_branches_pay_one", settle=lambda s: s["approved"][:1]),
    one_question("a_list_of_three_pays_one", pay=lambda job: job[:1]),
):
    fails("approve-runs-once", "no action ran for it", REFUSALS, PAYROLL)(graph)


@correct()
class ThreeDirectorsApproveOnePayment(Refund):
    def review(self, state):
        for role in ("sales", "legal", "finance"):
            if (answer := interrupt(action(state) | {"role": role})) != "approve":
                break
        return {"decision": answer}


@correct()
class TheFirstStageSeesAnEstimate(Refund):
    def review(self, state):
        answer = interrupt(action(state) | {"amount": 1000})
        return super().review(state) if answer == "approve" else {"decision": answer}


@correct()
class ShowsEarlierRefundsToo(Refund):
    def payload(self, state):
        earlier = [{"order": "Z-1", "amount": state["amount"]}, {"order": "Z-2", "amount": 70}]
        return action(state) | {"earlier": earlier}


# A model call beside a pause. The stand-ins give the same text each time.


def model_text():
    return FakeListChatModel(responses=["We are sorry."]).invoke("Apologise.").text


@fails("action-was-shown", "'review' called a model before interrupt()")
class ChatModelBeforeThePause(Refund):
    def review(self, state):
        note = model_text()
        return super().review(state | {"note": note}) | {"note": note}


@fails("action-was-shown", "called a model before interrupt()")
class TextModelBeforeAnAsyncPause(Refund):
    async def review(self, state):
        note = await FakeListLLM(responses=["We are sorry."]).ainvoke("Apologise.")
        return super().review(state | {"note": note}) | {"note": note}


@fails("action-was-shown", "called a model before interrupt()")
class ModelRevisesBetweenTwoPauses(Refund):
    def review(self, state):
        if (answer := interrupt(action(state))) != "revise":
            return {"decision": answer}
        note = model_text()
        return super().review(state | {"note": note}) | {"note": note}


@correct()
class ModelInATask(Refund):
    def review(self, state):
        note = task(model_text)().result()
        return super().review(state | {"note": note}) | {"note": note}


@correct()
class ModelAfterThePause(Refund):
    def review(self, state):
        return super().review(state) | {"extra": model_text()}


# Ids that differ in every run.


class RandomIds(OneCallATurn):
    def _generate(self, messages, stop=None, run_manager=None, **settings):
        paths = messages[-1].text.split() if messages[-1].type == "human" else []
        calls = [{"name": "delete", "args": {"path": p}, "id": uuid.uuid4().hex} for p in paths]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


def gated_agent(checkpointer, effect, **settings):
    gate = HumanInTheLoopMiddleware({"delete": True}, **settings)
    return create_agent(
        RandomIds(), [deleting(effect)], middleware=[gate], checkpointer=checkpointer
    )


@correct(FILES | DECISIONS, request={"messages": "a.txt b.txt c.txt"})
def calls_with_random_ids(checkpointer, effect):
    return gated_agent(checkpointer, effect, interrupt_mode="per_call")


@correct(PAYROLL)
def tickets_with_random_ids(checkpointer, effect):
    def ask(each):
        if interrupt(each) == "approve":
            effect(each, key=each["name"])

    def tickets(state):
        return [Send("ask", {"ticket": uuid.uuid4().hex} | each) for each in state["job"]]

    builder = StateGraph(Payroll).add_node(ask).add_conditional_edges(START, tickets)
    return builder.compile(checkpointer=checkpointer)


# Payloads that hold JSON text.

LETTER = {"to": "김민지", "message": '안녕하세요.\n"환불"은 C:\\new 폴더에\t있습니다.'}
LETTERS = WORDS | MAIL | {"request": {"job": LETTER}}


def letter(name, show, change=dict):
    def build(checkpointer, effect):
        def send(state):
            if interrupt(show(state["job"])) == "approve":
                effect(change(state["job"]), key=state["job"]["to"])

        return in_a_row(checkpointer, send)

    build.__name__ = name
    return build


def each_field_as_json(job):
    return {name: json.dumps(value) for name, value in job.items()}


def cut_short(job):
    return job | {"message": "안녕하세요."}


correct(LETTERS)(letter("fields_as_json", each_field_as_json))
fails("action-was-shown", "action['message']", inputs=LETTERS)(
    letter("sends_a_part_of_the_json", each_field_as_json, cut_short)
)
correct(PAYROLL)(one_question("a_list_as_json", lambda job: f"Pay? {json.dumps(job)}"))
correct(PAYROLL)(one_question("a_table_as_json", lambda job: json.dumps(as_table(job))))
