"""What the guard adds to a resume, and how it fares on a long thread and in a full store."""

import asyncio
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, TypedDict

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import Store, aresume_once, guarded, inbox, new_thread, open_store, resume_once
from tests.databases import fresh_database
from tools.benchmarks.ratios import Ratio, seconds

ROUNDS, LONG_ROUNDS, INBOX_ROUNDS = 300, 50, 30
QUESTIONS, WAITING = 500, 50

Paused = tuple[Any, RunnableConfig, str]  # a graph, one of its threads, and the open question's id


class State(TypedDict):
    decision: str
    sent: bool


def review(state: State) -> dict[str, str]:
    return {"decision": interrupt("Send it?")}


def send(state: State) -> dict[str, bool]:
    return {"sent": state["decision"] == "approve"}


def short_graph(saver: Any) -> Any:
    builder = StateGraph(State).add_sequence([review, send]).add_edge(START, "review")
    return builder.compile(checkpointer=saver)


def endless_graph(store: Store) -> Any:
    """Its subgraph asks again after every answer."""
    inner = StateGraph(State).add_sequence([review, send]).add_edge(START, "review")
    builder = StateGraph(State).add_node("desk", inner.add_edge("send", "review").compile())
    return builder.add_edge(START, "desk").compile(checkpointer=store.checkpointer)


def pause(graph: Any) -> Paused:
    config = new_thread()
    return graph, config, graph.invoke({}, config, version="v2").interrupts[0].id


def next_question(graph: Any, config: RunnableConfig) -> Paused:
    return graph, config, graph.get_state(config).interrupts[0].id


def raw(graph: Any, config: RunnableConfig, asked: str) -> None:
    graph.invoke(Command(resume={asked: "approve"}), config, durability="sync")


def answer_once(graph: Any, config: RunnableConfig, asked: str) -> None:
    assert resume_once(graph, config, asked, "approve").status == "accepted"


async def araw(graph: Any, config: RunnableConfig, asked: str) -> None:
    await graph.ainvoke(Command(resume={asked: "approve"}), config, durability="sync")


async def aanswer_once(graph: Any, config: RunnableConfig, asked: str) -> None:
    assert (await aresume_once(graph, config, asked, "approve")).status == "accepted"


def resumes(name: str, paused: Callable[[], Paused], rounds: int) -> Iterator[Ratio]:
    """Time the four ways to resume in turn, each on a question that `paused` gives."""

    async def awaited(resume: Callable[..., Any], where: Paused) -> float:
        began = time.perf_counter()
        await resume(*where)
        return time.perf_counter() - began

    with asyncio.Runner() as runner:
        times = [
            [seconds(partial(resume, *paused())) for resume in (raw, answer_once)]
            + [runner.run(awaited(resume, paused())) for resume in (araw, aanswer_once)]
            for _ in range(rounds)
        ]
    plain, once, aplain, aonce = (1000 * median(column) for column in zip(*times, strict=True))
    yield Ratio(f"{name}: resume_once / raw", once, plain, "ms", 1.4)
    yield Ratio(f"{name}: aresume_once / raw", aonce, aplain, "ms", 1.4)


def through_guarded(name: str, graph: Any) -> Iterator[Ratio]:
    """Time a front end's own calls, on the plain graph and on the guarded one."""

    def invoke(graph: Any, *call: Any) -> None:
        graph.invoke(*call, durability="sync")

    def stream(graph: Any, *call: Any) -> None:
        list(graph.stream(*call, durability="sync", stream_mode=["messages", "updates"]))

    def ainvoke(graph: Any, *call: Any) -> None:
        runner.run(graph.ainvoke(*call, durability="sync"))

    def timed(resume: Callable[..., None], one: Any) -> float:
        _, config, asked = pause(graph)
        return seconds(partial(resume, one, Command(resume={asked: "approve"}), config))

    both = graph, guarded(graph)
    with asyncio.Runner() as runner:
        for resume in invoke, stream, ainvoke:
            times = [[timed(resume, one) for one in both] for _ in range(ROUNDS)]
            plain, checked = (1000 * median(column) for column in zip(*times, strict=True))
            yield Ratio(f"{name}: guarded {resume.__name__} / raw", checked, plain, "ms", 1.6)


