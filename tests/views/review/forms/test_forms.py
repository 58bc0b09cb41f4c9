"""What a form starts from, what it sends, and how it words a refusal."""

import re
from typing import Literal

import ipywidgets as widgets
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel, ConfigDict, field_validator

from helpers import ReviewPanel
from helpers.views.review.forms.diff import diff
from helpers.views.review.forms.fields import BLANK
from helpers.views.review.forms.proposal import proposed
from helpers.views.review.forms.schema_forms import schema_form
from tests.approvals.graphs import Job, asks, chain
from tests.views.review.examples import DRAFT, ReviewWithNoEdit, bill, notice
from tests.views.screen import buttons, click, field, fill, html

EDITED = DRAFT.replace("14", "15")


def asking(payload, schema=None):
    job = Job(chain(InMemorySaver(), gate=asks(payload, schema))).start()
    return job, ReviewPanel(job.graph, job.config)


def test_an_edit_starts_from_the_draft_and_shows_its_diff_before_and_after():
    job = notice()
    panel = job.panel()
    box = field(panel, "edited_text")
    assert (box.value, box.rows) == (DRAFT, 3)
    box.value = EDITED
    assert "not sent yet" in repr(panel) and "on [-14-]{+15+} March" in repr(panel)
    click(panel, "edit")
    assert job.done == [EDITED] and "not sent yet" not in repr(panel)
    assert "What you changed" in repr(panel) and "on [-14-]{+15+} March" in repr(panel)


def test_approve_does_not_drop_an_edit_and_the_edit_can_be_undone():
    job = notice()
    panel = job.panel()
    assert "undo changes" not in buttons(panel)
    fill(panel, "edited_text", EDITED)
    click(panel, "approve")
    assert '"approve" would not send what you put in edited_text' in repr(panel) and not job.done
    click(panel, "undo changes")
    click(panel, "approve")
    assert job.done == [DRAFT]


@pytest.mark.parametrize(("typed", "sent"), [(DRAFT, ""), (EDITED, EDITED)])
def test_with_no_edit_decision_the_text_goes_only_if_it_was_changed(typed, sent):
    form = schema_form(ReviewWithNoEdit.model_json_schema(), {"draft": DRAFT})
    form.fields[-1].widget.value = typed
    assert form.answer(form.actions[0]).value.get("edited_text", "") == sent


def test_an_emptied_text_does_not_send_the_draft_that_it_replaced():
    job = notice(ReviewWithNoEdit)
    panel = job.panel()
    fill(panel, "edited_text", " ")
    click(panel, "approve")
    assert "edited_text is empty" in repr(panel) and job.done == []


@pytest.mark.parametrize(
    ("payload", "name", "kind", "start"),
    [
        ("the draft", "edited_text", "string", "the draft"),
        ({"facts": "long facts", "draft": "d"}, "edited_text", "string", "d"),
        ({"mail": {"to": "a", "body": "b"}}, "edited_text", "string", "b"),
        ({"tool": "pay", "args": {"amount": 9}}, "new_amount", "number", 9),
        ({"tool": "pay", "args": {"amount": 9}}, "changes", "object", {"amount": 9}),
        ({"amount": "nine"}, "amount", "integer", BLANK),
        ({"old": {"amount": 1}, "new": {"amount": 2}}, "amount", "integer", BLANK),
        ({"reason": "the agent's", "draft": "d"}, "reason", "string", BLANK),
        ({"facts": "f"}, "edited_text", "string", BLANK),
    ],
)
def test_where_an_input_starts_from(payload, name, kind, start):
    assert proposed(payload, name, [{"type": kind}]) == start


class Changes(BaseModel):
    amount: int | None = None


class Payment(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    action: Literal["wire", "cheque"] = "wire"
    decision: Literal["approve", "edit"]
    changes: Changes | None = None


def test_a_nested_edit_belongs_to_the_edit_button_alone():
    form = schema_form(Payment.model_json_schema(), {"args": {"amount": 900}})
    approve, edit = form.actions
    assert form.answer(approve).value == {"decision": "approve"}
    box = form.fields[-1].widget
    assert isinstance(box, widgets.Text) and box.value == "900"
    box.value = " 1,200 "
    assert form.answer(edit).value == {"decision": "edit", "changes": {"amount": 1200}}


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("90", "Not sent. changes must be names and values in JSON"),
        ("[" * 5000, "Not sent. changes must be names and values in JSON"),
        ('{"amount": NaN}', "Not sent. changes must be names and values in JSON"),
        ('{"amount": 0}', "Refused. the amount cannot be zero."),
    ],
    ids=["number", "deep", "nan", "validator"],
)
def test_a_refusal_leaves_out_the_branches_that_were_not_chosen(typed, words):
    job = bill()
    panel = job.panel()
    fill(panel, "changes", typed)
    click(panel, "edit")
    assert words in repr(panel) and "Verdict" not in repr(panel) and job.done == []


