"""Finding the parts of a graph that only `ainvoke` can run."""

from collections.abc import Iterator
from typing import Any

from langgraph.pregel import Pregel


def async_nodes(graph: Pregel) -> Iterator[str]:
    """Yield each node whose function, router, tool or subgraph has no synchronous form."""
    branches = getattr(getattr(graph, "builder", None), "branches", {})
    for name, node in graph.nodes.items():
        routers = [branch.path for branch in branches.get(name, {}).values()]
        if any(map(_needs_await, [node.bound, *routers, *node.subgraphs])):
            yield name


def _needs_await(part: Any) -> bool:
    if isinstance(part, Pregel):
        return any(async_nodes(part))
    if getattr(part, "afunc", None) or getattr(part, "coroutine", None):
        tools = getattr(part, "tools_by_name", {}).values()
        return not getattr(part, "func", None) or any(map(_needs_await, tools))
    return any(map(_needs_await, getattr(part, "steps", ())))
