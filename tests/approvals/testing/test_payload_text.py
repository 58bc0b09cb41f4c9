import json
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from unicodedata import normalize

import pytest
from pydantic import BaseModel, SecretStr

from helpers.approvals.testing.payload_text import PayloadText
from helpers.approvals.testing.snapshots import leaves, snapshot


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
    assert PayloadText(snapshot(payload)).shows(value)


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
        (17, {"order": "A-17"}),
        ("/srv/cache", "Delete /srv/cache/old?"),
        ("/", "Delete /srv?"),
        ("C:\\자료", "Delete C:\\자료\\임시?"),
        ("admin", "Grant admin_readonly?"),
        ("prod", "Deploy to preprod?"),
        ("report", "Delete report.bak?"),
        ("김민", "김민지님께 보냅니다"),
        ("민지", "김민지님께 보냅니다"),
        ("one two", ["one", "two"]),
    ],
)
def test_a_value_that_only_resembles_the_payload_is_not_seen(value, payload):
    assert not PayloadText(snapshot(payload)).shows(value)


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
    assert leaves(snapshot(action)) == ["fast", "2026-03-01T00:00:00", 3, True]


def test_a_value_that_contains_itself_can_still_be_read():
    payload = ["loop"]
    payload.append(payload)
    assert PayloadText(snapshot(payload)).shows("loop")


def test_a_secret_is_found_inside_a_word_but_not_behind_a_mask():
    assert PayloadText(snapshot({"x비밀y": 1})).contains("비밀")
    assert PayloadText(snapshot(json.dumps("비밀"))).contains("비밀")
    assert not PayloadText(snapshot({"token": SecretStr("비밀")})).contains("비밀")
