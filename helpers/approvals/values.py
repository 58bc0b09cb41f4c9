"""How payloads, answers and names are turned into the text that the store keeps."""

import json
from typing import Any

from pydantic_core import to_jsonable_python

_BRIEF_CHARACTERS = 300


def to_text(value: Any) -> str:
    """Return `value` as JSON. What JSON cannot hold is kept as its `str`."""
    try:
        plain = to_jsonable_python(value, serialize_unknown=True, bytes_mode="base64")
    except ValueError:  # it contains itself
        plain = str(value)
    text = json.dumps(plain, ensure_ascii=False)
    return text if is_storable(text) else json.dumps(plain)


def brief(value: Any) -> str:
    """Return `value` as JSON that is short enough for a message."""
    text = to_text(value)
    return text if len(text) <= _BRIEF_CHARACTERS else f"{text[:_BRIEF_CHARACTERS]}… (cut short)"


def is_storable(text: str) -> bool:
    """PostgreSQL cannot keep a NUL, and UTF-8 cannot keep half of a surrogate pair."""
    return "\0" not in text and text.encode(errors="replace").decode() == text
