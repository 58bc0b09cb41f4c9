"""Whether a thread was paused by another graph that saves in the same place.

A checkpoint does not name its graph. So a thread is another's only on evidence, and one that may
merely have been paused by an earlier version of this graph is not.
"""

from typing import Any

from langgraph.pregel import Pregel

from . import langgraph_internals as internals
from .checkpoints import Step
from .tool_calls import gated_by_middleware

_AGENT = "lc_agent_name"  # from create_agent(name=...)


def other_owner(graph: Pregel, root: Step, own_payloads: list[Any]) -> str:
    """Say how the thread's graph differs from `graph`, or return "" if it may be the same.

    `own_payloads` are those that the outermost graph's nodes wait with.
    """
    checkpoint = root.saved.checkpoint
    if name := root.saved.metadata.get(_AGENT):
        is_ours = name == (graph.config or {}).get("metadata", {}).get(_AGENT)
        return "" if is_ours else f"it is the agent {name!r}"
    fields = internals.state_fields(checkpoint["channel_versions"])
    if not fields <= graph.channels.keys():
        has_no_node = not internals.nodes_in(checkpoint) & graph.nodes.keys()
        if has_no_node or not fields & graph.channels.keys():
            return f"its state has {', '.join(sorted(fields - graph.channels.keys()))}"
    wanted = {tool for payload in own_payloads for tool in gated_by_middleware(payload)}
    offered = [getattr(node.bound, "tools_by_name", {}) for node in graph.nodes.values() if wanted]
    lacking = wanted.difference(*offered)
    return f"it has the tool {', '.join(sorted(lacking))}" if lacking and any(offered) else ""
