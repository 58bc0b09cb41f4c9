"""Exercises of lesson 02: measuring re-execution."""

from collections import Counter
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt

from helpers.exercises.checking import Exercise, expect, times
from helpers.exercises.small_graph import chain
from helpers.experiments.threads import new_thread


def _count_the_runs(counts: Any) -> str:
    measured: Counter[str] = Counter()

    def ask_twice(state: Any) -> None:
        measured["top"] += 1
        interrupt("Is the amount right?")
        measured["middle"] += 1
        interrupt("Is the account right?")
        measured["bottom"] += 1

    graph, job = chain(ask_twice), new_thread()
    graph.invoke({}, job)
    for _ in range(2):
        graph.invoke(Command(resume="yes"), job)

    is_complete = isinstance(counts, dict) and counts.keys() == measured.keys()
    expect(is_complete, "Give a dictionary with the keys 'top', 'middle' and 'bottom'.")
    for mark, runs in measured.items():
        expect(isinstance(counts[mark], int), f"The count for {mark!r} must be a whole number.")
        more = "more" if runs > counts[mark] else "less"
        expect(counts[mark] == runs, f"{mark!r} ran {more} often than {times(counts[mark])}.")
    return (
        "Measured: " + ", ".join(f"{mark} {times(runs)}" for mark, runs in measured.items()) + "."
    )


def _once_only(build: Any) -> str:
    for answer in ("approve", "reject"):
        reserved, shown, paid = _claim(build, answer)
        expect(reserved == 1, f"reserve ran {times(reserved)}, expected 1.")
        expected = [shown] if answer == "approve" else []
        expect(paid == expected, f"Shown {shown} and answered {answer!r}, the graph paid {paid}.")
    return "reserve ran 1 time, and the price paid was the price shown."


def _claim(build: Any, answer: str) -> tuple[int, Any, list[Any]]:
    """Run one claim. Return the number of reservations, the price shown and the payments."""
    reserved: list[Any] = []
    paid: list[Any] = []
    prices = iter(range(40, 10_000, 15))
    graph, job = (
        build(InMemorySaver(), reserved.append, lambda _: next(prices), paid.append),
        new_thread(),
    )
    questions = graph.invoke({"order": "A-17"}, job, version="v2").interrupts
    expect(questions, "The graph never paused.")
    expect(reserved, "Nothing was reserved before the question.")
    payload = questions[0].value
    expect(isinstance(payload, dict) and "price" in payload, 'Keep the payload: {"price": ...}.')
    graph.invoke(Command(resume=answer), job)
    return len(reserved), payload["price"], paid


EXERCISES = {
    "02-count-the-runs": Exercise(
        _count_the_runs,
        hints=(
            "Each of the three calls starts the node from its first line.",
            "The first call stops at the first question, and the second at the second question.",
        ),
        solution='my_counts = {"top": 3, "middle": 2, "bottom": 1}',
    ),
    "02-once-only": Exercise(
        _once_only,
        hints=(
            "Two calls stand before interrupt(), in the same node. Both run again on the resume.",
            "Move both into an earlier node that returns the price. START must lead to that node.",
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

                builder = StateGraph(Claim).add_sequence([prepare, gate, settle])
                builder.add_edge(START, "prepare")
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}
