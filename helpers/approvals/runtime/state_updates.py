"""Checking what `update_state` would leave to run, before any of it is saved."""

from copy import copy
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.pregel import Pregel

from ..errors import Refused
from ..outcome import Status
from . import langgraph_internals as internals


def checked_updates(saver: Any, graph: Pregel) -> Any:
    """Return a copy of `saver` that refuses a checkpoint from which a node would run.

    The guard cannot see which nodes ask, so any node may be one that a gate protects.
    """
    held: list[tuple[Any, ...]] = []  # LangGraph saves an update's writes before its checkpoint

    def check(config: RunnableConfig, checkpoint: Any, metadata: Any) -> None:
        due = internals.scheduled(graph, CheckpointTuple(config, checkpoint, metadata), saver)
        if names := sorted({task.name for task in due}):
            raise Refused(
                f"After this update the thread would go on at {', '.join(names)}, which could skip "
                "a gate. Send the values as new input instead.",
                Status.UNSUPPORTED,
            )

    def put(config: RunnableConfig, checkpoint: Any, metadata: Any, *more: Any) -> Any:
        check(config, checkpoint, metadata)
        while held:
            saver.put_writes(*held.pop(0))
        return saver.put(config, checkpoint, metadata, *more)

    async def aput(config: RunnableConfig, checkpoint: Any, metadata: Any, *more: Any) -> Any:
        check(config, checkpoint, metadata)
        while held:
            await saver.aput_writes(*held.pop(0))
        return await saver.aput(config, checkpoint, metadata, *more)

    def put_writes(*call: Any) -> None:
        held.append(call)

    async def aput_writes(*call: Any) -> None:
        held.append(call)

    view = copy(saver)
    view.put, view.aput, view.put_writes, view.aput_writes = put, aput, put_writes, aput_writes
    view.with_allowlist = lambda allowed: checked_updates(saver.with_allowlist(allowed), graph)
    return view
