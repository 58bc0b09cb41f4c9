"""What an answer means, as far as its own words and its question's schema can show."""

from collections.abc import Iterator
from typing import Any

from langgraph.types import Interrupt

from ..json_schema import referenced
from .answer_checks import declares_its_answers
from .elicitation import ACTIONS, responses_in

_APPROVALS = (
    "approve",
    "approved",
    "accept",
    "accepted",
    "confirm",
    "confirmed",
    "edit",
    "yes",
    "y",
    "true",
    "ok",
    "승인",
    "네",
    "예",
)
_REJECTIONS = (
    *("reject", "rejected", "deny", "denied", "decline", "refuse", "no", "n", "false", "ignore"),
    *("cancel", "abort", "discard", "drop", "skip", "stop", "hold", "expire", "expired"),
    *("거절", "거부", "반려", "취소", "보류", "아니요", "아니오"),
)
_DECIDING_FIELDS = {"decision", "decisions", "action", "type", "approve", "approved"}


def reads_as_approval(answer: Any) -> bool:
    """Return whether an answer is a known word for yes. A node may accept other words too."""
    match answer:
        case str():
            return answer.strip().casefold() in _APPROVALS
        case list():
            return any(map(reads_as_approval, answer))
        case dict() if responses := responses_in(answer):
            return any(map(reads_as_approval, responses.values()))
        case dict():
            return any(reads_as_approval(answer[key]) for key in answer.keys() & _DECIDING_FIELDS)
    return answer is True


def is_a_choice_against(answer: Any, question: Interrupt) -> bool:
    """Return whether `answer` is among the question's choices, and rejects in each of them."""
    if declares_its_answers(question):
        return not reads_as_approval(answer)
    schema = question.response_schema or {}
    chosen = list(_choices(answer, schema, schema))
    return bool(chosen) and all(map(is_rejection, chosen))


def without_reasons(answer: Any) -> Any:
    """Return `answer` without the free text of each rejection, so two can be compared."""
    if isinstance(answer, list):
        return [without_reasons(item) for item in answer]
    if not isinstance(answer, dict):
        return answer
    if (responses := responses_in(answer)) and all(map(_is_response, responses.values())):
        # A server names its form's fields. {"action": "drop", "table": ...} there is no rejection.
        return {key: [part["action"], part.get("content") or {}] for key, part in responses.items()}
    deciding = [answer[key] for key in answer.keys() & _DECIDING_FIELDS]
    if deciding and all(map(is_rejection, deciding)):
        return {
            key: value
            for key, value in answer.items()
            if key in _DECIDING_FIELDS or not isinstance(value, str | None)
        }
    return {key: without_reasons(value) for key, value in answer.items()}


def _is_response(value: Any) -> bool:
    """Return whether `value` has the shape of a response to an MCP elicitation."""
    is_known = isinstance(value, dict) and value.keys() <= {"action", "content"}
    return is_known and value.get("action") in ACTIONS


def is_rejection(value: Any) -> bool:
    return value is False or (isinstance(value, str) and value.casefold() in _REJECTIONS)


def _choices(answer: Any, schema: Any, whole: Any) -> Iterator[Any]:
    """Yield the parts of `answer`, and the defaults, whose values the JSON Schema lists."""
    match schema, answer:
        case {"$ref": str(name)}, _:
            yield from _choices(answer, referenced(whole, name), whole)
        case {"anyOf": [*options]} | {"oneOf": [*options]}, _:
            yield from (part for option in options for part in _choices(answer, option, whole))
        case {"enum": [*listed]}, _ if answer in listed:
            yield answer
        case {"const": listed}, _ if answer == listed:
            yield answer
        case {"type": "boolean"}, _ if answer is not None:
            yield answer is not False  # Pydantic takes "on" and 1 for true
        case {"properties": dict(fields)}, dict():
            for name, field in fields.items():
                chosen = _choices(answer.get(name, field.get("default")), field, whole)
                # False says no in "approved", but not in "reject" or "send_a_copy".
                says_yes = name in _DECIDING_FIELDS or reads_as_approval(name)
                yield from (part for part in chosen if part is not False or says_yes)
        case {"items": item}, list():
            yield from (part for each in answer for part in _choices(each, item, whole))
