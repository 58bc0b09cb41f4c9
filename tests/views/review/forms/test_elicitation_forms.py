"""The panel's form for an MCP elicitation."""

import pytest

from helpers import InboxPanel, ReviewPanel
from helpers.approvals.answering.elicitation import requests_in
from helpers.views.review.forms.elicitation_forms import in_brief, request_form
from tests.approvals.elicitations import (
    DECLINE,
    FILLED,
    VISIT,
    accept,
    eliciting,
    form,
    one_field,
    responses,
)
from tests.views.screen import buttons, click, field, fill, html


def asking(*requests):
    job = eliciting(*requests)
    return job, ReviewPanel(job.graph, job.config)


def filled(panel):
    fill(panel, "confirm", "yes")
    fill(panel, "table", "users")


def test_accept_sends_what_was_filled_in_and_no_default():
    job, panel = asking(form())
    assert list(buttons(panel)) == ["accept", "decline", "cancel"]
    for text in ("This cannot be undone.", "if left blank: 10", "Who is told", "any of: old, test"):
        assert text in repr(panel)
    filled(panel)
    fill(panel, "copy", "Short (s)")
    fill(panel, "tags", '["old"]')
    click(panel, "accept")
    assert job.log == [responses(sure=accept(**FILLED, copy="s", tags=["old"]))]


@pytest.mark.parametrize("action", ["decline", "cancel"])
def test_a_refusal_sends_nothing_that_was_typed(action):
    job, panel = asking(form())
    filled(panel)
    click(panel, action)
    assert job.log == [responses(sure={"action": action})] and "Rejected." in repr(panel)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("table", " ", "Fill in table first."),
        ("confirm", "", "Fill in confirm first."),
        ("table", "Users", "table must match the pattern"),
        ("rows", "101", "rows must be 100 or less."),
        ("notify", "Mina", "notify: Input should have the format email"),
    ],
)
def test_a_wrong_input_is_named_and_the_question_stays_open(name, text, said):
    job, panel = asking(form())
    filled(panel)
    fill(panel, name, text)
    click(panel, "accept")
    assert said in repr(panel) and "waiting for you" in repr(panel) and job.log == []


def test_a_pattern_that_backtracks_does_not_hang_the_kernel():
    _, panel = asking(one_field({"type": "string", "pattern": "^(a+)+$"}))
    fill(panel, "x", "a" * 100 + "!")
    click(panel, "accept")
    assert "x must match the pattern" in repr(panel)


def test_each_of_several_requests_needs_its_own_decision():
    job, panel = asking(form(), VISIT)
    filled(panel)
    fill(panel, "request 1", "accept")
    click(panel, "send decisions")
    assert "Request 2: delete_rows has no decision yet." in repr(panel)
    fill(panel, "request 2", "decline")
    click(panel, "send decisions")
    assert job.log == [responses(sure=accept(**FILLED), login=DECLINE)]


def test_a_broken_schema_leaves_only_the_refusals():
    job, panel = asking(one_field({"type": "text"}))
    assert list(buttons(panel)) == ["decline", "cancel"] and "properties.x.type" in repr(panel)
    click(panel, "decline")
    assert job.log == [responses(sure=DECLINE)]


def test_the_server_s_words_stay_text_and_its_address_is_no_link():
    tag = "<img src=x>"
    schema = {"properties": {"$5 or $9": {"title": tag, "description": tag, "enum": [tag]}}}
    _, panel = asking(form(schema, tag, tag), VISIT | {"url": "https://p\u0430ypal.com/"})
    for drawn in (html(panel), panel.view.html):
        assert "&lt;img" in drawn and "<img" not in drawn and "<a " not in drawn
    assert "look-alike address" in repr(panel) and field(panel, "\uff045 or \uff049")


def test_a_list_offers_accept_only_for_a_form_with_nothing_to_fill_in():
    required = {"properties": {"x": {"type": "string"}}, "required": ["x"]}
    asked = requests_in({"type": "mcp_elicitation", "requests": [form(required), form({})]})
    offers = [request_form("tool", request).bulk_decisions() for request in asked]
    assert offers == [["decline", "cancel"], ["accept", "decline", "cancel"]]


def test_the_inbox_opens_the_form(store):
    job = eliciting(form(), store=store)
    assert in_brief(job.asked[0]) == {"tool": "delete_rows", "message": "Delete 10 rows?"}
    desk = InboxPanel(job.graph, store)
    click(desk, "open")
    click(desk, "decline")
    assert job.log == [responses(sure=DECLINE)] and "0 waiting." in repr(desk)


@pytest.mark.korean
def test_korean_buttons_send_the_same_answer(monkeypatch):
    monkeypatch.setenv("HITL_LANG", "ko")
    job, panel = asking(form())
    assert "MCP 서버가 보낸 질문입니다." in repr(panel)
    click(panel, "거부 (decline)")
    assert job.log == [responses(sure=DECLINE)]
