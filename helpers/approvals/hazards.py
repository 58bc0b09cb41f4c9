"""Graphs on which LangGraph cannot ensure that an answer reaches the question that was shown."""

from typing import Any

from langgraph.pregel import Pregel

from .checkpoints import Task
from .errors import Refused
from .node_code import code_of, names_in, parts_of
from .outcome import Status

_AT_ONCE = {"gather", "TaskGroup", "ThreadPoolExecutor", "ContextThreadPoolExecutor", "abatch"}


def check_hazards(asker: Task, payload: Any) -> None:
    """Raise `Refused`, with the cure, unless `asker` alone will get the answer."""
    for task in asker.path:
        if _is_cached(task):
            raise Refused(
                f"The node {task.gate} has a cache, so an earlier answer could overrule this one. "
                "Take the cache_policy off every node that asks.",
                Status.UNSUPPORTED,
            )
        if _runs_several_tools(task, payload):
            raise Refused(
                f"The node {task.gate} runs several tool calls at once. They share one list of "
                "answers, so this answer could reach another call. Give each call its own task, "
                f'with Send("{task.name}", [call]), and submit the request again.',
                Status.UNSUPPORTED,
            )
    if _asks_from_threads(asker):
        raise Refused(
            f"The node {asker.gate} asks from work that it runs side by side, so this answer could "
            "reach another question. Give each piece of work its own task, with Send or @task, "
            "or call interrupt() in the node's own body.",
            Status.UNSUPPORTED,
        )


def _is_cached(task: Task) -> bool:
    graphs = [outer.step.graph for outer in task.path if outer.step.graph]
    if not task.node or all(graph.cache is None for graph in graphs):
        return False
    return bool(task.node.cache_policy or graphs[-1].cache_policy)


def _runs_several_tools(task: Task, payload: Any) -> bool:
    state = task.send.arg if task.send else task.step.saved.checkpoint["channel_values"]
    graph = task.step.graph
    if graph is None or task.name is None:
        # The code is out of sight. Only the middleware is known to ask once for all the calls.
        is_middleware = isinstance(payload, dict) and "action_requests" in payload
        return bool(task.name) and not is_middleware and _calls_in(state) > 1
    if task.is_subgraph or not any(map(_is_tool_node, parts_of(graph, task.name))):
        return False
    if not task.send and not any(map(_messages_in, state.values())):
        state = _whole_state(graph, task)
    return _calls_in(state) > 1


def _whole_state(graph: Pregel, task: Task) -> Any:
    """Some channels keep their messages outside the checkpoint."""
    saver, config = task.step.saver, task.step.saved.config
    if task.step.caller:
        graph = task.path[0].step.graph or graph
    try:
        return saver.call("get_state", config, on=graph).values
    except ValueError:  # a subgraph that LangGraph cannot find
        return {}


def _is_tool_node(part: Any) -> bool:
    return any(kind.__name__ == "ToolNode" for kind in type(part).__mro__)


def _calls_in(state: Any) -> int:
    """How many tool calls a node that is given `state` has to run."""
    match state:
        case {"tool_call": _}:
            return 1
        case [*_, {"type": "tool_call"}]:
            return len(state)
        case dict():
            return max(map(_calls_in, filter(_messages_in, state.values())), default=0)
        case [*_, last]:
            return len(getattr(last, "tool_calls", ())) or _calls_before(state)
    return _calls_in(vars(state)) if hasattr(state, "__dict__") else 0


def _calls_before(messages: Any) -> int:
    """`ToolNode` runs the calls of the last AI message, whatever has been added after it."""
    for message in reversed(messages):
        calls = message.get("tool_calls") if isinstance(message, dict) else None
        if (calls := getattr(message, "tool_calls", calls)) is not None:
            return len(calls)
    return 0


def _messages_in(value: Any) -> bool:
    return isinstance(value, list) and bool(value)


def _asks_from_threads(task: Task) -> bool:
    code = code_of(task.step.graph, task.name) if task.step.graph and task.name else None
    return bool(code and "interrupt" not in code.co_names and _AT_ONCE & set(names_in(code)))
