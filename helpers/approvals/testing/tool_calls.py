"""Record the errors and the `interrupt()` calls of a graph's tools, which its output hides."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import ensure_config
from langgraph.errors import GraphInterrupt

from . import lockstep


@dataclass
class _Task:
    """One run of one node, across its resumes."""

    thread: int = 0
    unfinished: set[UUID] = field(default_factory=set)  # running, or paused in this attempt
    calls_that_asked: set[str] = field(default_factory=set)
    is_concurrent: bool = False


class ToolCalls(BaseCallbackHandler):
    """`errors` holds what tools raised, which a ToolNode may have turned into a message."""

    run_inline = True

    def __init__(self) -> None:
        self.errors: list[BaseException] = []
        self.on_a_loop = False
        self._tasks: dict[Any, _Task] = defaultdict(_Task)
        self._calls: dict[UUID, tuple[_Task, str]] = {}

    @property
    def share_answers(self) -> bool:
        """Whether two calls that run side by side in one task have both called `interrupt`."""
        tasks = list(self._tasks.values())
        return any(task.is_concurrent and len(task.calls_that_asked) > 1 for task in tasks)

    def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        if details.get("name") == (details.get("metadata") or {}).get("langgraph_node"):
            task = self._task(details)
            task.thread = threading.get_ident()
            task.unfinished.clear()

    def on_tool_start(self, serialized: Any, input_str: str, **details: Any) -> None:
        if lockstep.is_racing() or not details.get("tool_call_id"):
            return
        task = self._task(details)
        if self.on_a_loop:  # there, a ToolNode starts every call, whatever max_concurrency says
            task.is_concurrent |= bool(task.unfinished)
        elif ensure_config().get("max_concurrency") != 1:
            # A pool may happen to run its calls in turn, so its thread is evidence enough.
            task.is_concurrent |= task.thread != threading.get_ident()
        task.unfinished.add(details["run_id"])
        self._calls[details["run_id"]] = task, details["tool_call_id"]

    def on_tool_end(self, output: Any, **details: Any) -> None:
        self._end(details["run_id"], asked=False)

    def on_tool_error(self, error: BaseException, **details: Any) -> None:
        self.errors.append(error)
        self._end(details["run_id"], asked=isinstance(error, GraphInterrupt))

    def _task(self, details: dict[str, Any]) -> _Task:
        return self._tasks[(details.get("metadata") or {}).get("langgraph_checkpoint_ns")]

    def _end(self, run: UUID, asked: bool) -> None:
        if run in self._calls:
            task, call = self._calls.pop(run)
            if asked:
                task.calls_that_asked.add(call)
            else:
                task.unfinished.discard(run)