class Address(BaseModel):
    city: str

    @field_validator("city")
    @classmethod
    def is_served(cls, city):
        raise ValueError(f"we do not ship to {city}")


class Shipment(BaseModel):
    address: Address


def test_a_validators_refusal_names_the_box():
    _, panel = asking("Where to?", Shipment)
    fill(panel, "address.city", "부산")
    click(panel, "send")
    assert "Refused. address.city: we do not ship to 부산." in repr(panel)


@pytest.mark.parametrize(
    ("schema", "sent"),
    [
        ({"type": "integer", "maximum": 5}, []),
        ({"type": "integer", "allOf": [{"$ref": "elsewhere.json"}]}, [7]),
        ({"type": "string", "pattern": r"\p{L}*"}, ["7"]),
    ],
)
def test_a_plain_json_schema_is_checked_as_far_as_it_can_be(schema, sent):
    job, panel = asking("How many?", schema)
    fill(panel, "answer", "7")
    click(panel, "send")
    assert job.log == sent


@pytest.mark.parametrize(("button", "answer"), [("yes", True), ("no", False)])
def test_with_no_schema_yes_and_no_are_real_booleans(button, answer):
    job, panel = asking("Pay 500?")
    click(panel, button)
    assert job.log[0] is answer


@pytest.mark.parametrize("typed", ["no", " No. ", "FALSE", "reject", "아니요", "0", "null", "[]"])
def test_text_that_would_count_as_a_yes_is_not_sent_unasked(typed):
    job, panel = asking("Pay 500?")
    fill(panel, "answer", typed)
    click(panel, "send")
    assert "Not sent." in repr(panel) and job.log == []


@pytest.mark.parametrize(
    ("typed", "kind", "promise", "answer"),
    [
        ("no", "text", 'string: "no"', "no"),
        ("42", "text", 'string: "42"', "42"),
        ("42", "number", "integer: 42", 42),
        ('{"a": [null]}', "JSON", 'object: {"a": [null]}', {"a": [None]}),
    ],
)
def test_with_no_schema_the_panel_shows_what_it_will_send(typed, kind, promise, answer):
    job, panel = asking("What?")
    fill(panel, "answer", typed)
    fill(panel, "send as", kind)
    assert f"will send this {promise}" in repr(panel)
    click(panel, "send")
    assert job.log == [answer]


def test_what_is_typed_stays_text():
    panel = notice().panel()
    fill(panel, "edited_text", "<script>\u202e")
    pages = [html(panel), panel._repr_mimebundle_()["text/html"]]
    click(panel, "edit")
    for page in (*pages, html(panel)):
        assert "<script>" not in page and "&lt;script&gt;[U+202E]" in page


@settings(max_examples=100, derandomize=True, deadline=None)
@given(*[st.text("ab가 \n", max_size=30)] * 2)
def test_a_diff_holds_both_texts(before, after):
    text = diff("x", before, after).text.removeprefix("x: ")
    assert re.sub(r"\{\+[^}]*\}|\[-|-\]", "", text) == before
    assert re.sub(r"\[-[^\]]*\]|\{\+|\+\}", "", text) == after


def test_a_diff_of_a_long_text_is_short():
    filler = "word " * 50_000
    assert len(diff("x", f"{filler}old {filler}", f"{filler}new {filler}").text) < 200


def test_a_revision_does_not_discard_a_hand_edit():
    job = notice()
    panel = job.panel()
    box = fill(panel, "edited_text", "My own text")
    fill(panel, "feedback", "shorter")
    click(panel, "revise")
    assert '"revise" would not send what you put in edited_text. Use "edit"' in repr(panel)
    assert box.value == "My own text" and "Question 1: waiting for you" in repr(panel)
