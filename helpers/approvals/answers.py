"""Checks on an answer that must pass before it is recorded, because a bad one jams the thread."""

import json
import math
import re
from typing import Any

from langgraph.types import Interrupt

from .errors import Refused
from .values import brief, is_storable, to_text

MAX_CHARACTERS = 1_000_000
_KEPT_CHARACTERS = 10_000
_APPROVALS = ("approve", "approved", "accept", "edit", "yes", "y", "true", "ok", "승인", "네", "예")
_DECIDING_FIELDS = {"decision", "decisions", "action", "type", "approve", "approved"}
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


def for_the_trail(answer: Any) -> Any:
    """What is kept of a refused answer: never a token, and only the start of a long one."""
    try:
        _check_storable(answer)
    except Refused:
        return None
    return answer if len(to_text(answer)) <= _KEPT_CHARACTERS else brief(answer)


def reads_as_approval(answer: Any) -> bool:
    """Whether an answer is plainly a yes. It cannot know what a node makes of other words."""
    match answer:
        case str():
            return answer.strip().casefold() in _APPROVALS
        case list():
            return any(map(reads_as_approval, answer))
        case dict():
            return any(reads_as_approval(answer[key]) for key in answer.keys() & _DECIDING_FIELDS)
    return answer is True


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
    """A batched `HumanInTheLoopMiddleware` request has no schema, and fails after the pause."""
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
