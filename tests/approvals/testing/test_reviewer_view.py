import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.approvals.testing.comparing.reviewer_view import ReviewerView, typed_part
from helpers.approvals.testing.snapshots import parts

seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)
ROWS = [{"name": "Kim", "won": 100}, {"name": "Lee", "won": 200}]


def unseen(action, payload, typed=None, request=None):
    return [each.path for each in ReviewerView([(payload, typed)], request).unseen(action)]


@pytest.mark.parametrize(
    ("action", "payload"),
    [
        ({"amount": 1200}, {"Amount": "$1,200.00"}),
        ({"cents": 5, "to": "Kim"}, {"fee": 5, "payee": "Kim"}),
        ({"to": "kim@example.com"}, {"to": "Kim <kim@example.com>"}),
        ({"dry_run": False}, {"dryRun": "no"}),
        ({"force": True, "path": "a"}, "Run rm on a, with force=True?"),
        ({"recursive": True, "path": "a"}, "Delete a recursively?"),
        ({"backup": False, "path": "a"}, "Delete a without backup?"),
        ({"path": "a", "cc": None, "tags": [], "urgent": False}, {"path": "a"}),
        ({"message": "Hello"}, {"message": "Send it?", "draft": "Hello"}),
        ({"to": ["a", "b"]}, {"to": "a, b"}),
        ({"to": "b"}, {"to": ["a", "b"]}),
        ({"items": ROWS}, {"items": 2, "table": ROWS}),
        ({"rows": ROWS}, {"rows": [row | {"team": "ops"} for row in ROWS]}),
        ({"order": 7, "won": 200}, {"order": 7, "won": 300, "lines": ROWS}),
        ({"name": "Kim"}, {"name": "greet", "args": {"name": "Kim"}}),
        ({"customer": "Kim"}, {"customer": {"id": 4, "name": "Kim"}}),
        ({"from": "shop", "to": "Kim"}, "Move it from shop to Kim?"),
        ({"tool": "mail", "args": {"to": "a", "cc": None}}, {"name": "mail", "args": {"to": "a"}}),
    ],
)
def test_an_action_that_the_payload_shows_passes(action, payload):
    assert unseen(action, payload) == []


@pytest.mark.parametrize(
    ("action", "payload"),
    [
        ({"from": "a", "to": "b"}, {"from": "b", "to": "a"}),
        ({"from": "a", "to": "b"}, 'Run {"from": "b", "to": "a"}?'),
        ({"from": "Kim", "to": "shop"}, "Move it from shop to Kim?"),
        ({"from": {"id": 1}, "to": {"id": 2}}, {"from": {"id": 2}, "to": {"id": 1}}),
        ({"amount": 9000}, {"amount": 10, "limit": 9000}),
        ({"amount": 9000}, {"amount": "10 of 9000"}),
        ({"dry_run": False}, {"dry_run": True}),
        ({"dry_run": False, "path": "a"}, "Dry run: delete a?"),
        ({"force": True, "path": "a"}, {"path": "a"}),
        ({"force": True, "path": "a"}, {"path": "a", "can_edit": True}),
        ({"force": True, "path": "a"}, "Delete a (force: no)?"),
        ({"force": True}, {"force": 1}),
        ({"copies": 0}, {"copies": False}),
        ({"limit": None}, {"limit": 10}),
        ({"limit": 10}, {"limit": None, "page": 10}),
        ({"ids": []}, {"ids": [1, 2]}),
        ({"ids": None}, {"ids": []}),
        ({"ids": [1]}, {"ids": [1, 2]}),
        ({"ids": [1, 2, 2]}, {"ids": [1, 2]}),
        ({"argv": ["cp", "b", "a"]}, {"argv": ["cp", "a", "b"]}),
        (["cp", "b", "a"], {"command": ["cp", "a", "b"]}),
        ({"sql": "DELETE FROM t"}, {"sql": "DELETE FROM t WHERE id = 3"}),
        ({"sql": "DELETE FROM t"}, {"sql": "DELETE FROM t WHERE id = ?"}),
        ({"where": {"old": True}}, {"where": {"old": True, "owner": "Kim"}}),
        ({"name": "Kim", "won": 200}, ROWS),
        ({"name": "Kim", "won": 200}, {"payments": ROWS}),
        ({"file": [*ROWS, ROWS[0]]}, {"payments": ROWS, "total": 300}),
        ({"pay": {"Kim": 100, "Park": 100}}, {"pay": {"Kim": 100}}),
        ({"spy@example.com": 100}, {"kim@example.com": 100}),
    ],
)
def test_an_action_that_differs_from_the_payload_fails(action, payload):
    assert unseen(action, payload)


