"""Exercises of lesson 07: durable pauses."""

from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

from helpers.checking.exercise import Exercise, expect, times
from helpers.checking.predictions import Prediction
from helpers.exercises import crashes, recovery_judge
from helpers.exercises.crashes import Killed, short_thread
from helpers.language import tr, translatable


class _State(TypedDict, total=False):
    item: str
    decision: str
    status: str


class _Order:
    """One order in the lesson's graph. It may get an `answer`, and fail once in one node."""

    def __init__(
        self,
        answer: str | None = None,
        fails_in: str | None = None,
        fault: type[BaseException] = ConnectionError,
    ) -> None:
        self.ran: list[str] = []
        self._fails_in, self._fault = fails_in, fault
        builder = StateGraph(_State)
        builder.add_node("review", self._review)
        builder.add_node("send", lambda state: self._step("send", "sent"))
        builder.add_node("file_away", lambda state: self._step("file_away", "filed"))
        builder.add_edge(START, "review").add_edge("send", "file_away")
        builder.add_conditional_edges(
            "review", lambda state: "send" if state["decision"] == "approve" else END
        )
        self.graph: Any = builder.compile(checkpointer=InMemorySaver())
        self.config = short_thread()
        self.graph.invoke({"item": "12 office chairs"}, self.config)
        if answer:
            crashes.answer(self.graph, self.config, answer)

    def _review(self, state: _State) -> _State:
        self.ran.append("review")
        return {"decision": interrupt(state["item"])}

    def _step(self, node: str, status: str) -> _State:
        if node == self._fails_in:
            self._fails_in = None
            raise self._fault(f"{node} failed")
        self.ran.append(node)
        return {"status": status}


def _monday_report(status_of: Any) -> str:
    cases = [
        (tr("A thread that has an open question"), _Order(), "waiting"),
        (tr("A thread that was approved and filed"), _Order("approve"), "finished"),
        (tr("A thread that was rejected"), _Order("reject"), "finished"),
        (tr("A thread that failed in send"), _Order("approve", "send"), "stuck"),
        (tr("A thread that failed in file_away"), _Order("approve", "file_away"), "stuck"),
        (
            tr("A thread that was killed in send, and so has no error,"),
            _Order("approve", "send", Killed),
            "stuck",
        ),
        (
            tr("A thread that was killed in file_away"),
            _Order("approve", "file_away", Killed),
            "stuck",
        ),
    ]
    for thread, order, expected in cases:
        order.ran.clear()
        said = status_of(order.graph, order.config)
        expect(
            not order.ran,
            tr("The report ran {nodes}. It must only read.", nodes=", ".join(order.ran)),
        )
        expect(
            said == expected,
            tr(
                "{thread} was called {said!r}, not {expected!r}.",
                thread=thread,
                said=said,
                expected=expected,
            ),
        )
    said = status_of(_Order().graph, short_thread())
    expect(said == "unknown", tr("A thread that was never started was called {said!r}.", said=said))
    return tr("All eight threads got the right word, and no node ran.")


def _finish_after_restart(finish: Any) -> str:
    cases = [
        (tr("an order that failed before its mail went out"), _Order("approve", "send"), 1, ()),
        (tr("an order that failed after its mail went out"), _Order("approve", "file_away"), 1, ()),
        (
            tr("an order that was killed before its mail went out"),
            _Order("approve", "send", Killed),
            1,
            (),
        ),
        (
            tr("an order that was killed after its mail went out"),
            _Order("approve", "file_away", Killed),
            1,
            (),
        ),
        (tr("an order that was already finished"), _Order("approve"), 1, ()),
        (tr("an order that was rejected"), _Order("reject"), 0, ()),
        (tr("an order that was still waiting for the manager"), _Order(), 0, ("review",)),
    ]
    for which, order, mails, left in cases:
        finish(order.graph, order.config)
        sent, state = order.ran.count("send"), order.graph.get_state(order.config)
        expect(
            sent == mails,
            tr(
                "{which} was sent {times}, expected {mails}.",
                which=which.capitalize(),
                times=times(sent),
                mails=mails,
            ),
        )
        expect(
            state.next == left,
            tr(
                "For {which}, the next node is {found}, expected {expected}.",
                which=which,
                found=", ".join(state.next) or tr("none"),
                expected=", ".join(left) or tr("none"),
            ),
        )
        expect(
            bool(state.interrupts) == bool(left),
            tr("{which} has lost its question.", which=which.capitalize()),
        )
    return tr("The stuck orders finished, the waiting one still waits, and none went out twice.")


