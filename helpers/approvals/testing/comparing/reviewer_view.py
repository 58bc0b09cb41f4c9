"""Compare an action, field by field, with what the reviewer saw and typed.

Where a payload has a field of the same name, that field must hold the whole value, and the fields
of one record must come from one record. Any other value may stand anywhere, even in a sentence.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...messages import tr
from ..payload_text import PayloadText, as_boolean
from ..snapshots import EXEMPT, decoded, fields, is_blank, leaves, parts, plain_name
from .batches import times_listed

NOTHING: Any = object()
_REMARKS = {"comment", "feedback", "message", "note", "reason"}  # about an action, not part of it
_PROMPTS = {"action", "description", "message", "prompt", "question", "text", "title"}
_BLANK_WORDS = {"", "-", "none", "(none)", "null", "없음"}


@dataclass(frozen=True)
class Unseen:
    """A value of an action that was not approved, and what was approved in its place."""

    path: str
    value: Any
    instead: Any = NOTHING


class ReviewerView:
    """Some approved payloads, each with what the reviewer typed into its answer."""

    def __init__(self, approved: list[tuple[Any, Any]], request: Any) -> None:
        self.payloads = [payload for payload, _ in approved]
        self._typed = [typed for _, typed in approved]
        self._text, self._payload_text = PayloadText(approved), PayloadText(self.payloads)
        self._records = [
            record | edits
            for payload, typed in approved
            for edits in [_edits(decoded(payload), typed)]
            for record in _records(payload, {})
        ]
        self._typed_records = list(_records(self._typed, {}))
        self.names = {name for record in self._records for name in record}
        inside = (part for pair in approved for each in pair for part in parts(decoded(each)))
        self._lists = [part for part in inside if isinstance(part, list)]
        self._request, self._requested = request, dict(fields(request))
        self._request_values = set(leaves(request))

    def unseen(self, value: Any, path: str = "action", name: str = "") -> Iterator[Unseen]:
        """Each part of `value`, the field called `name`, that the reviewer did not approve."""
        if is_blank(value):
            asked = self._requested.get(plain_name(name))
            if leaves(asked) and self._readable(asked, self._payload_text):
                yield Unseen(path, value, asked)
        elif isinstance(value, dict):
            yield from self._unseen_fields(value, path)
        elif isinstance(value, list):
            yield from self._unseen_items(value, path)
        elif isinstance(value, bool):
            if not self._flag_was_shown(name, value):
                yield Unseen(path, value)
        elif value is not EXEMPT:
            if not self._text.shows(value):
                yield Unseen(path, value)
            elif self._was_cut_short(name, value):
                yield Unseen(path, value, self._requested[plain_name(name)])

    def _unseen_fields(self, action: dict[str, Any], path: str) -> Iterator[Unseen]:
        typed = {name for r in self._agreeing(action, self._typed_records) for name in r}
        left = {
            name: value
            for name, value in action.items()
            if plain_name(name) not in typed and not self._was_typed(name, value)
        }
        agreeing = self._agreeing(left, self._records)
        # Where no record is the action's own, the nearest one tells what differs.
        nearest = max(self._records, key=lambda r: self._likeness(left, r), default={})
        is_own = nearest in agreeing
        for name, value in left.items():
            here, plain = f"{path}[{name!r}]", plain_name(name)
            if ("@" in name or name in self._request_values) and not self._text.shows(name):
                yield Unseen(
                    tr("a key of {path}", path=path), name
                )  # data, although it serves as a name
            if plain in nearest and self._fits(value, nearest[plain]):
                continue
            if any(plain in record for record in agreeing):
                continue
            if plain in nearest:
                yield Unseen(here, value, nearest[plain])
            elif plain in self.names and not (is_own and is_blank(value)):
                yield Unseen(here, value)
            elif other := self._swapped_with(name, left):
                yield Unseen(here, value, left[other])
            else:
                yield from self.unseen(value, here, name)

    def _unseen_items(self, items: list[Any], path: str) -> Iterator[Unseen]:
        same_items = [part for part in self._lists if set(map(repr, part)) == set(map(repr, items))]
        if same_items and items not in same_items:
            yield Unseen(path, items, same_items[0])
            return
        seen: Counter[str] = Counter()
        for number, item in enumerate(items):
            seen[repr(item)] += 1
            is_repeat = isinstance(item, dict) and seen[repr(item)] > 1
            if is_repeat and seen[repr(item)] > times_listed(item, self.payloads, self._request):
                yield Unseen(f"{path}[{number}]", item)
            else:
                yield from self.unseen(item, f"{path}[{number}]")

    def _agreeing(self, action: dict[str, Any], records: list[dict]) -> list[dict]:
        named = [(plain_name(name), value) for name, value in action.items()]
        return [r for r in records if all(self._fits(v, r[n]) for n, v in named if n in r)]

    def _likeness(self, action: dict[str, Any], record: dict[str, Any]) -> tuple[int, int]:
        named = ((plain_name(name), value) for name, value in action.items())
        fits = [self._fits(value, record[name]) for name, value in named if name in record]
        return sum(fits), -len(fits)

    def _fits(self, value: Any, shown: Any) -> bool:
        """Return whether a payload's field that holds `shown` shows the whole of `value`."""
        if value is EXEMPT or (type(value) is type(shown) and repr(value) == repr(shown)):
            return True
        if isinstance(shown, str) and (held := decoded(shown)) != shown:
            is_text = isinstance(value, str) and _is_just(shown, value)
            return is_text or self._fits(decoded(value), held)
        if is_blank(value):
            return isinstance(shown, str) and shown.strip().casefold() in _BLANK_WORDS
        if isinstance(shown, list):
            if isinstance(value, list):
                return self._list_fits(value, shown)
            return any(self._item_fits(value, item) for item in shown)
        if isinstance(value, bool):
            return as_boolean(shown) is value
        if isinstance(shown, bool) or is_blank(shown):
            return False
        if isinstance(value, dict) and isinstance(shown, dict):
            names = [{plain_name(n) for n in d if not is_blank(d[n])} for d in (value, shown)]
            return names[0] == names[1] and self._item_fits(value, shown)
        if isinstance(value, list) and _is_just(shown, len(value)):  # "items": 3 is only a count
            return not any(self._unseen_items(value, ""))
        if isinstance(value, dict | list) or isinstance(shown, dict):
            return bool(leaves(value)) and self._readable(value, PayloadText(shown))
        return _is_just(shown, value)

    def _list_fits(self, items: list[Any], shown: list[Any]) -> bool:
        if len(items) == len(shown):
            return all(map(self._item_fits, items, shown))
        # A shorter list is the reviewer's own choice only if the answer could make one.
        inside = (part for typed in self._typed for part in parts(typed))
        can_choose = any(isinstance(part, list) and part for part in inside)
        rest = iter(shown)
        return can_choose and all(any(self._item_fits(i, each) for each in rest) for i in items)

    def _item_fits(self, item: Any, shown: Any) -> bool:
        """Like `_fits`, but a row of a payload may have more columns than the action has."""
        if not (isinstance(item, dict) and isinstance(shown, dict)):
            return self._fits(item, shown)
        row = {plain_name(name): value for name, value in shown.items()}
        return all(
            self._fits(value, row[plain_name(name)]) or self._was_typed(name, value)
            if plain_name(name) in row
            else not any(self.unseen(value, "", name))
            for name, value in item.items()
        )

    def _readable(self, value: Any, text: PayloadText) -> bool:
        return all(map(text.shows, leaves(value)))

    def _was_typed(self, name: str, value: Any) -> bool:
        """Whether `value` came from the reviewer alone, and was not typed for another field."""
        if type(value) not in (str, int, float):
            return False
        named = [each for each, typed in fields(self._typed) if _is_just(typed, value)]
        return (
            any(_is_just(typed, value) for typed in leaves(self._typed))
            and (plain_name(name) in named or self.names.isdisjoint(named))
            and not self._payload_text.shows(value)
        )

    def _flag_was_shown(self, name: str, value: bool) -> bool:
        if not name:
            return self._text.shows(str(value))
        if (said := self._text.says_of(name)) is not None:
            return said is value
        # A flag that is off can go unmentioned, unless the request set it and a form left it out.
        asked = self._requested.get(plain_name(name))
        return not value and asked is not True and (asked is None or not self._records)

    def _was_cut_short(self, name: str, value: Any) -> bool:
        """Return whether `value` can be read only inside the longer value that the request gave."""
        asked = self._requested.get(plain_name(name))
        return (
            isinstance(value, str)
            and isinstance(asked, str)
            and not _is_just(asked, value)
            and not self._text.without(asked).shows(value)
        )

    def _swapped_with(self, name: str, action: dict[str, Any]) -> str | None:
        """Return the field that changed places with `name`, by the request or by "from A to B"."""
        texts = {n: value for n, value in action.items() if isinstance(value, str) and value}
        labels = self._text.labels
        if name not in texts or labels(name, texts[name]):
            return None
        asked = {n: self._requested.get(plain_name(n)) for n in texts}
        for other, value in texts.items():
            by_request = (asked[name], asked[other]) == (value, texts[name])
            by_words = labels(name, value) and labels(other, texts[name])
            if value != texts[name] and (by_request or by_words):
                return other
        return None


