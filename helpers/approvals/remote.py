"""A thread on a LangGraph server, of which only the public state can be read."""

import asyncio
from collections.abc import Container, Iterator
from datetime import datetime
from typing import Any

import httpx
from langchain_core.runnables import RunnableConfig
from langgraph.types import StateSnapshot

from .errors import Refused, StoreError
from .outcome import Status
from .questions import Question
from .steps import Steps
from .threads import Decided, Loop, Thread, unknown_thread

# A second run on a busy thread is turned away, and a caller that leaves does not stop its run.
RUN_OPTIONS = {"multitask_strategy": "reject", "on_disconnect": "continue"}


class RemoteThread(Thread):
    def __init__(self, graph: Any, config: RunnableConfig, loop: Loop) -> None:
        self.config, self._graph, self._loop = config, graph, loop
        self._state = state = self._read(config)
        if state.created_at is None:
            raise unknown_thread(config)
        self.since = datetime.fromisoformat(state.created_at)
        self.listed = self.open = {question.interrupt.id: question for question in _listed(state)}
        self.next = state.next
        self.failures = [f"{task.name}: {task.error}" for task in state.tasks if task.error]

    @property
    def values(self) -> Any:
        return self._state.values

    @property
    def is_finished(self) -> bool:
        return not self._state.tasks

    def has_work(self, decided: Container[str]) -> bool:
        unfinished = [task for task in self._state.tasks if task.result is None or task.error]
        return any(key in decided for key in self.listed) or any(
            not task.interrupts for task in unfinished
        )

    def may_go_on(self, decided: Decided) -> bool:
        """The server keeps a run going by itself, so one that merely stopped is at a breakpoint."""
        return bool(self.failures or decided(self.listed))

    def check_whole(self) -> None:
        for task in self._state.tasks:
            if task.error and task.result and task.name not in self.next:
                raise Refused(
                    f"An edge from {task.name} may have failed after the node returned, and "
                    "running on would skip the step after it. Repair the thread with "
                    f'update_state(config, task.result, as_node="{task.name}").',
                    Status.UNSUPPORTED,
                )

    def check_ending(self) -> None:
        """The server's history does not tell a failed edge from a node that was tried again."""

    def check_answerable(self, interrupt_id: str) -> None:
        """The graph's code is on the server, so nothing is known against it."""

    def make_ready(self, context: Any) -> Steps[RunnableConfig]:
        yield from ()
        return self.config

    def check_used(self, interrupt_id: str) -> None:
        """A subgraph's past is out of sight too."""

    def _read(self, config: RunnableConfig) -> StateSnapshot:
        try:
            if self._loop is None or self._graph.sync_client:
                return self._graph.get_state(config, subgraphs=True)
            reading = self._graph.aget_state(config, subgraphs=True)
            return asyncio.run_coroutine_threadsafe(reading, self._loop).result()
        except httpx.HTTPError as error:
            code = getattr(getattr(error, "response", None), "status_code", None)
            if code in (404, 422):  # 422 is for an id that is no UUID
                raise unknown_thread(config) from None
            cause = f"status {code}" if code else type(error).__name__
            raise StoreError(f"The graph's server cannot be used: {cause}.") from None


def is_invalid_answer(error: Exception) -> bool:
    """Whether the server reports that a `response_schema` turned the answer down."""
    match error.args:
        case [{"error": "ValidationError"}]:
            return True
    return False


def _listed(state: StateSnapshot) -> Iterator[Question]:
    since = datetime.fromisoformat(str(state.created_at))
    for task in state.tasks:
        inner = {}
        if isinstance(task.state, StateSnapshot) and task.state.interrupts:
            inner = {question.interrupt.id: question for question in _listed(task.state)}
        for interrupt in task.interrupts:
            if nested := inner.get(interrupt.id):
                yield Question(interrupt, f"{task.name}/{nested.gate}", nested.since)
            else:
                yield Question(interrupt, task.name, since)