EXERCISES = {
    "07-monday-report": Exercise(
        _monday_report,
        hints=(
            translatable("get_state returns .values, .tasks and .interrupts. You need all three."),
            translatable(
                "A waiting thread and a stuck one both have .tasks. Only one has .interrupts."
            ),
            translatable(
                "A finished thread and an unknown one both have no .tasks. Only one has .values."
            ),
        ),
        solution="""
            def status_of(graph, config):
                state = graph.get_state(config)
                if state.interrupts:
                    return "waiting"
                if state.tasks:
                    return "stuck"
                return "finished" if state.values else "unknown"
        """,
    ),
    "07-finish-after-restart": Exercise(
        _finish_after_restart,
        hints=(
            translatable(
                'Every approved order has a checkpoint with "send" next, even long after it was '
                "sent."
            ),
            translatable(
                "You do not need the history. "
                "Go on from the newest checkpoint, if it has work left."
            ),
        ),
        solution="""
            def finish_after_restart(graph, config):
                state = graph.get_state(config)
                if state.tasks and not state.interrupts:
                    graph.invoke(None, config, durability="sync")
        """,
    ),
    "07-build-recovery": Exercise(
        recovery_judge.judge,
        hints=(
            translatable(
                "A run goes on from the start of a node. So give each of the three calls its own "
                'node, as in builder.add_node("mail", mail), and route on state["decision"] after '
                "review."
            ),
            translatable(
                "After compile, loop over the threads. One is stuck if its state has .tasks and "
                'no .interrupts. Go on with graph.invoke(None, config, durability="sync").'
            ),
            translatable(
                "Put try and except ConnectionError inside the loop, around that one invoke."
            ),
        ),
        solution="""
            def start_service(checkpointer, threads, reserve, mail, decline):
                def route(state):
                    return "reserve" if state["decision"] == "approve" else "decline"

                builder = StateGraph(Order)
                builder.add_node("review", review)
                builder.add_node("reserve", reserve)
                builder.add_node("mail", mail)
                builder.add_node("decline", decline)
                builder.add_edge(START, "review")
                builder.add_conditional_edges("review", route, ["reserve", "decline"])
                builder.add_edge("reserve", "mail")
                graph = builder.compile(checkpointer=checkpointer)

                for config in threads:
                    state = graph.get_state(config)
                    if state.tasks and not state.interrupts:
                        try:
                            graph.invoke(None, config, durability="sync")
                        except ConnectionError:
                            continue  # it stays stuck, and the next start tries again
                return graph
        """,
    ),
}

PREDICTIONS = {
    "07-monday-lookup": Prediction(
        translatable("What does Monday's look-up of the thread give?"),
        False,
        {
            True: translatable("The waiting order"),
            "error": translatable("An error"),
            False: translatable("An empty state"),
        },
    ),
    "07-mails-after-kill": Prediction(
        translatable("How many mails does the supplier have in the end?"), 2
    ),
    "07-mails-after-replay": Prediction(
        translatable("How many mails are there after both calls?"), 2
    ),
    "07-changed-answer": Prediction(
        translatable("What is the decision now, and how many mails are there?"),
        ("approve", 2),
        {
            ("reject", 1): translatable("reject, and 1 mail"),
            ("approve", 1): translatable("approve, and 1 mail"),
            ("reject", 2): translatable("reject, and 2 mails"),
            ("approve", 2): translatable("approve, and 2 mails"),
        },
    ),
}
