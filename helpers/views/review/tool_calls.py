"""The tool calls of a run, and the result of each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage

from helpers.language import translatable
from helpers.views.tables import plain

# The middleware puts this before an edited call's result. It is meant for the model.
_EDIT_NOTICE = re.compile(r"\ANote: a human reviewer replaced .*\n\nTool response:\n?")


class ToolStatus(StrEnum):
    RAN = translatable("ran")
    HAS_RESULT = translatable("has a result")
    FAILED = translatable("failed")
    DID_NOT_RUN = translatable("did not run")


@dataclass(frozen=True)
class Call:
    """A call as the model proposed it. Some requests do not give its id."""

    name: str
    args: Mapping[str, Any]
    id: str | None = None


@dataclass(frozen=True)
class Reviewed:
    """A call that the reviewer decided on."""

    call: Call
    edited_args: Mapping[str, Any] | None = None
    will_run: bool = False  # known only for the middleware; a custom gate may do anything


@dataclass(frozen=True)
class ToolResult:
    name: str
    status: ToolStatus
    text: str
    args: Mapping[str, Any] | None
    was_reviewed: bool


class ToolCalls:
    """Gathers calls and their results from a run's messages."""

    def __init__(self) -> None:
        self._calls: dict[str, Call] = {}
        self._results: dict[str, ToolMessage] = {}
        self._old: set[str] = set()

    def start_from(self, values: Any) -> None:
        """Prepare for a run from a state with these values. Its old tool results are ignored."""
        self._old = {m.tool_call_id for m in _messages(values) if isinstance(m, ToolMessage)}
        self.read(values)

    def read(self, update: Any) -> None:
        for message in _messages(update):
            if isinstance(message, AIMessage):
                for call in message.tool_calls:
                    self._calls[str(call["id"])] = Call(call["name"], plain(call["args"]))
            elif message.tool_call_id not in self._old:
                self._results[message.tool_call_id] = message

    def results(self, reviewed: Sequence[Reviewed]) -> list[ToolResult]:
        """Return the results of `reviewed` in that order, then the others in the model's order."""
        waiting = [key for key in {**self._calls, **self._results} if key in self._results]
        found = []
        for review in reviewed:
            if key := next((key for key in waiting if self._is_call(key, review.call)), None):
                waiting.remove(key)
                found.append(self._result(key, review))
        return found + [self._result(key, None) for key in waiting]

    def _is_call(self, key: str, call: Call) -> bool:
        return key == call.id if call.id else self._calls.get(key) == call

    def _result(self, key: str, review: Reviewed | None) -> ToolResult:
        message, call = self._results[key], review.call if review else self._calls.get(key)
        args = call.args if call else None
        if review and review.edited_args is not None:
            args = review.edited_args
        name = message.name or (call.name if call else "tool")
        text = _EDIT_NOTICE.sub("", message.text, count=1)
        return ToolResult(name, _status(message, review), text, args, review is not None)


def _status(message: ToolMessage, review: Reviewed | None) -> ToolStatus:
    if message.additional_kwargs.get("lc_data", {}).get("decision") in ("reject", "respond"):
        return ToolStatus.DID_NOT_RUN
    if message.status == "error":
        return ToolStatus.FAILED
    # Any node can write a tool message, so one alone does not show that the tool ran.
    return ToolStatus.RAN if review and review.will_run else ToolStatus.HAS_RESULT


def _messages(update: Any) -> Iterator[AIMessage | ToolMessage]:
    for values in update if isinstance(update, list) else [update]:
        messages = values.get("messages") if isinstance(values, dict) else None
        for message in messages if isinstance(messages, list) else [messages]:
            if isinstance(message, AIMessage | ToolMessage):
                yield message
            elif isinstance(message, dict) and message.get("type") == "tool":  # from a server
                yield ToolMessage.model_construct(**message)
            elif isinstance(message, dict) and message.get("type") == "ai":
                yield AIMessage.model_construct(**message)
