"""What `resume_once` costs, on a small store and on a large one."""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from typing import TypedDict

from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import new_thread, open_store, resume_once
from tests.databases import fresh_database
from tools.benchmarks.ratios import Ratio, seconds

ROUNDS = 300


class State(TypedDict):
    decision: str
    sent: bool


def review(state: State) -> dict[str, str]:
    return {"decision": interrupt("Send it?")}


def send(state: State) -> dict[str, bool]:
    return {"sent": state["decision"] == "approve"}


class Desk:
    """A store that already holds `finished` threads, each with its decision."""

    def __init__(self, location: str | Path, finished: int) -> None:
        self.store = open_store(location)
        builder = StateGraph(State).add_sequence([review, send]).add_edge(START, "review")
        self.graph = builder.compile(checkpointer=self.store.checkpointer)
        for _ in range(finished):
            self.answer(guarded=True)

    def answer(self, *, guarded: bool) -> float:
        """Pause a new thread, and return the milliseconds that its resume takes."""
        graph, config = self.graph, new_thread()
        [question] = graph.invoke({}, config, version="v2").interrupts

        def once() -> None:
            assert resume_once(graph, config, question.id, "approve", store=self.store)

        def raw() -> None:
            graph.invoke(Command(resume={question.id: "approve"}), config, durability="sync")

        return 1000 * seconds(once if guarded else raw)


def compare(name: str, one: str | Path, other: str | Path) -> Iterator[Ratio]:
    small, large = Desk(one, 1_000), Desk(other, 10_000)
    with small.store, large.store:
        rounds = [
            (small.answer(guarded=False), small.answer(guarded=True), large.answer(guarded=True))
            for _ in range(ROUNDS)
        ]
    raw, guarded, crowded = map(median, zip(*rounds, strict=True))
    yield Ratio(f"{name}: resume_once / raw resume", guarded, raw, "ms", 2)
    yield Ratio(f"{name}: 10,000 threads / 1,000", crowded, guarded, "ms", 1.2)


def sqlite() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        yield from compare("SQLite", Path(folder, "small"), Path(folder, "large"))


def postgres() -> Iterator[Ratio]:
    if not os.environ.get("HITL_TEST_POSTGRES_URL"):
        raise SystemExit("The postgres benchmark needs a server. Run it through .ci/postgres.sh.")
    with fresh_database() as small, fresh_database() as large:
        yield from compare("PostgreSQL", small, large)
