"""Exercises of lesson 20: pauses in Redis. No judge needs a server."""

from contextlib import suppress
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

from helpers.exercises import crashes
from helpers.exercises.checking import Exercise, expect
from helpers.exercises.conversation import built
from helpers.exercises.crashes import Calls, Killed, short_thread
from helpers.exercises.predictions import Prediction
from helpers.exercises.strict_gate import APPROVE, NOT_VERDICTS, REJECT, StrictGate


class _Order(TypedDict, total=False):
    item: str
    decision: str


def _order_graph(calls: Calls) -> Any:
    before_routing = calls.function("route")

    def review(state: _Order) -> _Order:
        calls.made.append("review")
        return {"decision": interrupt(state["item"])}

    def route(state: _Order) -> str:
        before_routing(state)
        return "send" if state["decision"] == "approve" else END

    builder = StateGraph(_Order).add_node(review).add_node(calls.function("send"))
    builder.add_edge(START, "review").add_conditional_edges("review", route)
    return builder.compile(checkpointer=InMemorySaver())


def _tidy_up(tidy_up: Any) -> str:
    down: dict[str, type[BaseException]] = {"send": ConnectionError}
    cases: list[tuple[str, str | None, dict[str, type[BaseException]], bool]] = [
        ("waits for the manager", None, {}, True),
        ("was approved and sent", "approve", {}, False),
        ("was approved and failed in send", "approve", down, True),
        ("was killed in send, and so has no error,", "approve", {"send": Killed}, True),
        ("failed in an edge, with an empty .next,", "approve", {"route": ConnectionError}, True),
        ("was rejected", "reject", {}, False),
        ("is finished, but was not in jobs,", "reject", {}, True),
    ]
    calls = Calls()
    graph, jobs = _order_graph(calls), [short_thread() for _ in cases]
    for job, (_, answer, faults, _) in zip(jobs, cases, strict=True):
        graph.invoke({"item": "12 office chairs"}, job)
        calls.faults = faults
        if answer:
            crashes.answer(graph, job, answer)
    calls.made.clear()
    before = [graph.get_state(job) for job in jobs]
    tidy_up(graph, jobs[:-1])
    expect(not calls.made, f"Tidying up ran {calls}. It must run no node.")
    for job, old, (story, _, _, stays) in zip(jobs, before, cases, strict=True):
        now = graph.get_state(job)
        if stays:
            expect(now == old, f"An order that {story} was deleted or changed. It must stay.")
        else:
            expect(
                now.created_at is None, f"An order that {story} is finished, and is still there."
            )
    return "The two finished orders were deleted. The waiting and the stuck ones stayed."


class _Register(dict[str, str]):
    """Notes each write, in one list with the orders that are sent."""

    def __init__(self) -> None:
        super().__init__()
        self.events: list[str] = []

    def __setitem__(self, item: str, status: str) -> None:
        self.events.append(f"register[{item!r}] = {status!r}")
        super().__setitem__(item, status)

    def update(self, *others: Any, **named: str) -> None:
        for item, status in dict(*others, **named).items():
            self[item] = status

    def setdefault(self, item: str, status: str = "") -> str:
        if item not in self:
            self[item] = status
        return self[item]


def _register(build: Any) -> str:
    _one_order(build, "의자", APPROVE, "sent")
    _one_order(build, "a desk", REJECT, "rejected")
    _one_order(build, "a lamp", APPROVE, None)
    return 'Each order was entered once, before its question. One that failed stayed "waiting".'


def _one_order(build: Any, item: str, answer: dict[str, str], ending: str | None) -> None:
    """With no `ending`, the supplier is down."""
    register = _Register()

    def send_order(item: str) -> None:
        register.events.append(f"send_order({item!r})")
        if ending is None:
            raise ConnectionError("The supplier is down.")

    def expect_events(when: str) -> None:
        expect(register.events == due, f"{when}, your graph did {register.events}, expected {due}.")

    run = StrictGate(built(build, InMemorySaver(), register, send_order), {"item": item})
    due = [f"register[{item!r}] = 'waiting'"]
    expect(run.questions, "The graph ended without asking anyone.")
    expect_events("Before any answer")
    run.expect_payload({"item": item})
    run.expect_refusal_of(*NOT_VERDICTS)
    expect_events("After some invalid answers, each of which ran the gate again")
    with suppress(ConnectionError):
        run.answer(answer)
        expect(not run.questions, f"After the answer {answer!r}, the graph asked again.")
    due += [f"send_order({item!r})"] * (answer == APPROVE)
    if ending is None:
        expect_events("When send_order raised an error")
    else:
        due.append(f"register[{item!r}] = {ending!r}")
        expect_events(f"With the answer {answer!r}")


EXERCISES = {
    "20-tidy-up": Exercise(
        _tidy_up,
        hints=(
            "An approved order whose send failed has no open question. Is it finished?",
            "A thread is finished when its state has no .tasks. Do not trust .next for this.",
        ),
        solution="""
            def tidy_up(graph, jobs):
                for job in jobs:
                    state = graph.get_state(job)
                    if not state.tasks:
                        graph.checkpointer.delete_thread(job["configurable"]["thread_id"])
        """,
    ),
    "20-register": Exercise(
        _register,
        hints=(
            'The gate runs again on each resume. So write "waiting" in a node before it.',
            "Give interrupt response_schema=Verdict, and keep the answer's .decision in the state.",
            "After the gate, a conditional edge chooses between a node that sends and one that "
            "declines. Each ends by writing to the register.",
        ),
        solution="""
            def registered_graph(checkpointer, register, send_order):
                def enter(state):
                    register[state["item"]] = "waiting"

                def review(state):
                    answer = interrupt({"item": state["item"]}, response_schema=Verdict)
                    return {"decision": answer.decision}

                def after_review(state):
                    return "send" if state["decision"] == "approve" else "decline"

                def send(state):
                    send_order(state["item"])
                    register[state["item"]] = "sent"

                def decline(state):
                    register[state["item"]] = "rejected"

                builder = StateGraph(Order)
                for node in [enter, review, send, decline]:
                    builder.add_node(node)
                builder.add_edge(START, "enter")
                builder.add_edge("enter", "review")
                builder.add_conditional_edges("review", after_review, ["send", "decline"])
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}

PREDICTIONS = {
    "20-after-kill": Prediction("How many of the three orders are still waiting?", 0),
    "20-late-approval": Prediction(
        "What does the late approval do?",
        "KeyError",
        {
            "sent": "It sends the order",
            "nothing": "Nothing, and there is no error",
            "KeyError": "Our own node raises KeyError",
            "ResponseError": "Redis reports that the key has expired",
        },
    ),
    "20-full-memory": Prediction(
        "What happens to the pages, and to the order?",
        ("stored", False),
        {
            ("refused", True): "A page is refused; the order waits",
            ("stored", True): "No page is refused; the order waits",
            ("refused", False): "A page is refused; the order is gone",
            ("stored", False): "No page is refused; the order is gone",
        },
    ),
    "20-race": Prediction("How many mails does the supplier get?", 2),
}
