"""Letting the other nodes of a step finish and be saved when one of them fails.

`astream` cancels them, and loses the result of one that runs in a thread. `stream` waits for them,
but can close its pool just before the last result is saved.
"""

import asyncio
import math
import time
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.errors import GraphBubbleUp

from . import langgraph_internals as internals
from .steps import has_loop

_POLL_SECONDS = 0.01
_SAVE_SECONDS = 1.0  # under durability="exit", the end of a task is followed by no save
_POOL_SECONDS = 60.0  # the others may be waiting for the place that the failed node has in a pool


class FailureWaits(BaseCallbackHandler):
    """Keeps a node's exception back until each other task of its step is saved or has failed."""

    run_inline = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, has_pool: bool = True) -> None:
        self._longest = _POOL_SECONDS if has_pool else math.inf
        self._unsaved: dict[str, tuple[Any, float]] = {}  # by task id: its step, and a deadline
        self._tasks: dict[UUID, tuple[str, bool]] = {}  # by run id: the id, and if it is an `@task`

    def saved(self, task_id: str) -> None:
        self._unsaved.pop(task_id, None)

    def on_chain_start(self, *_: Any, run_id: UUID, metadata: Any = None, **__: Any) -> None:
        task_id = internals.task_id_in(metadata or {})
        if task_id and task_id not in self._unsaved:
            self._unsaved[task_id] = internals.step_in(metadata), math.inf
            self._tasks[run_id] = task_id, internals.is_call(metadata)

    def on_chain_end(self, *_: Any, run_id: UUID, **__: Any) -> None:
        task_id, _is_call = self._tasks.pop(run_id, ("", False))
        if found := self._unsaved.get(task_id):
            self._unsaved[task_id] = found[0], time.monotonic() + _SAVE_SECONDS

    def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> Any:
        step, deadline = self._failed(error, run_id), time.monotonic() + self._longest
        while not has_loop() and self._is_busy(step, deadline):
            time.sleep(_POLL_SECONDS)

    def _failed(self, error: BaseException, run_id: UUID) -> Any:
        """Return the step that this error would cut short. An `@task`'s goes to its caller."""
        task_id, is_call = self._tasks.pop(run_id, ("", False))
        step, _ = self._unsaved.pop(task_id, (None, 0))
        is_failure = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        return step if is_failure and not is_call else None

    def _is_busy(self, step: Any, deadline: float) -> bool:
        others = list(self._unsaved.values())
        return any(at == step and time.monotonic() < min(due, deadline) for at, due in others)


class AsyncFailureWaits(FailureWaits):
    async def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        step, deadline = self._failed(error, run_id), time.monotonic() + self._longest
        while self._is_busy(step, deadline):
            await asyncio.sleep(_POLL_SECONDS)
