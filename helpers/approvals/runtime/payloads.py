"""Comparing a question's payload with the one that the reviewer was shown."""

import json
from collections.abc import Collection, Iterator
from typing import Any

from ..errors import Refused
from ..outcome import Status
from ..values import brief, flatten

_MOST_NAMED = 5
_MISSING = "(missing)"


def check_field_names(may_change: Any) -> None:
    is_list = isinstance(may_change, list | tuple | set | frozenset)
    if not (is_list and all(isinstance(name, str) and name for name in may_change)):
        raise Refused('may_change must be a list of field names, such as ["asked_at"].')


def changes(shown: Any, now: Any, may_change: Collection[str] = ()) -> str:
    """Say which fields differ, or return "". Values are compared as JSON, where a tuple is a list.

    A nested field is named by its path, as in "order.lines.0.price".
    """
    old, new = flatten(shown), flatten(now)
    if repr(old) == repr(new):
        return ""
    found = list(_differences(old, new, "", may_change))
    more = f", and {len(found) - _MOST_NAMED} more" if len(found) > _MOST_NAMED else ""
    return "; ".join(found[:_MOST_NAMED]) + more


def changed(what: str) -> Refused:
    return Refused(
        f"The question changed after it was shown, so the answer was not used: {what}. "
        "Read it again, then answer. If it changes on every run, build the payload in an earlier "
        "node.",
        Status.CHANGED,
    )


def _differences(old: Any, new: Any, path: str, may_change: Collection[str]) -> Iterator[str]:
    if path in may_change:
        return
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        old, new = dict(enumerate(old)), dict(enumerate(new))
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            if name == "id" and _has_made_up_id(old) and _has_made_up_id(new):
                continue
            inner = f"{path}.{name}" if path else str(name)
            if name in old and name in new:
                yield from _differences(old[name], new[name], inner, may_change)
            elif inner not in may_change:
                was, now = (brief(side[name]) if name in side else _MISSING for side in (old, new))
                yield f"{inner} was {was} and is now {now}"
    elif json.dumps(old) != json.dumps(new):  # in Python, True == 1
        yield f"{path or 'the payload'} was {brief(old)} and is now {brief(new)}"


def _has_made_up_id(part: dict[Any, Any]) -> bool:
    """Return whether the id may be a random one, which LangChain adds to messages and blocks."""
    has_content = "type" in part and bool(part.keys() & {"content", "text"})
    return has_content and str(part.get("id")).startswith("lc_")
