"""Graphs on which LangGraph cannot ensure that an answer reaches the question that was shown."""

from inspect import iscoroutinefunction
from types import CodeType
from typing import Any

from langchain_core.runnables import Runnable, RunnableParallel
from langgraph.constants import START
from langgraph.pregel import Pregel
from langgraph.types import Interrupt

from .checkpoints import Task
from .errors import Refused
from .langgraph_internals import is_edge
from .node_code import code_of, is_own_function, names_in, parts_of, reached_from
from .outcome import Status

_POOLS = {"ThreadPoolExecutor", "ContextThreadPoolExecutor"}
_AT_ONCE = {"gather", "TaskGroup", "abatch", *_POOLS}
_TAKING_PLAIN_FUNCTIONS = {"to_thread", "run_in_executor", "RunnableLambda", *_POOLS}


def check_hazards(asker: Task, question: Interrupt) -> None:
    """Raise `Refused`, with the cure, unless `asker` alone will get the answer."""
    for task in asker.path:
        if _is_cached(task):
            raise Refused(
                f"The node {task.gate} has a cache, so an earlier answer could overrule this one. "
                "Take the cache_policy off every node that asks.",
                Status.UNSUPPORTED,
            )
        if _runs_several_tools(task, question.value, task is asker):
            unseen = (
                " The node's code is out of sight. If it runs no tool, add its subgraph with "
                "add_node, where the guard can see that."
            )
            raise Refused(
                f"The node {task.gate} runs several tool calls at once. They share one list of "
                "answers, so this answer could reach another call. Give each call its own task, "
                f'with Send("{task.name}", [call]), and submit the request again.'
                + ("" if task.node else unseen),
                Status.UNSUPPORTED,
            )
    if _asks_from_threads(asker):
        raise Refused(
            f"The node {asker.gate} asks from work that it runs side by side, so this answer could "
            "reach another question. Give each piece of work its own task, with Send or @task, "
            "or call interrupt() in the node's own body.",
            Status.UNSUPPORTED,
        )
    if asker.number_of(question) is None and asker.has_stateless_subgraph:
        raise Refused(
            f"The subgraph in {asker.gate} was compiled with checkpointer=False, so it would ask "
            "again whatever the answer. Compile it without that, and submit the request again.",
            Status.UNSUPPORTED,
        )


def _is_cached(task: Task) -> bool:
    graphs = [outer.step.graph for outer in task.path if outer.step.graph]
    if not task.node or all(graph.cache is None for graph in graphs):
        return False
    return bool(task.node.cache_policy or graphs[-1].cache_policy)


def _runs_several_tools(task: Task, payload: Any, is_asker: bool) -> bool:
    state = task.send.arg if task.send else task.step.saved.checkpoint["channel_values"]
    graph = task.step.graph
    if graph is None or task.name is None:
        # The code is out of sight. Only the middleware is known to ask once for all the calls.
        is_middleware = isinstance(payload, dict) and "action_requests" in payload
        return bool(task.name) and not is_middleware and _calls_in(state) > 1
    if task.is_subgraph:
        return False
    parts = parts_of(graph, task.name)
    makes_one = is_asker and any(isinstance(part, type) and _is_tool_kind(part) for part in parts)
    if not makes_one and (not any(map(_is_tool_node, parts)) or _asks_beside_its_tools(task)):
        return False
    written = task.step.saved.checkpoint["channel_versions"]
    if not task.send and not all(
        name in state or name == START or is_edge(name) for name in written
    ):
        state = _whole_state(graph, task)
    # In the functional API, a model's message is the result of an `@task`.
    results = [value for other in task.step.tasks if not other.name for _, value in other.output]
    return max(_calls_in(state), _calls_before(results)) > 1


def _asks_beside_its_tools(task: Task) -> bool:
    """Whether the node's own code asks, and no tool of its `ToolNode` is seen to."""
    own = reached_from(task.node.bound, stop_at=_is_tool_node)
    return any(map(_asks, own)) and not any(map(_may_ask, filter(_is_tool_node, own)))


def _asks(part: Any) -> bool:
    return is_own_function(part) and "interrupt" in names_in(part.__code__)


def _may_ask(start: Any) -> bool:
    return any(_asks(part) or isinstance(part, Pregel) for part in reached_from(start))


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
    return _is_tool_kind(type(part))


def _is_tool_kind(kind: type) -> bool:
    return any(base.__name__ == "ToolNode" for base in kind.__mro__)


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
    graph = task.step.graph
    if not (graph and task.name):
        return False
    parts = parts_of(graph, task.name)
    for part in parts:
        if type(part) is RunnableParallel and sum(map(_may_ask, part.steps__.values())) > 1:
            return True
    code = code_of(graph, task.name)
    if not code or "interrupt" in code.co_names:
        return False
    names = set(names_in(code))
    if "batch" in names and any(isinstance(p, Runnable) and _may_ask(p) for p in parts[1:]):
        return True
    return bool(_AT_ONCE & names) and not _asks_through_plain_helpers(code, parts)


def _asks_through_plain_helpers(code: CodeType, parts: list[Any]) -> bool:
    """Whether all that asks is a plain function which only the node's own body can have called."""
    if _TAKING_PLAIN_FUNCTIONS.intersection(names_in(code)):
        return False
    helpers = [part for part in parts if _asks(part)]
    others = [
        part.__code__ for part in parts if is_own_function(part) and part.__code__ is not code
    ]
    others += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    elsewhere = {name for other in others for name in (*names_in(other), *other.co_freevars)}
    callable_here = {*code.co_names, *code.co_freevars} - elsewhere
    wrapped = {id(vars(part).get("func")) for part in parts if isinstance(part, Runnable)}
    return bool(helpers) and all(
        helper.__name__ in callable_here
        and "interrupt" in helper.__code__.co_names
        and not iscoroutinefunction(helper)
        and id(helper) not in wrapped
        for helper in helpers
    )
