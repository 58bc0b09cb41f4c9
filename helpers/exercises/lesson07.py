"""Exercises of lesson 07: durable pauses."""

from contextlib import suppress
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from helpers.exercises.checking import Exercise, expect, times
from helpers.experiments.threads import new_thread


class _State(TypedDict, total=False):
    item: str
    decision: str
    status: str


class _Order:
    """One order in the lesson's graph. It may get an `answer`, and fail once in one node."""

    def __init__(self, answer: str | None = None, fails_in: str | None = None) -> None:
        self.ran: list[str] = []
        self._fails_in = fails_in
        builder = StateGraph(_State)
        builder.add_node("review", self._review)
        builder.add_node("send", lambda state: self._step("send", "sent"))
        builder.add_node("file_away", lambda state: self._step("file_away", "filed"))
        builder.add_edge(START, "review").add_edge("send", "file_away")
        builder.add_conditional_edges(
            "review", lambda state: "send" if state["decision"] == "approve" else END
        )
        self.graph: Any = builder.compile(checkpointer=InMemorySaver())
        self.config = new_thread("order")
        self.graph.invoke({"item": "12 office chairs"}, self.config)
        if answer:
            with suppress(ConnectionError):
                self.graph.invoke(Command(resume=answer), self.config)

    def _review(self, state: _State) -> _State:
        self.ran.append("review")
        return {"decision": interrupt(state["item"])}

    def _step(self, node: str, status: str) -> _State:
        if node == self._fails_in:
            self._fails_in = None
            raise ConnectionError(f"{node} failed")
        self.ran.append(node)
        return {"status": status}


def _monday_report(status_of: Any) -> str:
    cases = [
        ("has an open question", _Order(), "waiting"),
        ("was approved and filed", _Order("approve"), "finished"),
        ("was rejected", _Order("reject"), "finished"),
        ("failed in send", _Order("approve", "send"), "stuck"),
        ("failed in file_away", _Order("approve", "file_away"), "stuck"),
    ]
    for story, order, expected in cases:
        order.ran.clear()
        said = status_of(order.graph, order.config)
        expect(not order.ran, f"The report ran {', '.join(order.ran)}. It must only read.")
        expect(said == expected, f"A thread that {story} was called {said!r}, not {expected!r}.")
    said = status_of(_Order().graph, new_thread("never-started"))
    expect(said == "unknown", f"A thread that was never started was called {said!r}.")
    return "All six threads got the right word, and no node ran."


def _finish_after_restart(finish: Any) -> str:
    cases = [
        ("failed before its mail went out", _Order("approve", "send"), 1, ()),
        ("failed after its mail went out", _Order("approve", "file_away"), 1, ()),
        ("was already finished", _Order("approve"), 1, ()),
        ("was rejected", _Order("reject"), 0, ()),
        ("was still waiting for the manager", _Order(), 0, ("review",)),
    ]
    for story, order, mails, left in cases:
        finish(order.graph, order.config)
        sent, state = order.ran.count("send"), order.graph.get_state(order.config)
        expect(sent == mails, f"An order that {story} was sent {times(sent)}, expected {mails}.")
        expect(
            state.next == left,
            f"For an order that {story}, the next node is {', '.join(state.next) or 'none'}, "
            f"expected {', '.join(left) or 'none'}.",
        )
    return "Both stuck orders finished, the waiting one still waits, and none went out twice."


EXERCISES = {
    "07-monday-report": Exercise(
        _monday_report,
        hints=(
            "get_state returns .values, .next and .interrupts. You need all three.",
            "A waiting thread and a stuck one both have a .next. Only one has .interrupts.",
            "A finished thread and an unknown one both have no .next. Only one has .values.",
        ),
        solution="""
            def status_of(graph, config):
                state = graph.get_state(config)
                if state.interrupts:
                    return "waiting"
                if state.next:
                    return "stuck"
                return "finished" if state.values else "unknown"
        """,
    ),
    "07-finish-after-restart": Exercise(
        _finish_after_restart,
        hints=(
            'Every approved order has a checkpoint with "send" next, even long after it was sent.',
            "You do not need the history. Go on from the newest checkpoint, if it has work left.",
        ),
        solution="""
            def finish_after_restart(graph, config):
                state = graph.get_state(config)
                if state.next and not state.interrupts:
                    graph.invoke(None, config)
        """,
    ),
}
