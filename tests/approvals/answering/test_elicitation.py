"""Answers to an MCP elicitation are checked before they are saved."""

import socket
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Policy, close_expired
from helpers.approvals.answering.elicitation import Request, response_faults
from helpers.approvals.errors import Refused
from helpers.views.review.forms.elicitation_forms import request_form
from helpers.views.review.forms.fields import FormError
from tests.approvals.elicitations import (
    CANCEL,
    DECLINE,
    FILLED,
    VISIT,
    accept,
    eliciting,
    form,
    one_field,
    responses,
)
from tests.approvals.graphs import person

LATE = Policy(expires_after=timedelta(hours=1), clock=lambda: datetime.now(UTC) + timedelta(days=1))


@pytest.mark.parametrize(
    "response",
    [
        accept(**FILLED),
        accept(**FILLED, rows=100, notify="민지@example.com", copy="s", tags=["old"]),
        DECLINE,
        CANCEL | {"content": None},
    ],
)
def test_a_valid_answer_reaches_the_node_unchanged(response):
    job = eliciting(form(), VISIT)
    answer = responses(sure=response, login={"action": "accept"})
    assert job.answer(answer).status == "accepted" and job.log == [answer]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (False, '{"responses": {"sure": {"action": "decline"}}}'),
        (DECLINE, "takes a response for each request"),
        (responses(sure=DECLINE) | {"note": "x"}, "takes a response for each request"),
        (responses(), 'these have none: ["sure"]'),
        (responses(sure=DECLINE, other=DECLINE), 'did not ask for ["other"]'),
        (responses(sure="decline"), 'needs an "action"'),
        (responses(sure={"action": ["accept"]}), 'needs an "action"'),
        (responses(sure={"action": "accept", "contents": FILLED}), 'but has ["contents"]'),
        (responses(sure={"action": "accept", "content": []}), "needs a dict"),
        (responses(sure=DECLINE | {"content": FILLED}), "only when a form is accepted"),
        (responses(sure={"action": "accept"}), "content.confirm: Field required"),
        (responses(sure=accept(confirm="no", table="a")), "not of type 'boolean'"),
        (responses(sure=accept(confirm=True, table="a\n")), "does not match"),
        (responses(sure=accept(**FILLED, row=1)), "content.row: The server did not ask"),
        (responses(sure=accept(**FILLED, rows=101)), "maximum of 100"),
        (responses(sure=accept(**FILLED, rows=True)), "not of type 'integer'"),
        (responses(sure=accept(**FILLED, notify="Mina")), "such as mina@example.com"),
        (responses(sure=accept(**FILLED, copy="Short")), "content.copy"),
        (responses(sure=accept(**FILLED, tags=["new"])), "content.tags.0"),
        (responses(sure=accept(**FILLED, tags=["old"] * 1001)), "up to 1,000 texts"),
    ],
)
def test_a_wrong_answer_is_refused_and_the_question_stays_open(answer, cause):
    job = eliciting(form())
    outcome = job.answer(answer)
    assert outcome.status == "invalid" and cause in outcome.reason
    assert job.answer(responses(sure=DECLINE)).status == "accepted"


def test_an_address_to_visit_takes_no_content():
    outcome = eliciting(VISIT).answer(responses(login=accept(password="secret")))
    assert outcome.status == "invalid" and "only when a form is accepted" in outcome.reason


@pytest.mark.parametrize(
    ("field", "right", "wrong"),
    [
        ({"format": "date"}, "2030-02-28", "2030-02-30"),
        ({"format": "date-time"}, "2030-02-28T09:00:00Z", "2030-02-28T09:00:00"),
        ({"format": "uri"}, "https://example.com/a", "example.com"),
        ({"pattern": "^(a+)+$"}, "aaa", "a" * 100 + "!"),  # `re` would never finish
        ({"anyOf": [{"type": "number"}, {"type": "null"}]}, None, "1"),
        ({}, ["a"], [1]),
        ({}, 1.5, {"a": 1}),
    ],
)
def test_each_kind_of_field_is_checked(field, right, wrong):
    job = eliciting(one_field(field))
    [(path, _)] = job.answer(responses(sure=accept(x=wrong))).faults
    assert path == ("responses", "sure", "content", "x")
    assert job.answer(responses(sure=accept(x=right))).status == "accepted"


