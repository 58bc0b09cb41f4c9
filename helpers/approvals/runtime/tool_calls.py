"""Reading tool calls out of a task's input and out of a question's payload."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..values import flatten, to_text


class ToolCall(NamedTuple):
    """A tool that is about to start."""

    name: str
    args: Any
    id: str | None
    is_from_tool_node: bool
    is_inside_a_tool: bool


def is_one_of_several(call_id: str | None, given: Any) -> bool:
    """Return whether a task that was `given` this input has other calls to run beside `call_id`."""
    sizes = [len(calls) for calls in _batches(given) if call_id in (c.get("id") for c in calls)]
    return min(sizes, default=0) > 1


def has_several(given: Any) -> bool:
    return min(map(len, _batches(given)), default=0) > 1


def gated_by_middleware(payload: Any) -> list[str]:
    """Return the tools that a request of `HumanInTheLoopMiddleware` is about."""
    match payload:
        case {"action_requests": [*calls]}:
            return [str(call.get("name")) for call in calls if isinstance(call, dict)]
        case {"type": "tool_approval", "name": str(name)}:
            return [name]
    return []


def named_in(payload: Any) -> list[str]:
    """Return the tools that a request of LangChain's middleware, MCP or Agent Inbox is about."""
    if names := gated_by_middleware(payload):
        return names
    match payload:
        case {"type": "mcp_elicitation", "tool_name": str(name)} | {
            "action_request": {"action": str(name)}
        }:
            return [name]
        case [*requests]:
            return [name for request in requests for name in named_in(request)]
    return []


def edited_into(answer: Any) -> list[str]:
    """Return the tools that an answer to LangChain's middleware calls with edits."""
    match answer:
        case {"decisions": [*decisions]}:
            return [name for decision in decisions for name in edited_into(decision)]
        case {"edited_action": {"name": str(name)}}:
            return [name]
    return []


def called_by(given: Any) -> list[str]:
    """Return the tools that a `ToolNode` could call when it is `given` this input."""
    calls = min(_batches(given), key=len, default=[])  # a `Send` has its own call, and the state
    return [str(call.get("name")) for call in calls]


def is_gated(call: ToolCall, payload: Any, has_own_middleware: bool) -> bool:
    """Whether the question is about this call, and may have been asked before the tool began.

    A tool that calls `interrupt()` itself has to start before it can read its answer.
    """
    text, fields = to_text(payload), flatten(payload)
    values = list(fields.values()) if isinstance(fields, dict) else []
    if to_text(call.name) not in text:
        return False
    if call.is_inside_a_tool:
        return to_text(call.args) in text
    if call.is_from_tool_node and not (has_own_middleware or "tool_approval" in values):
        return False  # nothing but the tool can have asked
    return bool(call.id and to_text(call.id) in text) or flatten(call.args) in values


def _batches(given: Any) -> Iterator[list[Any]]:
    """Yield each list of calls that a `ToolNode` could take from `given`."""
    match given:
        case {"type": "tool_call"}:
            yield [given]
        case {"tool_calls": [*calls]}:
            yield [call for call in calls if isinstance(call, dict)]
        case dict():
            for value in given.values():
                yield from _batches(value)
        case [*_, {"type": "tool_call"}]:
            yield list(given)
        case [*items]:  # messages, of which the last with tool calls counts
            yield from next(filter(None, (list(_batches(item)) for item in reversed(items))), ())
        case _ if hasattr(given, "tool_calls"):
            yield from _batches({"tool_calls": given.tool_calls})
        case _ if hasattr(given, "__dataclass_fields__") or hasattr(type(given), "model_fields"):
            yield from _batches(getattr(given, "__dict__", {}))
