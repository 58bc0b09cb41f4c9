"""Predictions and exercises of lesson 02: measuring re-execution."""

from collections import Counter
from itertools import count
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from helpers.checking.exercise import Exercise, expect, times
from helpers.checking.predictions import Prediction
from helpers.exercises.conversation import NOT_APPROVALS, Conversation, built
from helpers.exercises.small_graph import chain
from helpers.language import tr, translatable

PREDICTIONS = {
    "02-mails-sent": Prediction(
        translatable("How many mails does the manager get for one job?"), 2
    ),
    "02-marks-made": Prediction(
        translatable("How many entries do the three marks make in all?"), 4
    ),
    "02-asks-again": Prediction(
        translatable("Does the graph pause again when the payload has changed?"), False
    ),
    "02-loop-in-a-node": Prediction(translatable("How many mails go out for four customers?"), 10),
}


def _count_the_runs(counts: Any) -> str:
    measured: Counter[str] = Counter()

    def ask_twice(state: Any) -> None:
        measured["top"] += 1
        interrupt("Is the amount right?")
        measured["middle"] += 1
        interrupt("Is the account right?")
        measured["bottom"] += 1

    run = Conversation(chain(ask_twice), {})
    while run.questions:
        run.answer("yes")

    is_complete = isinstance(counts, dict) and counts.keys() == measured.keys()
    expect(is_complete, tr("Give a dictionary with the keys 'top', 'middle' and 'bottom'."))
    for mark, runs in measured.items():
        expect(
            isinstance(counts[mark], int),
            tr("The count for {mark!r} must be a whole number.", mark=mark),
        )
        expect(
            counts[mark] >= runs,
            tr("{mark!r} ran more often than {times}.", mark=mark, times=times(counts[mark])),
        )
        expect(
            counts[mark] <= runs,
            tr("{mark!r} ran less often than {times}.", mark=mark, times=times(counts[mark])),
        )
    listed = ", ".join(f"{mark} {times(runs)}" for mark, runs in measured.items())
    return tr("Measured: {counts}.", counts=listed)


_CASES = [("A-17", "approve"), ("주문-2", "approve"), *(("B-3", no) for no in NOT_APPROVALS)]


def _once_only(build: Any) -> str:
    reserved: list[Any] = []
    priced: list[tuple[Any, int]] = []
    paid: list[Any] = []
    prices = count(40, 15)

    def get_price(order: Any) -> int:
        priced.append((order, next(prices)))
        return priced[-1][1]

    graph = built(build, InMemorySaver(), reserved.append, get_price, paid.append)
    for order, answer in _CASES:
        for calls in (reserved, priced, paid):
            calls.clear()
        run = Conversation(graph, {"order": order})
        expect(run.questions, tr("The graph never paused."))
        expect(reserved, tr("Nothing was reserved before the question."))
        expect(not paid, tr("The graph paid {paid} before anyone answered.", paid=paid))
        asked = run.questions[0]
        expect(
            isinstance(asked, dict) and "price" in asked, tr('Keep the payload: {"price": ...}.')
        )
        shown = asked["price"]
        expect(
            (order, shown) in priced,
            tr(
                "The question shows {shown!r}, which is not a price from get_price({order!r}).",
                shown=shown,
                order=order,
            ),
        )
        run.answer(answer)
        expect(
            len(reserved) == 1, tr("reserve ran {times}, expected 1.", times=times(len(reserved)))
        )
        expect(
            reserved == [order],
            tr("reserve got {got!r}, expected {order!r}.", got=reserved[0], order=order),
        )
        expected = [shown] if answer == "approve" else []
        expect(
            paid == expected,
            tr(
                "Shown {shown} and answered {answer!r}, the graph paid {paid}.",
                shown=shown,
                answer=answer,
                paid=paid,
            ),
        )
        expect(
            not run.questions,
            tr("After {answer!r}, the graph asked again. It must end.", answer=answer),
        )
    return tr("reserve ran 1 time, and the price paid was the price shown.")


