"""How the panel's opening, and the work of answering, grow with the number of open questions."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from typing import Any, Literal, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt
from pydantic import BaseModel

from helpers import ReviewPanel, new_thread, resume_many, resume_once
from tools.benchmarks.ratios import Ratio, seconds

ROUNDS = 7
APPROVE = {"decision": "approve"}


class _Payments(TypedDict):
    payments: list[dict[str, Any]]


class _Verdict(BaseModel, extra="forbid", strict=True):
    decision: Literal["approve", "reject"]


class _Payroll:
    """A thread with `count` open questions. `starts` notes each later start of its gate."""

    def __init__(self, count: int) -> None:
        self.starts: list[int] = []
        builder = StateGraph(_Payments).add_node("review", self._review)
        builder.add_conditional_edges(START, lambda s: [Send("review", p) for p in s["payments"]])
        self.graph, self.config = builder.compile(checkpointer=InMemorySaver()), new_thread()
        payments = [{"number": n, "name": "김민지", "dollars": 2000 + n} for n in range(count)]
        paused = self.graph.invoke(_Payments(payments=payments), self.config, version="v2")
        self.ids = [question.id for question in paused.interrupts]
        assert len(self.ids) == count
        self.starts.clear()

    def _review(self, state: Any) -> None:
        self.starts.append(state["number"])
        interrupt(state, response_schema=_Verdict)

    def open_panel(self) -> None:
        panel = ReviewPanel(self.graph, self.config)
        assert f"{len(self.ids)} waiting" in repr(panel)


def panel() -> Iterator[Ratio]:
    """Opening a panel, with its still picture. This times the kernel, and not the browser."""
    few, many = _Payroll(40), _Payroll(400)
    few.open_panel()  # the first one imports the widgets
    rounds = [(seconds(many.open_panel), seconds(few.open_panel)) for _ in range(ROUNDS)]
    slow, quick = (1000 * median(times) for times in zip(*rounds, strict=True))
    yield Ratio("A panel on 400 questions, against 40", slow, quick, "ms", 12)


def answering() -> Iterator[Ratio]:
    """Starts of the gate through the guard, against the number of questions.

    Each limit is what LangGraph alone needs, so the guard may add no start.
    """
    for count in (40, 200):
        payroll = _Payroll(count)
        answer = partial(resume_once, payroll.graph, payroll.config)
        assert all(answer(key, APPROVE).accepted for key in payroll.ids)
        name = f"Gate starts, {count} answers one by one"
        yield Ratio(name, len(payroll.starts), count, "", (count + 1) / 2)

        payroll = _Payroll(count)
        outcomes = resume_many(payroll.graph, payroll.config, dict.fromkeys(payroll.ids, APPROVE))
        assert all(outcome.accepted for outcome in outcomes.values())
        yield Ratio(f"Gate starts, {count} answers together", len(payroll.starts), count, "", 1)
