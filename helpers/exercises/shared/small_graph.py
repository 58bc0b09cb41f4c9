"""A small graph, for a checker to try an attempt on."""

from collections.abc import Callable
from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph


class Practice(TypedDict, total=False):
    facts: str
    draft: str


def chain(*nodes: Callable[..., Any], beside: Callable[..., Any] | None = None) -> Any:
    """Compile `nodes` in a row. `beside` is one more node, which starts with the first."""
    builder = StateGraph(Practice).add_sequence(nodes).add_edge(START, nodes[0].__name__)
    if beside:
        builder.add_node(beside).add_edge(START, beside.__name__)
    return builder.compile(checkpointer=InMemorySaver())