def _voucher_graph(build: Any) -> str:
    orders: list[Any] = []
    codes: list[str] = []
    settled: list[str] = []

    def issue(order: Any) -> str:
        orders.append(order)
        codes.append(f"GIFT-{7001 + len(codes)}")
        return codes[-1]

    def deliver(code: Any) -> None:
        settled.append(f"deliver({code!r})")

    def cancel(code: Any) -> None:
        settled.append(f"cancel({code!r})")

    graph = built(build, InMemorySaver(), issue, deliver, cancel)
    for order, answer in _CASES:
        orders.clear()
        settled.clear()
        run = Conversation(graph, {"order": order})
        expect(
            not settled,
            tr("The graph called {calls} before anyone answered.", calls=", ".join(settled)),
        )
        expect(run.questions, tr("The graph ended without asking anything."))
        expect(
            orders == [order],
            tr(
                "Before the question, issue was called with {orders}, expected {wanted}.",
                orders=orders,
                wanted=[order],
            ),
        )
        code = codes[-1]
        expect(
            run.shows(code),
            tr(
                "The question {question!r} does not show the code {code}.",
                question=run.questions[0],
                code=code,
            ),
        )
        run.answer(answer)
        expect(
            len(orders) == 1,
            tr(
                "After {answer!r}, issue had run {times}, expected 1.",
                answer=answer,
                times=times(len(orders)),
            ),
        )
        wanted = [f"deliver({code!r})" if answer == "approve" else f"cancel({code!r})"]
        expect(
            settled,
            tr(
                "After {answer!r}, the graph called nothing, expected {wanted}.",
                answer=answer,
                wanted=wanted[0],
            ),
        )
        expect(
            settled == wanted,
            tr(
                "After {answer!r}, the graph called {calls}, expected {wanted}.",
                answer=answer,
                calls=", ".join(settled),
                wanted=wanted[0],
            ),
        )
        expect(
            not run.questions,
            tr("After {answer!r}, the graph asked again. It must end.", answer=answer),
        )
    return tr("One voucher was issued. It was delivered on 'approve', and cancelled otherwise.")


EXERCISES = {
    "02-count-the-runs": Exercise(
        _count_the_runs,
        hints=(
            translatable("Each of the three calls starts the node from its first line."),
            translatable(
                "The first call stops at the first question, and the second at the second question."
            ),
        ),
        solution='my_counts = {"top": 3, "middle": 2, "bottom": 1}',
    ),
    "02-once-only": Exercise(
        _once_only,
        hints=(
            translatable(
                "Two calls stand before interrupt(), in the same node. "
                "Both run again on the resume."
            ),
            translatable(
                "Move both into an earlier node that returns the price. "
                "START must lead to that node."
            ),
        ),
        solution="""
            class Claim(TypedDict):
                order: str
                price: int
                decision: str


            def claim_graph(checkpointer, reserve, get_price, pay):
                def prepare(state):
                    reserve(state["order"])
                    return {"price": get_price(state["order"])}

                def gate(state):
                    return {"decision": interrupt({"price": state["price"]})}

                def settle(state):
                    if state["decision"] == "approve":
                        pay(state["price"])

                builder = StateGraph(Claim)
                builder.add_sequence([prepare, gate, settle])
                builder.add_edge(START, "prepare")
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
    "02-voucher-graph": Exercise(
        _voucher_graph,
        hints=(
            translatable(
                "Prepare, ask, act: you need three nodes. Exercise 2 shows how to write them "
                "inside the function."
            ),
            translatable(
                'The first node returns {"code": issue(state["order"])}. The gate only reads it.'
            ),
            translatable(
                "The last node can choose between deliver and cancel with a plain if and else."
            ),
        ),
        solution="""
            class Voucher(TypedDict):
                order: str
                code: str
                decision: str


            def voucher_graph(checkpointer, issue, deliver, cancel):
                def prepare(state):
                    return {"code": issue(state["order"])}

                def ask(state):
                    return {"decision": interrupt({"voucher": state["code"]})}

                def act(state):
                    if state["decision"] == "approve":
                        deliver(state["code"])
                    else:
                        cancel(state["code"])

                builder = StateGraph(Voucher)
                builder.add_sequence([prepare, ask, act])
                builder.add_edge(START, "prepare")
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}
