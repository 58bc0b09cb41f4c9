"""Checks on an answer before it is recorded. A saved answer that fails makes every resume fail."""

import json
import math
import re
from copy import deepcopy
from typing import Any

from langgraph.types import Interrupt
from pydantic import TypeAdapter, ValidationError

from ..errors import Refused
from ..outcome import Fault
from ..values import brief, is_storable, to_text
from .elicitation import requests_in, response_faults

MAX_CHARACTERS = 1_000_000
_KEPT_CHARACTERS = 10_000
_INBOX_FLAGS = {
    "accept": "allow_accept",
    "edit": "allow_edit",
    "response": "allow_respond",
    "ignore": "allow_ignore",
}
_MAX_DEPTH = 50
_MAX_BITS = 63  # what a checkpoint can hold
_TOKEN = re.compile(r"\.eyJ[\w-]{16,}\.")  # the middle part of a JSON Web Token


def check_answer(answer: Any, question: Interrupt) -> None:
    """Raise `Refused` unless `answer` can be stored, replayed unchanged and used by its node."""
    _check_storable(answer)
    match question.value:
        case {"action_requests": list(calls), "review_configs": list(configs)}:
            if question.response_schema is None:
                _check_batch(answer, calls, configs)
        case payload if asked := requests_in(payload):
            if question.response_schema is None and (faults := response_faults(answer, asked)):
                raise _with_faults(tuple(faults))
        case payload if requests := _inbox_requests(payload):
            is_bare = isinstance(payload, dict) and isinstance(answer, dict)
            _check_inbox([answer] if is_bare else answer, requests)


def declares_its_answers(question: Interrupt) -> bool:
    """Return whether the payload lists its allowed answers, which `check_answer` enforces."""
    match question.value:
        case {"action_requests": list(), "review_configs": list()}:
            return question.response_schema is None
        case payload if requests_in(payload):
            return question.response_schema is None
    return bool(_inbox_requests(question.value))


def check_note(note: Any) -> None:
    if not isinstance(note, str):
        raise Refused("The note must be text.")
    _check_storable(note)


def check_schema(answer: Any, schema: TypeAdapter[Any] | None) -> None:
    """Validate the answer as `interrupt()` will, before the node's code can catch the error."""
    try:
        if schema:
            schema.validate_python(deepcopy(answer))
    except ValidationError as error:
        raise invalid(error.errors()) from None


def invalid(errors: Any = ()) -> Refused:
    """Describe a Pydantic error by its causes, without the input and the link that it quotes."""
    faults: tuple[Fault, ...] = tuple(
        (tuple(fault["loc"]), fault["msg"].removeprefix("Value error, ")) for fault in errors
    )
    return _with_faults(faults)


def _with_faults(faults: tuple[Fault, ...]) -> Refused:
    causes = "; ".join(f"{'.'.join(map(str, way)) or 'answer'}: {words}" for way, words in faults)
    reason = "The answer is not valid, and the question is still open."
    return Refused(f"{reason} {causes or 'It does not fit the response_schema.'}", faults=faults)


def for_the_trail(answer: Any) -> Any:
    """Return a refused answer as the audit trail keeps it: shortened, and with no token."""
    try:
        _check_storable(answer)
    except Refused:
        return None
    return shortened(answer)


def shortened(value: Any) -> Any:
    """Shorten a refused answer or its payload, since refusals can be many."""
    return value if len(to_text(value)) <= _KEPT_CHARACTERS else brief(value)


def _check_storable(answer: Any) -> None:
    _check_plain(answer, _MAX_DEPTH)
    text = json.dumps(answer, ensure_ascii=False)
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"The answer is longer than the limit of {MAX_CHARACTERS:,} characters.")
    if _TOKEN.search(text):
        raise Refused(
            "The answer holds a signed token, and answers are stored. "
            "Take it out, and pass reviewer=verify_token(...) instead."
        )


def _check_plain(value: Any, depth_left: int) -> None:
    if depth_left < 0:
        raise Refused(f"The answer is nested more than {_MAX_DEPTH} levels deep.")
    match value:
        case None:
            pass
        case str():
            if not is_storable(value):
                raise Refused("The answer holds a character that is not text, such as NUL.")
        case int():
            if value.bit_length() > _MAX_BITS:
                raise Refused("The answer holds a whole number that is too large to store.")
        case float():
            if not math.isfinite(value):
                raise Refused(f"The answer holds {value}, which is not a JSON number.")
        case list():
            for item in value:
                _check_plain(item, depth_left - 1)
        case dict() if all(isinstance(key, str) for key in value):
            _check_plain([*value, *value.values()], depth_left)
        case _:
            raise Refused(
                f"The answer must be plain JSON, but this {type(value).__name__} is not. "
                "Use text, numbers, True, False, None, lists, and dicts with text keys."
            )


def _check_batch(answer: Any, calls: list[Any], configs: list[Any]) -> None:
    """Check decisions for a batched `HumanInTheLoopMiddleware` request, which has no schema."""
    match answer:
        case {"decisions": list(decisions)}:
            pass
        case _:
            raise Refused('This request takes {"decisions": [...]}, one for each tool call.')
    if len(decisions) != len(calls):
        raise Refused(f"Expected {len(calls)} decision(s), one a call, but got {len(decisions)}.")
    for number, (decision, call, config) in enumerate(zip(decisions, calls, configs, strict=False)):
        if problem := _problem(decision, call["name"], config["allowed_decisions"]):
            raise Refused(f"Decision {number + 1}, for {call['name']}, {problem}.")


def _problem(decision: Any, tool: str, allowed: list[str]) -> str | None:
    if not isinstance(decision, dict) or decision.get("type") not in allowed:
        return f'needs a "type" from {brief(allowed)}, but is {brief(decision)}'
    match decision:
        case {"type": "edit", "edited_action": {"name": name, "args": dict()}}:
            # The middleware would run any other tool of the agent, whatever that tool's own rules.
            return None if name == tool else "may edit the arguments, but not change the tool"
        case {"type": "edit"}:
            return 'needs "edited_action": {"name": ..., "args": {...}}'
        case {"message": str()} | {"type": "reject", "message": None}:
            return None
        case {"type": "respond"} | {"message": _}:
            return 'needs text as its "message"'
    return None


def _inbox_requests(payload: Any) -> list[Any]:
    """Return the Agent Inbox requests in a payload, which may be one request or a list."""
    requests = payload if isinstance(payload, list) else [payload]
    for request in requests:
        match request:
            case {"action_request": dict(), "config": dict(flags)}:
                if flags.keys() & _INBOX_FLAGS.values():
                    continue
        return []
    return requests


def _check_inbox(answer: Any, requests: list[Any]) -> None:
    if not (isinstance(answer, list) and len(answer) == len(requests)):
        raise Refused(f'This request takes a list of {len(requests)}, as in [{{"type": ...}}].')
    for number, (response, request) in enumerate(zip(answer, requests, strict=True), 1):
        allowed = [kind for kind, flag in _INBOX_FLAGS.items() if request["config"].get(flag)]
        if not isinstance(response, dict) or response.get("type") not in allowed:
            raise Refused(
                f'Response {number} needs a "type" from {brief(allowed)}, but is {brief(response)}.'
            )
        match response:
            case {"type": "edit", "args": {"action": action}}:
                if action != request["action_request"].get("action"):
                    raise Refused(f"Response {number} may edit the arguments, but not the action.")