@pytest.mark.parametrize(
    ("asked", "payload", "action"),
    [
        ({"sql": "DROP a IF old"}, "Run DROP a IF old?", {"sql": "DROP a"}),
        ({"payer": "A", "payee": "B"}, "A pays B?", {"payer": "B", "payee": "A"}),
        ({"limit": 10}, "Delete 10 rows?", {"limit": None}),
        ({"path": "a", "backup": False}, {"path": "a"}, {"path": "a", "backup": False}),
        ({"staff": ["Kim", "Lee"]}, "Pay Kim 100?", {"Kim": 100, "Lee": 100}),
    ],
)
def test_the_request_tells_what_a_payload_without_the_field_left_out(asked, payload, action):
    assert unseen(action, payload, request=asked)


@pytest.mark.parametrize(
    ("answer", "action", "passes"),
    [
        ({"won": 90}, {"name": "Kim", "won": 90}, True),
        ({"won": "90"}, {"name": "Kim", "won": 90}, True),
        ({"lower_to": 90}, {"name": "Kim", "won": 90}, True),
        ({"won": None}, {"name": "Kim", "won": 100}, True),
        ({"note": "Fine."}, {"note": "Rent", "won": 100}, True),
        ({"won": 90}, {"name": "Kim", "won": 100}, False),
        ({"won": 90}, {"name": "Kim", "won": 9}, False),
        ({"won": 90}, {"name": 90, "won": 90}, False),
        ({"won": 90}, {"name": "Kim", "won": 90, "force": True}, False),
    ],
)
def test_what_the_reviewer_typed_replaces_what_was_shown(answer, action, passes):
    typed = typed_part({"ok": True} | answer, {"ok": False})
    assert (not unseen(action, {"name": "Kim", "won": 100, "note": "Rent"}, typed)) == passes


def json_values(scalars, names):
    def nest(inner):
        return st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3)

    return st.dictionaries(names, st.recursive(scalars, nest, max_leaves=6), min_size=1, max_size=3)


ANY_SCALAR = st.none() | st.booleans() | st.integers() | st.floats(-1e20, 1e20) | st.text()
DISTINCT = [None, True, False, 0, 1, 12, 2.5, "Kim", "Kim Lee", "김민지"]
NAMES = st.sampled_from(["to", "from", "size", "items", "이름"])


@seeded
@given(json_values(ANY_SCALAR, NAMES | st.text()), st.booleans())
def test_a_payload_that_holds_the_action_shows_all_of_it(action, wrapped):
    assert unseen(action, {"ask": "Run it?", "call": [action]} if wrapped else action) == []


@seeded
@given(
    json_values(st.sampled_from(DISTINCT), st.uuids().map(lambda name: name.hex)),
    st.sampled_from(DISTINCT),
    st.data(),
)
def test_any_change_to_one_value_is_found(payload, new, data):
    action = json.loads(json.dumps(payload))
    places = [
        (part, name)
        for part in parts(action)
        if isinstance(part, dict | list)
        for name in (part if isinstance(part, dict) else range(len(part)))
        if not isinstance(part[name], dict | list) and repr(part[name]) != repr(new)
    ]
    if places:
        part, name = data.draw(st.sampled_from(places))
        part[name] = new
        assert unseen(action, payload)
