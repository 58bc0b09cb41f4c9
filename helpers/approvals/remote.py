"""A thread on a LangGraph server, of which only the public state can be read."""

import asyncio
import re
import time
from collections.abc import Container, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from typing import Any

import httpx
from langchain_core.runnables import RunnableConfig
from langgraph.constants import END
from langgraph.types import Interrupt, PregelTask, StateSnapshot

from .configs import as_paused, thread_of
from .errors import Refused, StoreError
from .notes import Notes
from .outcome import Status
from .questions import Question
from .steps import Steps
from .threads import MOST_CLEARINGS, Decided, Loop, Thread, unknown_thread

SETTLE_SECONDS = 5.0  # a thread is still busy for a moment after its run's stream has ended
PAGE = 200
_SERVER_KEYS = ("graph_id", "assistant_id", "user_id", "created_by", "run_attempt")
_VALIDATION = re.compile(r"\d+ validation errors? for (.*)")
_UUID = re.compile(r"[0-9a-f-]{36}", re.IGNORECASE)


class RemoteThread(Thread):
    def __init__(self, graph: Any, config: RunnableConfig, loop: Loop) -> None:
        self._graph, self._loop = graph, loop
        with _explained(config):
            self._row = self._settled(thread_of(config))
            if graph.sync_client:
                state = graph.get_state(config, subgraphs=True)
            else:
                state = _wait(graph.aget_state, loop, config, subgraphs=True)
        if state.created_at is None:
            raise unknown_thread(config)
        self._state: StateSnapshot = state
        saved = {key: value for key, value in state.metadata.items() if key not in _SERVER_KEYS}
        self.config = as_paused(config, saved)
        self.since = datetime.fromisoformat(state.created_at)
        # A task keeps its error after a later success, so errors count only if the last run failed.
        self._has_failed = self._row["status"] == "error"
        self.listed, self.open = {}, {}
        for question, task in _listed(state):
            key = question.interrupt.id
            self.listed[key] = question
            if not (self._has_failed and task.error) or _turned_down(task, question.interrupt):
                self.open[key] = question
        self.next, self.stuck, self.notes = state.next, {}, {}
        self.failures = [
            f"{task.name}: {task.error}"
            for task in state.tasks
            if self._has_failed and task.error and task.result is None and not self._waits(task)
        ]

    @property
    def values(self) -> Any:
        return self._state.values

    @property
    def is_finished(self) -> bool:
        return not self._state.tasks

    def has_work(self, decided: Container[str]) -> bool:
        unfinished = [task for task in self._state.tasks if task.result is None]
        return any(key in decided for key in self.listed) or not all(map(self._waits, unfinished))

    def may_go_on(self, decided: Decided) -> bool:
        """The server keeps a run going by itself, so one that merely stopped is at a breakpoint."""
        return bool(self.failures or decided(self.listed))

    def check_whole(self) -> None:
        if self._row["status"] == "busy":
            raise Refused(
                "The server is running this thread now. Try again when that run has ended.",
                Status.UNAVAILABLE,
            )
        for way, task in _tasks(self._state):
            if task.result is not None and self._failed_last(task):
                where = "config" if way == task.name else "subgraph_state.config"
                raise Refused(
                    f"An edge from {way} may have failed after the node returned, and running on "
                    "would skip the step after it. To follow the edge again, call "
                    f'update_state({where}, task.result, as_node="{task.name}"), '
                    "then invoke(None, config).",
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

    def work_left(self, decided: Container[str]) -> tuple[str, ...]:
        return tuple(task.name for task in self._state.tasks if task.result is None)

    def check_owner(self) -> None:
        name, owner = self._graph.assistant_id, self._row["metadata"].get("graph_id")
        if owner not in (None, name) and not _UUID.fullmatch(name):
            raise Refused(
                f"This thread belongs to the graph {owner!r}, and not to {name!r}. "
                "Use the graph that paused it.",
                Status.UNSUPPORTED,
            )

    def add_notes(self, notes: Notes) -> None:
        """A server has no place for them, so they last for one call."""
        self.notes |= notes

    def end(self) -> None:
        thread = self
        for _ in range(MOST_CLEARINGS):
            if thread.is_finished:
                return
            with _explained(self.config):
                where = thread_of(self.config)
                _ask(self._graph, self._loop, "update_state", where, None, as_node=END)
            thread = RemoteThread(self._graph, self.config, self._loop)

    def failed_question(self, interrupt_id: str) -> Question | None:
        raise Refused(
            "A server does not let the guard take a saved answer back. Submit the request again.",
            Status.UNSUPPORTED,
        )

    def _waits(self, task: PregelTask) -> bool:
        return bool(task.interrupts) and all(asked.id in self.open for asked in task.interrupts)

    def _failed_last(self, task: PregelTask) -> bool:
        """Whether this task's error can be the one that ended the last run."""
        if not (self._has_failed and task.error):
            return False
        kind = (self._row.get("error") or {}).get("error")
        if not _VALIDATION.match(str(task.error)):
            return kind != "ValidationError"
        asking = (other for _, other in _tasks(self._state) if self._waits(other))
        return kind in (None, "ValidationError") and not any(other.error for other in asking)

    def _settled(self, thread_id: str) -> Any:
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            row = _ask(self._graph, self._loop, "get", thread_id)
            if row["status"] != "busy" or time.monotonic() > deadline:
                return row
            time.sleep(0.05)


def for_the_server(config: RunnableConfig, context: Any) -> tuple[RunnableConfig, dict[str, Any]]:
    """The config and the options of a run.

    A second run on a busy thread is turned away, and a caller that leaves does not stop its run.
    """
    options: dict[str, Any] = {"multitask_strategy": "reject", "on_disconnect": "continue"}
    if context is None:
        return config, options
    # The server refuses a run with both, and gives its nodes either one under both names.
    settings = dict(config["configurable"])
    config = {**config, "configurable": {"thread_id": settings.pop("thread_id")}}
    given = context if isinstance(context, dict) else vars(context)
    return config, options | {"context": settings | given}


def unfinished_threads(graph: Any, loop: Loop) -> set[str]:
    """After a bad answer a thread still waits, but its status is "error"."""
    name = graph.assistant_id
    owner = {"assistant_id" if _UUID.fullmatch(name) else "graph_id": name}
    search = {"metadata": owner, "select": ["thread_id"], "sort_by": "thread_id", "limit": PAGE}
    found = set()
    with _explained():
        for status in ("interrupted", "error"):
            for offset in count(0, PAGE):
                rows = _ask(graph, loop, "search", status=status, offset=offset, **search)
                found |= {row["thread_id"] for row in rows}
                if len(rows) < PAGE:
                    break
    return found


def is_invalid_answer(error: Exception) -> bool:
    """Whether the server reports that a `response_schema` may have turned the answer down."""
    match error.args:
        case [{"error": "ValidationError"}]:
            return True
    return False


def _turned_down(task: PregelTask, asked: Interrupt) -> bool:
    """Whether the task's error is its schema's. After any other, its answer is saved for good."""
    schema, error = asked.response_schema, _VALIDATION.match(str(task.error))
    if not (error and isinstance(schema, dict)):
        return False
    title = schema.get("title") or schema.get("$ref", "").rpartition("/")[2]
    # A schema with no name is reported in small letters, as in "bool" or "literal['yes','no']".
    return error[1] == title or error[1][:1].islower()


def _ask(graph: Any, loop: Loop, method: str, *args: Any, **options: Any) -> Any:
    if graph.sync_client:
        return getattr(graph.sync_client.threads, method)(*args, **options)
    if not graph.client:
        raise Refused("This RemoteGraph has no client. Give it a url.", Status.UNSUPPORTED)
    return _wait(getattr(graph.client.threads, method), loop, *args, **options)


def _wait(function: Any, loop: Loop, *args: Any, **options: Any) -> Any:
    if loop is None:
        raise Refused(
            "This graph's client is async. Use aresume_once, arecover and ainbox.",
            Status.UNSUPPORTED,
        )
    return asyncio.run_coroutine_threadsafe(function(*args, **options), loop).result()


@contextmanager
def _explained(config: RunnableConfig | None = None) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPError as error:
        code = getattr(getattr(error, "response", None), "status_code", None)
        if config and code in (404, 422):  # 422 is for an id that is no UUID
            raise unknown_thread(config) from None
        cause = f"status {code}" if code else type(error).__name__
        raise StoreError(f"The graph's server cannot be used: {cause}.") from None


def _tasks(state: StateSnapshot, above: str = "") -> Iterator[tuple[str, PregelTask]]:
    for task in state.tasks:
        yield above + task.name, task
        if isinstance(task.state, StateSnapshot) and task.result is None:
            yield from _tasks(task.state, f"{above}{task.name}/")


def _listed(state: StateSnapshot) -> Iterator[tuple[Question, PregelTask]]:
    """Each question, with the innermost task that lists it."""
    for task in (task for task in state.tasks if task.result is None):
        below = _listed(task.state) if isinstance(task.state, StateSnapshot) else ()
        inner = {question.interrupt.id: (question, asker) for question, asker in below}
        for interrupt in task.interrupts:
            if interrupt.id in inner:
                nested, asker = inner[interrupt.id]
                yield Question(interrupt, f"{task.name}/{nested.gate}", nested.since), asker
            else:
                since = datetime.fromisoformat(str(state.created_at))
                yield Question(interrupt, task.name, since), task