MULTIPLYING = {
    "properties": {"x": {"$ref": "#/$defs/0"}},
    "$defs": {str(n): {"anyOf": [{"$ref": f"#/$defs/{n + 1}"}] * 99} for n in range(4)}
    | {"4": {"type": "string"}},
}


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (form(None), "has null where a schema belongs"),
        (form({"type": "string"}), "does not describe an object"),
        (form({"required": ["x"]}), 'requires ["x"]'),
        (form({"$ref": "#"}), "refers to itself"),
        (form(MULTIPLYING), "is too large"),
        (form({"patternProperties": {"^(a+)+$": {}}}), 'uses ["patternProperties"]'),
        (one_field({"type": "text"}), 'not valid JSON Schema at "properties.x.type"'),
        (one_field({"type": "object"}), "nested object"),
        (one_field({"pattern": "("}), 'has the pattern "("'),
        (one_field({"$ref": "#/$defs/gone"}), "not a part of it"),
    ],
)
def test_a_broken_schema_cannot_be_accepted_but_can_be_declined(request_, cause):
    job = eliciting(request_)
    outcome = job.answer(responses(sure=accept(x="a")))
    assert outcome.status == "invalid" and cause in outcome.reason and "decline" in outcome.reason
    assert job.answer(responses(sure=DECLINE)).status == "accepted"


def test_a_reference_to_an_address_or_a_file_is_not_followed(tmp_path):
    (file := tmp_path / "schema.json").write_text('{"type": "string"}')
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        for address in (f"http://127.0.0.1:{server.getsockname()[1]}/s.json", file.as_uri()):
            outcome = eliciting(one_field({"$ref": address})).answer(responses(sure=accept(x="a")))
            assert outcome.status == "invalid" and "not a part of it" in outcome.reason
        with pytest.raises(BlockingIOError):
            server.accept()


KEYWORDS = (
    "type properties required items enum enumNames const anyOf oneOf $ref $id $schema pattern "
    "format title description default minimum multipleOf string array integer null date x # "
    "#/properties/x #/required/0"
)
WORDS = st.sampled_from(KEYWORDS.split())
JUNK = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-1, 2) | st.floats(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@settings(max_examples=200, deadline=None)
@given(st.dictionaries(WORDS, JUNK, max_size=3), st.sampled_from(["x", 1, 0.5, None, ["x"]]))
def test_no_schema_breaks_the_check_or_the_form(field, value):
    request = Request("sure", "Sure?", None, {"properties": {"x": field}})
    drawn = request_form("tool", request)
    assert drawn.inputs() and drawn.answer(drawn.actions[-1]).value == CANCEL
    try:
        response_faults(responses(sure=accept(x=value)), [request])
        for box in drawn.fields:
            box.typed = "1" if isinstance(box.typed, str) else 0
        drawn.answer(drawn.actions[0])
    except (Refused, FormError) as refusal:
        assert str(refusal)


@pytest.mark.parametrize(
    ("sure", "status"),
    [(DECLINE, "accepted"), (CANCEL, "accepted"), (accept(**FILLED), "forbidden")],
)
def test_an_expired_elicitation_is_closed_only_if_nothing_is_accepted(sure, status):
    job = eliciting(VISIT, form())
    answer = responses(login=DECLINE, sure=sure)
    assert close_expired(job.graph, job.config, job.id_of(), answer, policy=LATE).status == status


def test_two_votes_agree_only_on_the_same_content():
    job = eliciting(form({"properties": {"action": {}, "table": {}}}))

    def vote(name, table):
        answer = responses(sure=accept(action="drop", table=table))
        return job.answer(answer, reviewer=person(name), policy=Policy(people=2)).status

    assert [vote("ara", "scratch"), vote("ben", "users")] == ["needs_another"] * 2
    assert vote("ara", "users") == "accepted"
