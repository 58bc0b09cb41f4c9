"""Reporting a run's events to its `Delivery`, through the config alone. Nothing is patched."""

import logging
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from copy import copy
from functools import partial
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import ensure_config, merge_configs
from langgraph.errors import GraphBubbleUp, GraphInterrupt, ParentCommand

from ..stores.checkpointer import ENDS_STEP
from ..stores.fence import fenced
from ..stores.locks import Lock
from . import langgraph_internals as internals
from .checkpoints import Step
from .delivery import Delivery
from .interrupt_call import Answers
from .paused_task import Stopped
from .question_notes import as_writes, is_note
from .siblings import FailureWaits
from .tool_calls import ToolCall

_DELIVERY: ContextVar[Delivery | None] = ContextVar("delivery", default=None)
_IN_LEDGER: ContextVar[bool] = ContextVar("in_ledger", default=False)


def watched(
    config: RunnableConfig, saver: Any, delivery: Delivery, waits: FailureWaits, lock: Lock
) -> RunnableConfig:
    """Return a config that reports the run's events to `delivery`, which can stop the run."""
    config = internals.saved_by(_view(fenced(saver, lock), delivery, waits), config)
    callbacks: Any = [_GuardEvents(delivery, waits, lock), *[waits] * waits.is_async]
    if config.get("callbacks"):
        callbacks = merge_configs(config, {"callbacks": callbacks})["callbacks"]
    return {**config, "callbacks": callbacks}


def delivering(delivery: Delivery | None) -> AbstractContextManager[None]:
    """Mark the code inside as part of this guarded run."""
    return _set(_DELIVERY, delivery)


def in_ledger() -> AbstractContextManager[None]:
    """Mark the code inside as work that a rerun of its node does not repeat."""
    return _set(_IN_LEDGER, True)


def answers_being_sent() -> dict[str, Any]:
    """Return the guarded run's answers by interrupt id. A callback sees None as its input."""
    return delivery.answers if (delivery := _DELIVERY.get()) else {}


def check_new_effect() -> None:
    """Stop the present task, if it is part of a guarded run and has not read its answer."""
    if delivery := _DELIVERY.get():
        delivery.starts_effect(internals.task_ids_in(ensure_config().get("configurable", {})))


