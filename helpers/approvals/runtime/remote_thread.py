"""A thread on a LangGraph server, of which only the public state can be read."""

import asyncio
import dataclasses
import re
import time
from collections.abc import Collection, Container, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from operator import attrgetter
from typing import Any

import httpx
from langchain_core.runnables import RunnableConfig
from langgraph.constants import END
from langgraph.types import Interrupt, PregelTask, StateSnapshot
from pydantic import BaseModel

from ..configs import as_paused, thread_of
from ..errors import Refused, StoreError
from ..outcome import Status
from ..questions import Question
from ..sync_async import Steps
from .question_notes import Notes
from .threads import MOST_CLEARINGS, UPDATED, Decided, Loop, Thread, unknown_thread

SETTLE_SECONDS = 5.0  # a thread is still busy for a moment after its run's stream has ended
PAGE = 200
_SERVER_KEYS = ("graph_id", "assistant_id", "user_id", "created_by", "run_attempt")
_ON_RUN = "__hitl_on_run_created"  # carries a callback from `make_ready` to `for_the_server`
_VALIDATION = re.compile(r"\d+ validation errors? for (.*)")
_UUID = re.compile(r"[0-9a-f-]{36}", re.IGNORECASE)


class RemoteThread(Thread):
    def __init__(self, graph: Any, config: RunnableConfig, loop: Loop) -> None:
        self._graph, self._loop = graph, loop
        with _explained(unknown_thread(config)):
            self._row = self._settled("threads.get", thread_of(config))
            state = _saved_state(graph, config, loop)
        if state is None or state.created_at is None:
            raise unknown_thread(config)
        self._state: StateSnapshot = state
        metadata = state.metadata or {}
        saved = {key: value for key, value in metadata.items() if key not in _SERVER_KEYS}
        self.config = as_paused(config, saved)
        self.since = datetime.fromisoformat(state.created_at)
        # A cancelled run leaves an error on its thread, but not the status "error".
        self._was_cancelled = self._row["status"] != "error" and bool(self._row.get("error"))
        # A task keeps its error after a later success, so errors count only if the last run failed.
        self._has_failed = self._row["status"] == "error" or self._was_cancelled
        self._unchecked_runs: list[Any] = []  # that this caller started
        self.listed, self.open = {}, {}
        for question, task in _listed(state):
            key = question.interrupt.id
            self.listed[key] = question
            if not (self._has_failed and task.error) or _turned_down(task, question.interrupt):
                self.open[key] = question
        self.next, self.notes = state.next, {}
        is_update = (state.metadata or {}).get("source") == "update"
        self.was_updated = is_update and bool(state.tasks) and not self.listed
        self.stuck = self._asked_before_the_update() if self.was_updated else {}
        self.failures = [
            f"{task.name}: {task.error}"
            for task in state.tasks
            if self._has_failed and task.error and task.result is None and not self._waits(task)
        ]
        if self._was_cancelled and self.has_work(()):
            self.failures = ["The last run was cancelled on the server."]

    @property
    def values(self) -> Any:
        return self._state.values

    @property
    def is_finished(self) -> bool:
        return not self._state.tasks

    def has_work(self, decided: Container[str]) -> bool:
        unfinished = [task for task in self._state.tasks if task.result is None]
        if not unfinished:  # it stopped between its last node's end and the next checkpoint
            return self._was_cancelled and not self.is_finished
        return any(key in decided for key in self.listed) or not all(map(self._waits, unfinished))

    def may_go_on(self, decided: Decided) -> bool:
        """Return whether the thread may run on.

        On a server, one that just stopped is at a breakpoint.
        """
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
        """Do not check: the server's history cannot tell a failed edge from a retried node."""

    def check_answerable(self, interrupt_id: str) -> None:
        """Do not check: the graph's code is on the server."""
        if interrupt_id in self.stuck:
            raise Refused(UPDATED, Status.NOT_PENDING)

    def make_ready(self, context: Any, answered: Collection[str]) -> Steps[RunnableConfig]:
        yield from ()
        settings = {**self.config["configurable"], _ON_RUN: self._unchecked_runs.append}
        return {**self.config, "configurable": settings}

    def check_run(self, answered: Collection[str]) -> None:
        """Raise if the run did not reach its end. A cancelled run's stream ends with no error."""
        while self._unchecked_runs:
            ids = thread_of(self.config), self._unchecked_runs.pop()["run_id"]
            with _explained(RuntimeError("The run was cancelled on the server, and rolled back.")):
                status = self._settled("runs.get", *ids)["status"]
            if status == "interrupted":  # a run that pauses at a question is a "success"
                raise RuntimeError("The run was cancelled on the server.")
            if status != "success":
                raise RuntimeError(f"The server gives the run's status as {status!r}.")

    def _asked_before_the_update(self) -> dict[str, Question]:
        with _explained():
            where = thread_of(self.config)
            history = _ask(self._graph, self._loop, "threads.get_history", where, limit=PAGE)
        tasks = next(
            (past["tasks"] for past in history if past["metadata"]["source"] != "update"), ()
        )
        return {
            asked["id"]: Question(Interrupt(asked["value"], asked["id"]), task["name"], self.since)
            for task in tasks
            if task.get("result") is None
            for asked in task["interrupts"]
        }

    def _graph_name(self) -> str:
        """Return the graph's name.

        A `RemoteGraph` may have been given an assistant's id instead.
        """
        name: str = self._graph.assistant_id
        if not _UUID.fullmatch(name):
            return name
        missing = Refused(f"The server has no assistant {name!r}.", Status.UNSUPPORTED)
        with _explained(missing):
            return str(_ask(self._graph, self._loop, "assistants.get", name)["graph_id"])

    def work_left(self, decided: Container[str]) -> tuple[str, ...]:
        return tuple(task.name for task in self._state.tasks if task.result is None)

    def check_owner(self) -> None:
        name, owner = self._graph_name(), self._row["metadata"].get("graph_id")
        if owner not in (None, name):
            raise Refused(
                f"This thread belongs to the graph {owner!r}, and not to {name!r}. "
                "Use the graph that paused it.",
                Status.UNSUPPORTED,
            )

    def add_notes(self, notes: Notes) -> None:
        """Keep the notes for this call only, since the server cannot store them."""
        self.notes |= notes

    def end(self) -> None:
        thread = self
        for _ in range(MOST_CLEARINGS):
            if thread.is_finished:
                return
            with _explained(unknown_thread(self.config)):
                where = thread_of(self.config)
                _ask(self._graph, self._loop, "threads.update_state", where, None, as_node=END)
            thread = RemoteThread(self._graph, self.config, self._loop)

    def failed_question(self, interrupt_id: str) -> Question | None:
        raise Refused(
            "A server does not let the guard take a saved answer back. Submit the request again.",
            Status.UNSUPPORTED,
        )

    def _waits(self, task: PregelTask) -> bool:
        return bool(task.interrupts) and all(asked.id in self.open for asked in task.interrupts)

    def _failed_last(self, task: PregelTask) -> bool:
        """Return whether this task's error can be the one that ended the last run."""
        if self._was_cancelled or not (self._has_failed and task.error):
            return False
        kind = (self._row.get("error") or {}).get("error")
        if not _VALIDATION.match(str(task.error)):
            return kind != "ValidationError"
        asking = (other for _, other in _tasks(self._state) if self._waits(other))
        return kind in (None, "ValidationError") and not any(other.error for other in asking)

    def _settled(self, method: str, *ids: str) -> Any:
        """Read a thread or a run, and wait briefly if it is still running."""
        deadline = time.monotonic() + SETTLE_SECONDS
        while True:
            row = _ask(self._graph, self._loop, method, *ids)
            if row["status"] not in ("busy", "pending", "running") or time.monotonic() > deadline:
                return row
            time.sleep(0.05)


