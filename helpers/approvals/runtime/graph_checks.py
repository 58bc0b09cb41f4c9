"""Whether a graph can be resumed here at all, and by which form of the call."""

import asyncio
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.pregel import Pregel
from langgraph.pregel.protocol import PregelProtocol

from ..configs import names_a_position
from ..errors import Refused
from ..outcome import Status
from ..stores.checkpointer import StoreCheckpointer
from .node_parts import parts_of, unwrapped

_WRAPPING_HOOKS = ("wrap_tool_call", "wrap_model_call")
_lacking: WeakKeyDictionary[Pregel, dict[bool, list[str]]] = WeakKeyDictionary()


def is_remote(graph: Any) -> bool:
    """Return whether `graph` stands for one on a LangGraph server, as a `RemoteGraph` does."""
    return not isinstance(graph, Pregel) and isinstance(graph, PregelProtocol)


def check_graph(graph: Any) -> None:
    """Refuse a graph whose pauses cannot be read."""
    if is_remote(graph):
        return
    if not isinstance(graph, Pregel):
        raise Refused(
            f"Expected a compiled graph, but got {type(graph).__name__}. "
            "Pass the result of builder.compile(checkpointer=...).",
            Status.UNSUPPORTED,
        )
    if not isinstance(graph.checkpointer, BaseCheckpointSaver):
        raise Refused(
            "This graph has no checkpointer, so its pause was not saved and cannot be resumed. "
            "Compile it with checkpointer=InMemorySaver(), then run it again.",
            Status.UNSUPPORTED,
        )
    if names_a_position(graph.config):
        raise Refused(
            "This graph's with_config names a checkpoint, and running from there could repeat an "
            "approved action. Leave checkpoint_id and checkpoint_ns out.",
            Status.UNSUPPORTED,
        )


def check_form(graph: Any, loop: asyncio.AbstractEventLoop | None) -> None:
    """Refuse a sync call on an async graph, or the reverse, before any answer is recorded."""
    if not (names := ", ".join(_cannot_run(graph, loop))):
        return
    if loop:
        reason = f"This graph needs invoke, because there is no async form of: {names}."
        raise Refused(f"{reason} Use resume_once and recover.", Status.UNSUPPORTED)
    reason = f"This graph needs ainvoke, because of async code in: {names}."
    raise Refused(f"{reason} Use aresume_once and arecover.", Status.UNSUPPORTED)


def needs_async(graph: Any) -> bool:
    """Return whether the graph needs the async calls, also from a thread with an event loop."""
    if not isinstance(graph, Pregel | PregelProtocol):
        return False
    is_bound_to_a_loop = hasattr(getattr(graph, "checkpointer", None), "loop")
    return is_bound_to_a_loop or bool(_cannot_run(graph, None))


def _cannot_run(graph: Any, loop: asyncio.AbstractEventLoop | None) -> list[str]:
    """Return the reason why `graph` cannot run on `loop`, or without one."""
    is_async = loop is not None
    if is_remote(graph):
        client = getattr(graph, "client" if is_async else "sync_client", True)
        return [] if client else ["its client"]
    known = _lacking.setdefault(graph, {})
    if is_async not in known:
        saver = ["its checkpointer"] * saver_lacks(graph.checkpointer, loop)
        known[is_async] = [*_nodes_lacking(graph, is_async), *saver]
    return known[is_async]


def saver_lacks(saver: Any, loop: asyncio.AbstractEventLoop | None) -> bool:
    """Return whether `saver` lacks the form of call that `loop` or None stands for.

    It tries a reading, since SqliteSaver has the async methods only to raise from them.
    """
    if not isinstance(saver, BaseCheckpointSaver) or isinstance(saver, StoreCheckpointer):
        return False
    nowhere: RunnableConfig = {"configurable": {"thread_id": "no thread", "checkpoint_ns": ""}}
    try:
        if loop:
            asyncio.run_coroutine_threadsafe(saver.aget_tuple(nowhere), loop).result()
        else:
            saver.get_tuple(nowhere)
    except Exception as error:  # any other comes again, and is reported, when the thread is read
        return isinstance(error, NotImplementedError)
    return False


def _nodes_lacking(graph: Pregel, is_async: bool) -> Iterator[str]:
    branches = getattr(getattr(graph, "builder", None), "branches", {})
    for name, node in graph.nodes.items():
        routers = [branch.path for branch in branches.get(name, {}).values()]
        if (
            any(any(_nodes_lacking(g, is_async)) for g in node.subgraphs if isinstance(g, Pregel))
            or (not is_async and any(map(_needs_await, [node.bound, *routers])))
            or any(_middleware_lacks(part, is_async) for part in parts_of(node.bound))
        ):
            yield name


def _needs_await(part: Any) -> bool:
    part = unwrapped(part)
    if getattr(part, "afunc", None) or getattr(part, "coroutine", None):
        tools = getattr(part, "tools_by_name", {}).values()
        return not getattr(part, "func", None) or any(map(_needs_await, tools))
    return any(map(_needs_await, getattr(part, "steps", ())))


def _middleware_lacks(part: Any, is_async: bool) -> bool:
    """Look for a middleware hook that lacks the sync or async form that this call needs."""
    kind = type(part)
    base = next((base for base in kind.__mro__ if base.__name__ == "AgentMiddleware"), None)
    if base is None:
        return False

    def has(hook: str) -> bool:
        return getattr(kind, hook, None) is not getattr(base, hook, None)

    wanted, other = ("a", "") if is_async else ("", "a")
    return any(has(other + hook) and not has(wanted + hook) for hook in _WRAPPING_HOOKS)
