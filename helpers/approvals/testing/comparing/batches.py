"""Faults of batches: an item that runs too often, or with another item's value."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations
from typing import Any

from ..payload_text import PayloadText
from ..snapshots import decoded, leaves, parts, plain_name


def times_listed(action: Any, payloads: list[Any], request: Any) -> int:
    """How many items like `action` the reviewer saw. An item that is only restated counts once."""
    values = [value for value in leaves(action) if not isinstance(value, bool)]
    in_a_list = max((_equal_items(values, payload) for payload in payloads), default=1)
    # Two sentences or two questions may be about one item, so the request must hold two.
    text = PayloadText(payloads)
    written = max((text.times_shown(value) for value in values), default=1)
    return max(in_a_list, min(written, _equal_items(values, request)), 1)


def _equal_items(values: list[Any], document: Any) -> int:
    """In the list that describes `values` best, how many items describe them equally well."""
    best = (0, 1)
    for part in parts(decoded(document)):
        if isinstance(part, list):
            texts = map(PayloadText, part)
            shown = Counter(tuple(map(text.shows, values)) for text in texts)
            best = max([best, *((sum(row), times) for row, times in shown.items() if any(row))])
    return best[1]


def mixed_up(actions: list[Any], payloads: list[Any], skip: Collection[str]) -> dict | None:
    """Two fields of one item whose values the reviewer saw on the lines of different items.

    It needs no field names in the payload. Fields whose `plain_name` is in `skip` are left out.
    """
    alike = defaultdict(list)
    for part in parts(actions):
        if isinstance(part, dict):
            item = {name: value for name, value in part.items() if type(value) in (str, int, float)}
            alike[tuple(item)].append(item)
    lines = [PayloadText(line) for payload in payloads for line in _lines(payload)]

    @cache
    def lines_of(value: str | float) -> set[int]:
        return {number for number, line in enumerate(lines) if line.shows(value)}

    for names, items in alike.items():
        for one, other in combinations(names, 2):
            if len(items) < 2 or {plain_name(one), plain_name(other)} <= set(skip):
                continue
            ones, others = (set().union(*(lines_of(i[n]) for i in items)) for n in (one, other))
            for item in sorted(items, key=json.dumps):
                here, there = lines_of(item[one]), lines_of(item[other])
                if not here & there and here & others and there & ones:
                    return {one: item[one], other: item[other]}
    return None


def _lines(payload: Any) -> Iterator[Any]:
    """Yield each piece of `payload` that a reader takes as one item."""
    for part in parts(decoded(payload)):
        if isinstance(part, str):
            yield from part.replace(";", "\n").splitlines()
        elif isinstance(part, dict):
            yield [value for value in part.values() if _is_short(value)]
            for name, value in part.items():
                inner = value.values() if isinstance(value, dict) else [value]
                yield [name, *filter(_is_short, inner)]
        elif isinstance(part, list) and len(set(map(type, part))) > 1:
            yield list(filter(_is_short, part))


def _is_short(value: Any) -> bool:
    return not isinstance(value, dict | list) and "\n" not in str(value)