def for_the_server(config: RunnableConfig, context: Any) -> tuple[RunnableConfig, dict[str, Any]]:
    """Return the config and the options of a run.

    A second run on a busy thread is turned away, and a caller that leaves does not stop its run.
    """
    options: dict[str, Any] = {"multitask_strategy": "reject", "on_disconnect": "continue"}
    settings = dict(config["configurable"])
    options["on_run_created"] = settings.pop(_ON_RUN, None)
    if context is None:
        return {**config, "configurable": settings}, options
    # The server refuses a run with both, and gives its nodes either one under both names.
    config = {**config, "configurable": {"thread_id": settings.pop("thread_id")}}
    return config, options | {"context": settings | _fields_of(context)}


def _fields_of(context: Any) -> dict[str, Any]:
    """Return the keyword arguments from which the server builds the context again."""
    if isinstance(context, Mapping):
        return dict(context)
    if isinstance(context, BaseModel):
        return context.model_dump(by_alias=True)
    if dataclasses.is_dataclass(context):
        names = [field.name for field in dataclasses.fields(context) if field.init]
    else:  # a named tuple, or a plain object with or without slots
        names = getattr(context, "_fields", None) or getattr(context, "__slots__", None) or []
    return {name: getattr(context, name) for name in names or vars(context)}


