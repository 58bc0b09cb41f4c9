"""A payload that holds a value as JSON text shows that value, and no other."""

import json
from functools import partial

import pytest

from helpers.approvals.testing.comparing.reviewer_view import ReviewerView
from helpers.approvals.testing.payload_text import PayloadText

TEXTS = ["Sorry", "환불해 드립니다", 'Dear Kim,\n"환불" is in C:\\new\t😀']
SHAPES = {
    "the field": lambda dumps, mail: mail | {"message": dumps(mail["message"])},
    "the field, twice": lambda dumps, mail: mail | {"message": dumps(dumps(mail["message"]))},
    "the whole payload": lambda dumps, mail: dumps(mail),
    "the whole payload, twice": lambda dumps, mail: dumps(dumps(mail)),
    "a field of the same name": lambda dumps, mail: {"message": dumps(mail)},
    "tool arguments": lambda dumps, mail: dumps({"function": {"arguments": dumps(mail)}}),
    "the second of two": lambda dumps, mail: f"{dumps({'to': 'Lee'})} and {dumps(mail)}?",
    "a sentence": lambda dumps, mail: f"Send {dumps(mail['message'])} to {dumps(mail['to'])}?",
}


@pytest.mark.parametrize("ensure_ascii", [True, False])
@pytest.mark.parametrize("text", TEXTS)
@pytest.mark.parametrize("shape", SHAPES)
def test_json_text_shows_its_message_and_no_other(shape, text, ensure_ascii):
    mail = {"to": "김민지", "message": text}
    payload = SHAPES[shape](partial(json.dumps, ensure_ascii=ensure_ascii), mail)
    view = ReviewerView([(payload, None)], {})
    assert list(view.unseen(mail)) == []
    assert list(view.unseen(mail | {"message": text + " Pay now."}))


def test_an_action_may_hold_the_json_text_too():
    body = {"name": "김민지", "won": 5}
    view = ReviewerView([({"body": json.dumps(body, indent=2)}, None)], {})
    assert not list(view.unseen({"body": json.dumps(body, ensure_ascii=False)}))
    assert list(view.unseen({"body": json.dumps(body | {"won": 6})}))


def test_a_line_of_escaped_text_can_be_read_by_itself():
    assert PayloadText("Send " + json.dumps("Hello\nKim")).shows("Kim")


def test_the_digits_of_an_escaped_letter_show_no_amount():
    assert "548" in json.dumps("안")
    assert not PayloadText(json.dumps("안")).shows(548)


def test_a_secret_is_found_under_two_levels_of_escapes():
    assert PayloadText(json.dumps(json.dumps({"token": "비밀-42"}))).contains("비밀-42")
