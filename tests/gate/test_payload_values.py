import json
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from unicodedata import normalize

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, SecretStr

from helpers.gate.payload_values import Reading, leaves, snapshot


@pytest.mark.parametrize(
    ("value", "payload"),
    [
        (1200, "Pay 1,200 won?"),
        (1200, "1,200원을 보낼까요?"),
        (1200, {"total": "$1200.00"}),
        (1200.0, [1200]),
        ("1200", "Pay 1,200."),
        (0.1 + 0.2, "0.30"),
        (-40, "Change: -40"),
        (17, "order A-17"),
        (2, "rows 1,2,3"),
        (1e-07, {"rate": 1e-07}),
        (10**30 + 1, {"id": 10**30 + 1}),
        ("김민지", "김민지님께 보냅니다"),
        ("김민지", normalize("NFD", "김민지")),
        ('say "it\'s"\nnow', json.dumps({"text": 'say "it\'s"\nnow'})),
        ('say "it\'s"\nnow', str({"text": 'say "it\'s"\nnow'})),
        ("C:\\새 폴더", {"a": [{"b": ("C:\\새 폴더",)}]}),
        ("a < b", "<p>a &lt; b</p>"),
        ("one\r\ntwo ", "one\n    two"),
        ("refund", "Refund it?"),
        ("refund", {"refund": 40}),
        ("refund 40", "refund 40.00"),
        ("kim@example.com", "Send it to kim@example.com."),
        ("2026-03-01T09:00:00", "at 2026-03-01 09:00:00"),
    ],
)
def test_a_value_is_seen_however_the_payload_writes_it(value, payload):
    assert Reading(payload).shows(value)


@pytest.mark.parametrize(
    ("value", "payload"),
    [
        (10, "Pay 100"),
        (200, "Pay 1,200"),
        (40, "Pay 40.5"),
        (40, "Change: -40"),
        (19.999, "20.00"),
        (1, {"ok": True}),
        (4, "call 3f2a4b6c-0000-4abc-9def-aaaaaaaaaaaa"),
        (10**30 + 1, {"id": 10**30}),
        ("007", 7),
        ("refund 10", "refund 100"),
        ("refund 1", "refund 1,000"),
        ("A-1", "A-17"),
        ("kim@example.com", "joakim@example.com"),
        ("kim@example.co", "kim@example.co.kr"),
        ("HELLO", "hello"),
        ("one two", ["one", "two"]),
    ],
)
def test_a_value_that_only_resembles_the_payload_is_not_seen(value, payload):
    assert not Reading(payload).shows(value)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    st.recursive(
        st.text() | st.integers() | st.floats(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=6,
    )
)
def test_a_payload_that_holds_the_action_shows_all_of_it(action):
    reading = Reading({"question": "Run it?", "action": action})
    assert [value for _, value in leaves(snapshot(action), "") if not reading.shows(value)] == []


def test_the_values_of_an_object_are_found_and_its_field_names_are_not():
    class Speed(Enum):
        FAST = "fast"

    class Plain:
        def __init__(self):
            self.on = datetime(2026, 3, 1)

    @dataclass
    class Line:
        speed: Speed
        plain: Plain

    class Order(BaseModel):
        shares: dict

    action = [Line(Speed.FAST, Plain()), Order(shares={"a@b.kr": 3}), True, None, " "]
    assert dict(leaves(snapshot(action), "action")) == {
        "action[0]['speed']": "fast",
        "action[0]['plain']['on']": "2026-03-01T00:00:00",
        "a key of action[1]['shares']": "a@b.kr",
        "action[1]['shares']['a@b.kr']": 3,
    }


def test_a_value_that_contains_itself_can_still_be_read():
    payload = ["loop"]
    payload.append(payload)
    assert Reading(payload).shows("loop")


def test_a_secret_is_found_inside_a_word_but_not_behind_a_mask():
    assert Reading({"x비밀y": 1}).contains("비밀")
    assert Reading(json.dumps("비밀")).contains("비밀")
    assert not Reading({"token": SecretStr("비밀")}).contains("비밀")
