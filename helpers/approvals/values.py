"""Any value as JSON: for the store, for a web response, and for what draws or compares it."""

import dataclasses
import json
import math
from collections.abc import Callable, Mapping
from typing import Any

from pydantic_core import to_jsonable_python

_BRIEF_CHARACTERS = 300
_MAX_DEPTH = 60  # an answer may have 50 levels


def flatten(value: Any, prepare: Callable[[Any], Any] = lambda value: value) -> Any:
    """Return a copy of `value` made of JSON's types. What JSON cannot hold is kept as its `str`.

    `prepare` may replace any object on the way, other than text, a number or None.
    """

    def walk(value: Any, above: tuple[int, ...]) -> Any:
        if value is None or type(value) in (str, int, bool):
            return value
        if isinstance(value, float):
            return float(value) if math.isfinite(value) else str(value)
        if id(value) in above or len(above) > _MAX_DEPTH:
            return repr(value)
        above = (*above, id(value))
        value = prepare(value)
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        if isinstance(value, Mapping):
            names = [_name(key) for key in value]
            if len(set(names)) < len(names):  # 1 and "1" read alike, and neither may hide the other
                names = [repr(key) for key in value]
            return {n: walk(item, above) for n, item in zip(names, value.values(), strict=True)}
        if isinstance(value, set | frozenset):
            value = sorted(value, key=str)
        if isinstance(value, list | tuple):
            return [walk(item, above) for item in value]
        return _leaf(value)

    return walk(value, ())


def _leaf(value: Any) -> Any:
    try:
        return to_jsonable_python(
            value, serialize_unknown=True, bytes_mode="base64", inf_nan_mode="strings"
        )
    except ValueError:  # it contains itself
        return str(value)


def _name(key: Any) -> str:
    name = key if isinstance(key, str) and type(key) is str else _leaf(key)
    return name if isinstance(name, str) else json.dumps(name, ensure_ascii=False)


def to_text(value: Any, *, sort_keys: bool = False) -> str:
    """Return `value` as JSON text that either database can keep."""
    plain = flatten(value)
    text = json.dumps(plain, ensure_ascii=False, sort_keys=sort_keys)
    return text if is_storable(text) else json.dumps(plain, sort_keys=sort_keys)


def brief(value: Any) -> str:
    """Return `value` as JSON that is short enough for a message."""
    text = to_text(value)
    return text if len(text) <= _BRIEF_CHARACTERS else f"{text[:_BRIEF_CHARACTERS]}… (cut short)"


def is_storable(text: str) -> bool:
    """Return False for text with a NUL or half a surrogate pair, which cannot be saved."""
    return "\0" not in text and text.encode(errors="replace").decode() == text
