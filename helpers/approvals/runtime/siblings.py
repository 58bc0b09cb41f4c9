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

from ..sync_async import running_loop
from . import langgraph_internals as internals

_POLL_SECONDS = 0.01
_SAVE_SECONDS = 1.0  # under durability="exit", the end of a task is followed by no save
_POOL_SECONDS = 60.0  # the others may be waiting for the place that the failed node has in a pool


class FailureWaits(BaseCallbackHandler):
    """Keeps a node's exception back until each other task of its step is saved or has failed.

    `run_events.py` reports the tasks. Only an async run needs this as a callback, to await in.
    """

    run_inline = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, *, is_async: bool, has_pool: bool) -> None:
        self.is_async = is_async
        self._longest = _POOL_SECONDS if has_pool else math.inf
        self._unsaved: dict[str, tuple[Any, float]] = {}  # by task id: its metadata and a deadline
        self._runs: dict[UUID, tuple[str, Any]] = {}  # by run id: the task's id and metadata

    def started(self, run_id: UUID, task_id: str, metadata: Any) -> None:
        self._runs[run_id], self._unsaved[task_id] = (task_id, metadata), (metadata, math.inf)

    def ended(self, task_id: str) -> None:
        if found := self._unsaved.get(task_id):
            self._unsaved[task_id] = found[0], time.monotonic() + _SAVE_SECONDS

    def forget(self, task_id: str) -> bool:
        """Note that the task is being saved, or has nothing to save.

        Return whether it ended its step.
        """
        metadata, due = self._unsaved.pop(task_id, (None, math.inf))
        return due < math.inf and not self._is_busy(internals.step_in(metadata), math.inf)

    def hold(self, error: BaseException, run_id: UUID) -> None:
        """Wait in this thread. An async run waits in `on_chain_error`, before or after this."""
        step, deadline = self._cut_short(error, run_id), time.monotonic() + self._longest
        while not (self.is_async or running_loop()) and self._is_busy(step, deadline):
            time.sleep(_POLL_SECONDS)

    async def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        step, deadline = self._cut_short(error, run_id), time.monotonic() + self._longest
        while self._is_busy(step, deadline):
            await asyncio.sleep(_POLL_SECONDS)

    def _cut_short(self, error: BaseException, run_id: UUID) -> Any:
        """Return the step that this error would end, if any.

        An `@task`'s error goes to its caller.
        """
        task_id, metadata = self._runs.get(run_id, ("", None))
        self._unsaved.pop(task_id, None)
        is_failure = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        is_node = metadata and not internals.is_call(metadata)
        return internals.step_in(metadata) if is_failure and is_node else None

    def _is_busy(self, step: Any, deadline: float) -> bool:
        return any(
            internals.step_in(metadata) == step and time.monotonic() < min(due, deadline)
            for metadata, due in list(self._unsaved.values())
        )
