"""A thread's present status, for the review panel."""

import asyncio
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..questions import Question
from ..stores.store import Store
from ..sync_async import in_pool
from .graph_run import Run


@dataclass(frozen=True)
class Progress:
    questions: tuple[Question, ...]  # those that nobody has answered
    stalled: bool  # `recover` would go on. A run that another caller is driving looks the same.
    failure: str  # what the stalled nodes raised, if anything
    finished: bool
    next: tuple[str, ...]
    values: Any


def look(graph: Any, config: RunnableConfig, store: Store | None = None) -> Progress:
    """Read the thread without locking it. Raise `Refused` or `StoreError` if it cannot be read."""
    return _look(Run(graph, config, store))


async def alook(graph: Any, config: RunnableConfig, store: Store | None = None) -> Progress:
    run = Run(graph, config, store)
    run.loop = asyncio.get_running_loop()
    return await in_pool(_look, run)


def _look(run: Run) -> Progress:
    thread = run.read()
    with run.trail.explained():
        thread.check_owner()
        thread.check_whole()
        if thread.is_finished:
            thread.check_ending()
        decided, stalled = run.decided(thread.listed), thread.is_stalled(run.decided)
        return Progress(
            tuple(question for key, question in thread.open.items() if key not in decided),
            stalled,
            "\n".join(thread.failures) if stalled else "",
            thread.is_finished,
            thread.next,
            thread.values,
        )
