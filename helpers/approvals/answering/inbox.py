"""The inbox: every thread that is waiting for a person."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from ..configs import thread_of
from ..errors import Refused
from ..outcome import Status
from ..policy.policy import Policy, waiting_since
from ..runtime import valkey_keys
from ..runtime.graph_checks import check_graph, is_remote
from ..runtime.langgraph_internals import looks_finished
from ..runtime.local_thread import LocalThread
from ..runtime.remote_thread import unfinished_threads
from ..runtime.threads import Loop, Thread
from ..stores.checkpointer import StoreCheckpointer
from ..stores.store import Store
from ..sync_async import in_pool
from .graph_run import Run
from .guard import guard_of

_KNOWN_TO_LIST = tuple(f"langgraph.checkpoint.{name}" for name in ("memory", "sqlite", "postgres"))


@dataclass(frozen=True)
class Waiting:
    """One row of the inbox. `since`, `gate` and `deadline` are those of its first question."""

    thread_id: str
    config: RunnableConfig  # with the simple `configurable` values that the thread paused with
    interrupts: tuple[Interrupt, ...]  # the questions that nobody has answered, oldest first
    since: datetime
    gate: str | None = None
    deadline: datetime | None = None  # when the inbox was given a policy that has one
    problem: str = ""  # why a question cannot be answered now, or the thread recovered


def inbox(
    graph: Any,
    store: Store | None = None,
    *,
    prefix: str = "",
    stalled: bool = False,
    policy: Policy | None = None,
) -> list[Waiting]:
    """Return the threads of `graph` with an unanswered question, longest wait first.

    With `stalled`, return instead those that were answered but did not run on: they need
    `recover`. Only threads whose id starts with `prefix` are read.
    """
    return _rows(graph, store, prefix, stalled, policy, None)


async def ainbox(
    graph: Any,
    store: Store | None = None,
    *,
    prefix: str = "",
    stalled: bool = False,
    policy: Policy | None = None,
) -> list[Waiting]:
    """The async form of `inbox`."""
    return await in_pool(_rows, graph, store, prefix, stalled, policy, asyncio.get_running_loop())


def _rows(
    graph: Any, store: Store | None, prefix: str, stalled: bool, policy: Policy | None, loop: Loop
) -> list[Waiting]:
    check_graph(graph)
    guard = guard_of(graph)
    store, policy = guard.own("store", store), guard.own("policy", policy)
    rows = []
    for run, thread in _unfinished(graph, store, prefix, loop):
        lines = run.trail.about(run.thread_id, thread.listed | thread.stuck)
        decided = {line.interrupt_id for line in lines if line.binds}
        asked = sorted(
            (
                (waiting_since(question, (n for n in lines if n.interrupt_id == key)), question)
                for key, question in (thread.open | thread.stuck).items()
                if key not in decided
            ),
            key=lambda pair: pair[0],
        )
        with run.trail.explained():
            is_wanted = _needs_recovery(run, thread) if stalled else asked
            is_wanted = is_wanted and not _refusal(thread.check_owner)
        if is_wanted:
            since, gate = (asked[0][0], asked[0][1].gate) if asked else (thread.since, None)
            allowed = policy.expires_after if policy and asked else None
            deadline = None if allowed is None else since + allowed
            interrupts = tuple(question.interrupt for _, question in asked)
            checks = [partial(thread.check_answerable, question.id) for question in interrupts]
            problem = _refusal(thread.check_whole, *checks)
            rows.append(
                Waiting(run.thread_id, thread.config, interrupts, since, gate, deadline, problem)
            )
    return sorted(rows, key=lambda row: row.since)


def _refusal(*checks: Callable[[], None]) -> str:
    try:
        for check in checks:
            check()
    except Refused as refusal:
        return str(refusal)
    return ""


def _needs_recovery(run: Run, thread: Thread) -> bool:
    return thread.is_stalled(run.decided) and run.trail.has_decisions(run.thread_id)


def _unfinished(
    graph: Any, store: Store | None, prefix: str, loop: Loop
) -> Iterator[tuple[Run, Thread]]:
    saver: Any = None if is_remote(graph) else graph.checkpointer
    has_index = isinstance(saver, StoreCheckpointer)
    if has_index and store and store.trail.database.name != saver.database.name:
        raise Refused(
            "This graph saves elsewhere. Compile it with checkpointer=store.checkpointer.",
            Status.UNSUPPORTED,
        )
    for thread_id in saver.paused_threads(prefix) if has_index else _threads(graph, prefix, loop):
        run = Run(graph, {"configurable": {"thread_id": thread_id}}, store)
        run.loop = loop
        try:
            thread = run.read()
        except Refused as refusal:
            if refusal.status is not Status.NOT_PENDING:
                raise
            continue  # it was deleted a moment ago
        if not thread.is_finished:
            yield run, thread
        elif has_index and isinstance(thread, LocalThread):
            checkpoint = thread.root.saved.checkpoint
            if looks_finished(checkpoint) and not thread.root.saved.pending_writes:
                saver.mark_finished(thread_id, checkpoint["id"])


def _threads(graph: Any, prefix: str, loop: Loop) -> list[str]:
    if is_remote(graph):
        found = unfinished_threads(graph, loop)
    elif valkey_keys.is_valkey(graph.checkpointer):
        found = valkey_keys.threads(graph.checkpointer, prefix, loop)
    else:
        found = _all_threads(graph.checkpointer, loop)
    return sorted(thread_id for thread_id in found if thread_id.startswith(prefix))


def _all_threads(saver: Any, loop: Loop) -> set[str]:
    """List the threads of a checkpointer that has no index, by reading every checkpoint."""

    async def listed() -> set[str]:
        return {thread_of(saved.config) async for saved in saver.alist(None)}

    found = None
    with suppress(NotImplementedError, asyncio.InvalidStateError):
        found = {thread_of(saved.config) for saved in saver.list(None)}
    if found is None and loop:
        with suppress(NotImplementedError):
            found = asyncio.run_coroutine_threadsafe(listed(), loop).result()
    if found is None:
        raise Refused(
            "This graph's checkpointer cannot list its threads here. If it is async, use ainbox. "
            "Otherwise compile the graph with checkpointer=store.checkpointer.",
            Status.UNSUPPORTED,
        )
    if not found and not saver.list.__module__.startswith(_KNOWN_TO_LIST):
        raise Refused(
            "This graph's checkpointer lists no thread at all. It may be empty, or unable to list "
            "them, and so hide waiting ones. If it has threads, keep your own list of their ids, "
            "or compile the graph with checkpointer=store.checkpointer.",
            Status.UNSUPPORTED,
        )
    return found