def unfinished_threads(graph: Any, loop: Loop) -> set[str]:
    """Return the ids of the threads that may wait or have stalled.

    A thread can still wait when its status is "error", after a bad answer, or "idle", after a run
    that was rolled back or was cancelled before it began.
    """
    name = graph.assistant_id
    owner = {"assistant_id" if _UUID.fullmatch(name) else "graph_id": name}
    search = {"metadata": owner, "sort_by": "thread_id", "limit": PAGE}
    search["select"] = ["thread_id", "interrupts"]
    found = set()
    with _explained():
        for status in ("interrupted", "error", "idle"):
            for offset in count(0, PAGE):
                rows = _ask(graph, loop, "threads.search", status=status, offset=offset, **search)
                waiting = (row for row in rows if status != "idle" or row.get("interrupts"))
                found |= {row["thread_id"] for row in waiting}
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
    """Return whether the task's schema rejected the answer. After other errors it stays saved."""
    schema, error = asked.response_schema, _VALIDATION.match(str(task.error))
    if not (error and isinstance(schema, dict)):
        return False
    title = schema.get("title") or schema.get("$ref", "").rpartition("/")[2]
    # A schema with no name is reported in small letters, as in "bool" or "literal['yes','no']".
    return error[1] == title or error[1][:1].islower()


def _saved_state(graph: Any, config: RunnableConfig, loop: Loop) -> StateSnapshot | None:
    """Return None for a thread with no checkpoint, on which `RemoteGraph` raises `TypeError`."""
    try:
        if graph.sync_client:
            return graph.get_state(config, subgraphs=True)
        return _wait(graph.aget_state, loop, config, subgraphs=True)
    except TypeError:
        if _ask(graph, loop, "threads.get_state", thread_of(config))["checkpoint"]:
            raise
        return None


def _ask(graph: Any, loop: Loop, method: str, *args: Any, **options: Any) -> Any:
    if graph.sync_client:
        return attrgetter(method)(graph.sync_client)(*args, **options)
    if not graph.client:
        raise Refused("This RemoteGraph has no client. Give it a url.", Status.UNSUPPORTED)
    return _wait(attrgetter(method)(graph.client), loop, *args, **options)


def _wait(function: Any, loop: Loop, *args: Any, **options: Any) -> Any:
    if loop is None:
        raise Refused(
            "This graph's client is async. Use aresume_once, arecover and ainbox.",
            Status.UNSUPPORTED,
        )
    return asyncio.run_coroutine_threadsafe(function(*args, **options), loop).result()


@contextmanager
def _explained(if_missing: Exception | None = None) -> Iterator[None]:
    try:
        yield
    except httpx.HTTPError as error:
        code = getattr(getattr(error, "response", None), "status_code", None)
        if if_missing and code in (404, 422):  # 422 is for an id that is no UUID
            raise if_missing from None
        cause = f"status {code}" if code else type(error).__name__
        raise StoreError(f"The graph's server cannot be used: {cause}.") from None


def _tasks(state: StateSnapshot, above: str = "") -> Iterator[tuple[str, PregelTask]]:
    for task in state.tasks:
        yield above + task.name, task
        if isinstance(task.state, StateSnapshot) and task.result is None:
            yield from _tasks(task.state, f"{above}{task.name}/")


def _listed(state: StateSnapshot) -> Iterator[tuple[Question, PregelTask]]:
    """Yield each question, with the innermost task that lists it."""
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
