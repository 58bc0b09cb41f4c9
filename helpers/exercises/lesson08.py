"""Exercises of lesson 08: races and crashes."""

from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers.checking.exercise import Exercise, expect
from helpers.checking.predictions import Prediction
from helpers.exercises import ledger_judge
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr, translatable

_REQUEST = {
    "supplier": "한빛가구",
    "invoice": "2041",
    "dollars": 900,
    "submitted_by": "minji",
    "submitted_at": "Monday 09:00",
}


def _payment_key(key_for: Any) -> str:
    def key(**changes: Any) -> str:
        made = key_for(_REQUEST | changes)
        expect(
            isinstance(made, str) and made,
            tr("The key must be some text, but it is {made!r}.", made=made),
        )
        return made

    same = {
        tr("The very same request"): key(),
        tr("The invoice, submitted again on Tuesday,"): key(submitted_at="Tuesday 14:30"),
        tr("The invoice, submitted again by a colleague,"): key(submitted_by="jisoo"),
        tr("The invoice, submitted again with another amount,"): key(dollars=950),
    }
    for invoice, other in same.items():
        expect(
            other == key(),
            tr("{invoice} got a new key, so it would be paid 2 times.", invoice=invoice),
        )
    different = {
        tr("The supplier's next invoice"): key(invoice="2042"),
        tr("Another supplier's invoice 2041"): key(supplier="Paper Co"),
        tr("Invoice 2041 of 한빛문구, another supplier,"): key(supplier="한빛문구"),
        tr("The supplier's invoice 12041"): key(invoice="12041"),
        tr("The supplier's invoice 2041-B"): key(invoice="2041-B"),
    }
    for invoice, other in different.items():
        expect(
            other != key(),
            tr("{invoice} got the same key, so it would never be paid.", invoice=invoice),
        )
    expect(
        key(supplier="Studio 1", invoice="23") != key(supplier="Studio 12", invoice="3"),
        tr(
            "Invoice 23 of Studio 1 and invoice 3 of Studio 12 got the same key. "
            "Keep the parts apart."
        ),
    )
    expect(
        "hash" not in getattr(getattr(key_for, "__code__", None), "co_names", ()),
        tr("Python's hash() of a text differs in each process, so a restart would change the key."),
    )
    return tr("Four submissions of one invoice share a key, and different invoices do not.")


class _State(TypedDict, total=False):
    decision: str


class _Desk:
    """A paused payment, and its lock. A rival gets it just before take number `rival_at`."""

    def __init__(self, rival_at: int = 0, asks_again: bool = False) -> None:
        self.is_locked = False
        self.unlocked_resumes = self.takes = 0
        self._rival_at = rival_at
        builder = StateGraph(_State).add_node("review", self._review).add_edge(START, "review")
        if asks_again:
            builder.add_node("confirm", self._review).add_edge("review", "confirm")
        self.graph: Any = builder.compile(checkpointer=InMemorySaver())
        self.config = new_thread("payment")
        self.question_id = self.graph.invoke({}, self.config, version="v2").interrupts[0].id

    def _review(self, state: _State) -> _State:
        decision = interrupt("Pay invoice 2041?")
        self.unlocked_resumes += not self.is_locked
        return {"decision": decision}

    def acquire(self, *limits: Any, **named_limits: Any) -> bool:
        self.is_locked = True
        self.takes += 1
        if self.takes == self._rival_at:
            self.graph.invoke(Command(resume={self.question_id: "approve"}), self.config)
        return True

    def release(self, *exception: object) -> None:
        self.is_locked = False

    __enter__, __exit__ = acquire, release

    def answer(self, attempt: Callable[..., Any], answer: str) -> Any:
        return attempt(self.graph, self.config, self.question_id, answer, self)


def _check_under_lock(answer_once: Any) -> str:
    for decision in ("reject", "approve"):
        alone = _answer_alone(answer_once, decision)
    for take in range(1, alone.takes + 1):
        raced = _Desk(rival_at=take)
        told = raced.answer(answer_once, "reject")
        story = tr("While this reviewer waited for the lock, a rival approved the payment.")
        if take > 1:
            story = tr(
                "While this reviewer waited for the lock again, a rival approved the payment."
            )
        expect(
            told == "too late",
            tr(
                "{story} The rejection was then told {told!r}, expected 'too late'.",
                story=story,
                told=told,
            ),
        )
        expect(not raced.is_locked, tr("After 'too late', the lock was never released."))
    moved_on = _Desk(rival_at=1, asks_again=True)
    told = moved_on.answer(answer_once, "reject")
    expect(
        told == "too late",
        tr(
            "A rival answered first, and the thread now waits on another question. "
            "The answer to the old one was told {told!r}, expected 'too late'.",
            told=told,
        ),
    )
    expect(
        moved_on.graph.get_state(moved_on.config).interrupts,
        tr("An answer that came too late was used for the thread's next question."),
    )
    return tr("A lone answer was accepted, and one that lost the race was told so.")


