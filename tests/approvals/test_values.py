import json

import pytest

from helpers.approvals.values import is_storable, to_text


class Parcel:
    def __str__(self):
        return "소포 7"


def loop():
    items = [1]
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "kept"),
    [
        ({"item": Parcel(), "count": 2}, {"item": "소포 7", "count": 2}),
        ({"file": b"\xff\x00"}, {"file": "_wA="}),
        (loop(), [1, "[1, [...]]"]),
        ("half \ud83d", "half \ud83d"),
        ("nul \0", "nul \0"),
    ],
    ids=["object", "bytes", "loop", "surrogate", "nul"],
)
def test_any_value_becomes_json_that_both_databases_can_keep(value, kept):
    text = to_text(value)
    assert is_storable(text)
    assert json.loads(text) == kept


def test_korean_stays_readable_in_the_database():
    assert to_text({"body": "안녕"}) == '{"body": "안녕"}'
