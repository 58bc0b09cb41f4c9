"""Outcomes, inbox rows and stream parts as JSON, for a web response."""

from typing import Any

from ..errors import describe
from ..values import flatten
from .inbox import Waiting


def to_json(value: Any) -> Any:
    """Return `value` made of dicts, lists, text, numbers, booleans and None, for `json.dumps`.

    It takes an outcome, an inbox row, a line of the trail, a stream part, or anything that holds
    them. A time becomes ISO 8601 text, and an exception becomes its name and message. A row's
    `config` is left out, since it can hold secrets.
    """
    return flatten(value, _for_the_web)


def _for_the_web(value: Any) -> Any:
    if isinstance(value, BaseException):
        return describe(value)
    if isinstance(value, Waiting):
        return {name: item for name, item in vars(value).items() if name != "config"}
    return value