def _answer_alone(answer_once: Any, decision: str) -> _Desk:
    alone = _Desk()
    told = alone.answer(answer_once, decision)
    expect(
        told == "accepted",
        tr("A reviewer with no rival was told {told!r}, expected 'accepted'.", told=told),
    )
    expect(
        alone.graph.get_state(alone.config).values.get("decision") == decision,
        tr(
            "The reviewer was told 'accepted', but the answer {decision!r} never reached the "
            "graph.",
            decision=decision,
        ),
    )
    expect(
        not alone.unlocked_resumes,
        tr("The graph was resumed without the lock, so a rival could get in after your check."),
    )
    expect(
        not alone.is_locked, tr("The lock was never released, so nobody else could ever answer.")
    )
    return alone


EXERCISES = {
    "08-payment-key": Exercise(
        _payment_key,
        hints=(
            translatable(
                "Which fields say which debt this is? Which only describe one attempt to pay it?"
            ),
            translatable(
                "Use the supplier and the invoice number. json.dumps([a, b]) keeps two parts apart."
            ),
        ),
        solution="""
            import json


            def payment_key(request):
                return json.dumps([request["supplier"], request["invoice"]], ensure_ascii=False)
        """,
    ),
    "08-check-under-lock": Exercise(
        _check_under_lock,
        hints=(
            translatable(
                "Waiting for a lock takes time. What can happen to the thread in that time?"
            ),
            translatable(
                "Read the state after you have the lock, and keep the lock until the resume is "
                "over."
            ),
        ),
        solution="""
            def answer_once(graph, config, question_id, answer, lock):
                with lock:
                    open_ids = [question.id for question in graph.get_state(config).interrupts]
                    if question_id not in open_ids:
                        return "too late"
                    graph.invoke(Command(resume={question_id: answer}), config, durability="sync")
                return "accepted"
        """,
    ),
    "08-build-ledger": Exercise(
        ledger_judge.judge,
        hints=(
            translatable(
                "Use three nodes: review, pay, and a second gate that settles. After a crash it "
                "is pay that starts again, so pay itself must look in the ledger before it calls "
                "the bank."
            ),
            translatable(
                "Let pay do nothing if the invoice is in the ledger. After pay, route on what the "
                'ledger says: "done" ends, and "started" goes to the gate, which leads back to '
                "pay."
            ),
            translatable(
                "The gate must not call the bank itself. After a crash, its old answer is reused."
            ),
            translatable(
                'For "missing", take the invoice out with del ledger[invoice], but only if it '
                'still says "started". Another thread may have paid it while the question was '
                "open."
            ),
        ),
        solution="""
            def build_payments(checkpointer, ledger, bank):
                def pay(state):
                    if state["invoice"] not in ledger:
                        ledger[state["invoice"]] = "started"
                        bank(state)
                        ledger[state["invoice"]] = "done"

                def settle(state):
                    payload = {"did the bank get": state["invoice"]}
                    found = interrupt(payload, response_schema=Literal["arrived", "missing"])
                    if found == "arrived":
                        ledger[state["invoice"]] = "done"
                    elif ledger.get(state["invoice"]) == "started":
                        del ledger[state["invoice"]]

                def after_pay(state):
                    return END if ledger[state["invoice"]] == "done" else "settle"

                builder = StateGraph(Payment)
                builder.add_node("review", review)
                builder.add_node("pay", pay)
                builder.add_node("settle", settle)
                builder.add_edge(START, "review")
                builder.add_conditional_edges("review", after_review, ["pay", END])
                builder.add_conditional_edges("pay", after_pay, ["settle", END])
                builder.add_edge("settle", "pay")
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}

PREDICTIONS = {
    "08-two-approvals": Prediction(
        translatable('How many payments does the bank get, and how often does the log say "paid"?'),
        (2, 1),
        {
            (1, 1): translatable("1 payment, logged once"),
            (1, 2): translatable("1 payment, logged twice"),
            (2, 1): translatable("2 payments, logged once"),
            (2, 2): translatable("2 payments, logged twice"),
        },
    ),
    "08-approve-against-reject": Prediction(
        translatable("What does the bank get, and which decision does the state keep?"),
        (1, "reject"),
        {
            (1, "approve"): translatable("1 payment, approve"),
            (1, "reject"): translatable("1 payment, reject"),
            (0, "approve"): translatable("no payment, approve"),
            (0, "reject"): translatable("no payment, reject"),
        },
    ),
    "08-claim-then-crash": Prediction(
        translatable("How many payments does the bank have after recovery?"), 0
    ),
    "08-retried-timeout": Prediction(
        translatable("How many payments follow from a TimeoutError?"), 1
    ),
}
