"""Payloads, answers and actions as plain JSON, and the ways to walk them."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from typing import Any

from pydantic import BaseModel, SecretBytes, SecretStr

from ..values import flatten

EXEMPT: Any = ...  # stands in an action for a value that no reviewer has to see


def snapshot(value: Any) -> Any:
    """A copy of `value` made of JSON's types, which a later change to `value` cannot reach."""
    return flatten(value, _opened)


def _opened(value: Any) -> Any:
    """Return an object's attributes, which its `str` may leave out, or the text in bytes."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Enum | BaseModel | Mapping | SecretStr | SecretBytes):
        return value
    return getattr(value, "__dict__", None) or value


def parts(value: Any) -> Iterator[Any]:
    """`value` itself, and everything inside it."""
    yield value
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from parts(item)


def leaves(value: Any) -> list[Any]:
    """Return each string, number and boolean in `value`. Field names are left out."""
    return [
        part
        for part in parts(value)
        if isinstance(part, str | int | float) and not is_blank(part)  # a bool is an int
    ]


def by_path(value: Any, path: tuple[str | int, ...] = ()) -> dict[tuple[str | int, ...], Any]:
    """Return the `leaves` of `value`, each under the field names and positions that lead to it."""
    if not isinstance(value, dict | list):
        return {} if is_blank(value) else {path: value}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for name, item in items for at, leaf in by_path(item, (*path, name)).items()}


def decoded(value: Any) -> Any:
    """`value`, with each text that is a JSON object, array or string replaced by what it holds."""
    if isinstance(value, dict):
        return {name: decoded(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(decoded, value))
    if isinstance(value, str) and value.lstrip().startswith(("{", "[", '"')):
        with suppress(ValueError, RecursionError):
            return decoded(json.loads(value))
    return value


def fields(value: Any) -> list[tuple[str, Any]]:
    """Return each field of each dict in `value`, under its `plain_name`."""
    dicts = (part for part in parts(value) if isinstance(part, dict))
    return [(plain_name(name), item) for part in dicts for name, item in part.items()]


def plain_name(name: str) -> str:
    """One spelling for `dry_run`, `dryRun` and `Dry run`."""
    return re.sub(r"[\s_-]", "", name.casefold())


def is_blank(value: Any) -> bool:
    """Return whether `value` holds nothing. 0 and False are something."""
    return value in (None, [], {}) or (isinstance(value, str) and not value.strip())
