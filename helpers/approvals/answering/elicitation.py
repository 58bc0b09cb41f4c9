"""MCP elicitation: the questions that a server asks during a tool call, and their answers.

`langchain.mcp` asks them with `interrupt()` and no `response_schema`. It passes on any content, and
raises on an answer of another shape after that answer has been saved.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..errors import Refused
from ..json_schema import Schema, validator
from ..outcome import Fault
from ..values import brief
from .requested_schema import FORMATS, UnusableSchema, flat_schema

ACTIONS = ("accept", "decline", "cancel")
_MOST_ITEMS = 1_000  # in a list, by MCP's `ElicitResult`
_LONGEST_FAULT = 300


@dataclass(frozen=True)
class Request:
    """One question of a server: a form to fill in, or an address to visit."""

    key: str
    message: Any
    url: Any = None
    requested_schema: Any = None

    def schema(self) -> Schema:
        """Return the schema of an acceptance's content. Raise `UnusableSchema` if there is none."""
        return flat_schema(self.requested_schema if self.url is None else {})


def requests_in(payload: Any) -> list[Request]:
    """Return the requests of an elicitation's payload, and none for any other payload."""
    match payload:
        case {"type": "mcp_elicitation", "requests": list(listed)}:
            requests = [request for item in listed if (request := _request(item))]
            return requests if len(requests) == len(listed) else []
    return []


def _request(item: Any) -> Request | None:
    match item:
        case {"key": str(key), "mode": "url", "url": str(url)}:
            return Request(key, item.get("message"), url)
        case {"key": str(key)}:
            return Request(key, item.get("message"), None, item.get("requested_schema"))
    return None


def responses_in(answer: Any) -> dict[str, Any] | None:
    """Return an answer's responses by their keys, or None if it has another shape."""
    match answer:
        case {"responses": dict(responses), **rest} if not rest:
            return responses
    return None


def response_faults(answer: Any, requests: list[Request]) -> list[Fault]:
    """Return what is wrong with the content in `answer`. Raise `Refused` for a wrong shape."""
    responses, keys = responses_in(answer), [request.key for request in requests]
    if responses is None:
        declined = {"responses": {key: {"action": "decline"} for key in keys}}
        raise Refused(
            f"An MCP elicitation takes a response for each request, as in {brief(declined)}. "
            'The action may also be "cancel", or "accept" with the form\'s values as "content".'
        )
    if missing := [key for key in keys if key not in responses]:
        raise Refused(f"Each request needs a response, and these have none: {brief(missing)}.")
    if extra := [key for key in responses if key not in keys]:
        raise Refused(f"The server did not ask for {brief(extra)}. Its keys are {brief(keys)}.")
    return [
        (("responses", request.key, "content", *path), message)
        for request in requests
        for path, message in _faults(responses[request.key], request)
    ]


def _faults(response: Any, request: Request) -> Iterator[Fault]:
    name = f"The response to {brief(request.key)}"
    if not isinstance(response, dict) or response.get("action") not in ACTIONS:
        raise Refused(f'{name} needs an "action" from {brief(ACTIONS)}, but is {brief(response)}.')
    if extra := sorted(response.keys() - {"action", "content"}):
        raise Refused(f'{name} may have only "action" and "content", but has {brief(extra)}.')
    content = {} if response.get("content") is None else response["content"]
    if not isinstance(content, dict):
        raise Refused(f'{name} needs a dict as its "content", but has {brief(content)}.')
    if response["action"] != "accept" or request.url is not None:
        if content:
            raise Refused(f'{name} has "content", which is sent only when a form is accepted.')
        return
    try:
        schema = request.schema()
    except UnusableSchema as problem:
        raise Refused(
            f"The request {brief(request.key)} cannot be accepted. {problem} "
            'Answer it with "decline" or "cancel".'
        ) from None
    yield from _content_faults(content, schema)


def _content_faults(content: dict[str, Any], schema: Schema) -> Iterator[Fault]:
    for name in schema["required"]:
        if name not in content:
            yield (name,), "Field required"
    for name, value in content.items():
        if name not in schema["properties"]:
            # The server would pass over a misspelt name, and use that field's default.
            yield (name,), "The server did not ask for this field"
        elif not _can_be_sent(value):
            yield (name,), f"MCP takes text, a number, a boolean or up to {_MOST_ITEMS:,} texts"
        elif error := next(validator(schema["properties"][name], FORMATS).iter_errors(value), None):
            yield (name, *error.path), str(error.cause or error.message)[:_LONGEST_FAULT]


def _can_be_sent(value: Any) -> bool:
    if isinstance(value, list):
        return len(value) <= _MOST_ITEMS and all(isinstance(item, str) for item in value)
    return not isinstance(value, dict)