@lru_cache(maxsize=4096, typed=True)
def _scalar_is_just(shown: str | float, value: str | float) -> bool:
    return PayloadText(shown).is_just(value)


def _is_just(shown: Any, value: str | float) -> bool:
    return type(shown) in (str, int, float) and _scalar_is_just(shown, value)


def _records(value: Any, around: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Each dict in `value`, with the fields of the dicts around it. A question is not a field."""
    if isinstance(value, dict):
        around = around | {
            plain_name(name): item
            for name, item in value.items()
            if not (plain_name(name) in _PROMPTS and str(item).rstrip().endswith("?"))
        }
        yield around
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _records(item, around)
    elif isinstance(value, str):
        held = decoded(value)
        for item in _json_objects(value) if held == value else [held]:
            yield from _records(item, around)


def _json_objects(text: str) -> Iterator[Any]:
    """Yield each JSON object that stands in a longer text."""
    end = 0
    for start in re.finditer(r'\{\s*"', text):
        if start.start() >= end:
            with suppress(ValueError):
                found, end = json.JSONDecoder().raw_decode(text, start.start())
                yield found


def _edits(payload: Any, typed: Any) -> dict[str, Any]:
    """The fields that an answer replaces: those that it and the payload both have exactly once."""
    shown, answered = (Counter(name for name, _ in fields(each)) for each in (payload, typed))
    return {
        name: value
        for name, value in fields(typed)
        if shown[name] == answered[name] == 1 and name not in _REMARKS and not is_blank(value)
    }


def typed_part(approve: Any, reject: Any) -> Any:
    """What an approval holds besides the decision, which is where it differs from a rejection."""
    if isinstance(approve, dict) and isinstance(reject, dict):
        kept = {name: typed_part(item, reject.get(name)) for name, item in approve.items()}
        return {name: item for name, item in kept.items() if not is_blank(item)}
    if isinstance(approve, list) and isinstance(reject, list) and len(approve) == len(reject):
        return [item for item in map(typed_part, approve, reject) if not is_blank(item)]
    is_word = isinstance(approve, bool | str) and type(approve) is type(reject)
    return None if is_word and approve != reject else approve
