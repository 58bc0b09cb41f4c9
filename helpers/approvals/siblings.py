"""Letting the other nodes of a step finish when one of them fails, under the async calls.

`astream` cancels them, and loses the result of one that runs in a thread. `stream` waits for them.
"""

import asyncio
from contextlib import suppress
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.errors import GraphBubbleUp

from . import langgraph_internals as internals

_POLL_SECONDS = 0.01


class FailureWaits(BaseCallbackHandler):
    """Keeps a node's exception back until each other task of its step has ended or failed."""

    run_inline = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._running: dict[Any, dict[str, asyncio.Task[Any]]] = {}  # by step, then by task id
        self._nodes: dict[UUID, tuple[Any, str]] = {}  # by run id: the step and the task id

    def on_chain_start(self, *_: Any, run_id: UUID, metadata: Any = None, **__: Any) -> None:
        step, task_id = internals.step_in(metadata or {}), internals.task_id_in(metadata or {})
        with suppress(RuntimeError):  # in a thread, which has no loop
            running = self._running.setdefault(step, {})
            if task_id and task_id not in running and (task := asyncio.current_task()):
                running[task_id] = task
                if not internals.is_call(metadata):  # its caller gets an `@task`'s exception
                    self._nodes[run_id] = step, task_id

    async def on_chain_error(self, error: BaseException, *, run_id: UUID, **_: Any) -> None:
        is_failure = isinstance(error, Exception) and not isinstance(error, GraphBubbleUp)
        if not (is_failure and run_id in self._nodes and asyncio.get_running_loop() is self._loop):
            return
        step, task_id = self._nodes.pop(run_id)
        running = self._running[step]
        own = running.pop(task_id)
        while any(task is not own and not task.done() for task in running.values()):
            await asyncio.sleep(_POLL_SECONDS)