@contextmanager
def _set(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    before = variable.set(value)
    try:
        yield
    finally:
        variable.reset(before)


def _view(saver: Any, delivery: Delivery, waits: FailureWaits) -> Any:
    """A copy of `saver` that gives each task a checked list in place of its saved answers."""
    root = delivery.thread.root

    def is_ours(config: RunnableConfig) -> bool:
        return str(config["configurable"]["thread_id"]) == root.thread_id

    def loaded(config: RunnableConfig, saved: Any) -> Any:
        where = config["configurable"]
        if not is_ours(config) or where.get("checkpoint_id"):
            return saved
        if saved is None:
            return delivery.starts_subgraph(internals.caller_of(where.get("checkpoint_ns", "")))
        tasks = delivery.loaded(Step(root.saver, saved).saved_tasks())
        writes = [
            write
            for write in saved.pending_writes or ()
            if not (is_note(write[0]) or (write[0] in tasks and write[1] == internals.RESUME))
        ]
        for task_id, task in tasks.items():
            writes.append((task_id, internals.RESUME, Answers(partial(delivery.asks, task))))
        return saved._replace(pending_writes=writes)

    def to_write(config: RunnableConfig, writes: Any, task_id: str, path: str) -> list[Any]:
        if waits.forget(task_id):
            config = {**config, "configurable": {**config["configurable"], ENDS_STEP: True}}
        notes, writes = delivery.saving(task_id, writes)
        calls = [(root.saved.config, *note) for note in as_writes(notes)]
        return [*calls, (config, writes, task_id, path)] if writes else calls

    def check_step(config: RunnableConfig, checkpoint: Any) -> None:
        if (before := config["configurable"].get("checkpoint_id")) != checkpoint["id"]:
            delivery.leaves(before)

    async def aget_tuple(config: RunnableConfig) -> Any:
        return loaded(config, await saver.aget_tuple(config))

    def put(config: RunnableConfig, checkpoint: Any, *more: Any) -> Any:
        check_step(config, checkpoint)
        return saver.put(config, checkpoint, *more)

    async def aput(config: RunnableConfig, checkpoint: Any, *more: Any) -> Any:
        check_step(config, checkpoint)
        return await saver.aput(config, checkpoint, *more)

    def put_writes(config: RunnableConfig, writes: Any, task_id: str, task_path: str = "") -> None:
        for call in to_write(config, writes, task_id, task_path):
            saver.put_writes(*call)

    async def aput_writes(
        config: RunnableConfig, writes: Any, task_id: str, task_path: str = ""
    ) -> None:
        for call in to_write(config, writes, task_id, task_path):
            await saver.aput_writes(*call)

    view = copy(saver)
    view.get_tuple = lambda config: loaded(config, saver.get_tuple(config))
    view.aget_tuple, view.put, view.aput = aget_tuple, put, aput
    view.put_writes, view.aput_writes = put_writes, aput_writes
    view.with_allowlist = lambda allowed: _view(saver.with_allowlist(allowed), delivery, waits)
    return view


class _GuardEvents(BaseCallbackHandler):
    raise_error = run_inline = True
    ignore_llm = ignore_chat_model = ignore_retriever = ignore_custom_event = True

    def __init__(self, delivery: Delivery, waits: FailureWaits, lock: Lock) -> None:
        self._delivery, self._waits, self._lock = delivery, waits, lock
        self._task_of: dict[UUID | None, str] = {}  # by run id
        # The runs that are a task, and not a part of one, each with the task that called it.
        self._whole_tasks: dict[UUID, str] = {}
        self._in_tools: set[UUID] = set()

    def on_chain_start(
        self, *args: Any, run_id: UUID, parent_run_id: UUID | None = None, **more: Any
    ) -> None:
        metadata = more.get("metadata") or {}
        task_id = self._task_of[run_id] = internals.task_id_in(metadata)
        if parent_run_id in self._task_of and task_id != self._task_of[parent_run_id]:
            caller = internals.replaced_by(metadata) or self._task_of[parent_run_id]
            self._whole_tasks[run_id] = caller
            name, is_call = metadata.get("langgraph_node", ""), internals.is_call(metadata)
            if internals.is_pushed(metadata):  # it begins with no checkpoint before it
                self._lock.check()
            self._at_edge(self._delivery.starts, task_id, name, args[1], caller, is_call)
            self._waits.started(run_id, task_id, metadata)
        elif parent_run_id in self._in_tools:
            self._in_tools.add(run_id)
        elif parent_run_id in self._whole_tasks and internals.is_later_part(more.get("tags") or ()):
            self._delivery.goes_on(task_id)

    def on_chain_end(self, *_: Any, run_id: UUID, **__: Any) -> None:
        if run_id in self._whole_tasks:
            self._waits.ended(self._task_of[run_id])
            self._at_edge(self._delivery.ends, self._task_of[run_id])
            self._delivery.saved_for(self._whole_tasks[run_id])

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if run_id not in self._whole_tasks:
            return
        task_id = self._task_of[run_id]
        self._waits.hold(error, run_id)
        if isinstance(error, ParentCommand):
            self.on_chain_end(run_id=run_id)
        elif isinstance(error, Stopped):
            self._delivery.was_stopped(task_id)
        elif isinstance(error, GraphInterrupt) and not any(error.args):
            self._delivery.met_breakpoint = True

    def _at_edge(self, event: Callable[..., None], task_id: str, *details: Any) -> None:
        """Run a check at a task's start or end, where LangChain calls no `on_chain_error`."""
        try:
            event(task_id, *details)
        except Stopped:
            self._waits.forget(task_id)
            self._delivery.was_stopped(task_id)
            raise

    def on_tool_start(
        self, *args: Any, run_id: UUID, parent_run_id: UUID | None = None, **more: Any
    ) -> None:
        metadata = more.get("metadata") or {}
        task_id = self._task_of[run_id] = internals.task_id_in(metadata)
        call = ToolCall(
            args[0]["name"],
            more.get("inputs"),
            more.get("tool_call_id"),
            internals.is_from_tool_node(metadata),
            parent_run_id in self._in_tools,
        )
        self._in_tools.add(run_id)
        self._delivery.starts_tool(task_id, call)

    def on_tool_end(self, *_: Any, run_id: UUID, **__: Any) -> None:
        if not _IN_LEDGER.get():
            self._delivery.ran_tool(self._task_of[run_id])

    def on_tool_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        if not isinstance(error, GraphBubbleUp):
            self.on_tool_end(run_id=run_id)


def _is_not_a_stop(record: logging.LogRecord) -> bool:
    """Filter LangChain's log of callback errors: the guard raises to pause or stop a task."""
    return not (isinstance(record.args, tuple) and _GuardEvents.__name__ in record.args)


logging.getLogger("langchain_core.callbacks.manager").addFilter(_is_not_a_stop)