def against_own_saver(name: str, graph: Any, saver: Any) -> Ratio:
    """The guard on a store, against a raw resume on LangGraph's own saver for that database."""
    saver.setup()
    plain = short_graph(saver)
    times = [
        [seconds(partial(raw, *pause(plain))), seconds(partial(answer_once, *pause(graph)))]
        for _ in range(ROUNDS)
    ]
    own, once = (1000 * median(column) for column in zip(*times, strict=True))
    return Ratio(f"{name}: resume_once / raw on {type(saver).__name__}", once, own, "ms", 1.7)


def long_thread(store: Store) -> Callable[[], Paused]:
    graph, config, _ = pause(endless_graph(store))
    for _ in range(QUESTIONS - 1):
        answer_once(*next_question(graph, config))
    return partial(next_question, graph, config)


def fill(store: Store, finished: int) -> Any:
    """Answer one thread, copy its rows in every table, and leave `WAITING` others waiting."""
    graph, database = short_graph(store.checkpointer), store.trail.database
    answer_once(*pause(graph))
    assert not database.execute("SELECT * FROM hitl_open")
    numbers = (
        "WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies WHERE n < ?)"
    )
    tables = "checkpoints", "checkpoint_blobs", database.writes_table, "hitl_decisions"
    for table in filter(database.has_table, tables):
        with database.session() as connection:
            described = connection.execute(f"SELECT * FROM {table} LIMIT 0").description
        rest = ", ".join(column[0] for column in described if column[0] not in ("id", "thread_id"))
        database.execute(
            f"INSERT INTO {table} (thread_id, {rest}) {numbers} "
            f"SELECT n || thread_id, {rest} FROM {table}, copies",
            finished,
        )
    database.execute("DELETE FROM hitl_open")  # each copy came in as a pause
    database.execute("ANALYZE")
    assert len(store.thread_ids("")) == finished
    for _ in range(WAITING):
        pause(graph)
    return graph


def crowding(name: str, small: Any, large: Any) -> Iterator[Ratio]:
    def listing(graph: Any) -> Callable[[], object]:
        assert len(inbox(graph)) == WAITING
        return partial(inbox, graph)

    def answering(graph: Any) -> Callable[[], object]:
        return partial(answer_once, *pause(graph))

    for what, prepare, rounds, limit in (
        ("inbox", listing, INBOX_ROUNDS, 1.5),
        ("resume_once", answering, ROUNDS, 1.2),
    ):
        times = [[seconds(prepare(graph)) for graph in (small, large)] for _ in range(rounds)]
        few, many = (1000 * median(column) for column in zip(*times, strict=True))
        yield Ratio(f"{name}: {what}, 10,000 threads / 1,000", many, few, "ms", limit)


def compare(name: str, one: str | Path, other: str | Path, saver: Any) -> Iterator[Ratio]:
    with ExitStack() as stack:
        store, full = (stack.enter_context(open_store(place)) for place in (one, other))
        small, large = fill(store, 1_000), fill(full, 10_000)
        yield from crowding(name, small, large)
        yield from resumes(name, partial(pause, small), ROUNDS)
        yield from through_guarded(name, small)
        yield against_own_saver(name, small, saver)
        yield from resumes(f"{name}, question {QUESTIONS}", long_thread(store), LONG_ROUNDS)


def sqlite() -> Iterator[Ratio]:
    with (
        tempfile.TemporaryDirectory() as folder,
        SqliteSaver.from_conn_string(f"{folder}/own") as saver,
    ):
        yield from compare("SQLite", Path(folder, "small"), Path(folder, "large"), saver)


def postgres() -> Iterator[Ratio]:
    if not os.environ.get("HITL_TEST_POSTGRES_URL"):
        raise SystemExit("The postgres benchmark needs a server. Run it through .ci/postgres.sh.")
    from langgraph.checkpoint.postgres import PostgresSaver

    with (
        fresh_database() as small,
        fresh_database() as large,
        fresh_database() as own,
        PostgresSaver.from_conn_string(own) as saver,
    ):
        yield from compare("PostgreSQL", small, large, saver)
