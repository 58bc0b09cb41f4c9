"""A policy that sees the question, and what becomes of a question that nobody answers."""

import asyncio
import json
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from helpers import (
    Policy,
    Status,
    aclose_expired,
    ahand_over,
    close_expired,
    hand_over,
    inbox,
    to_json,
)
from tests.approvals.graphs import Job, asks, chain, fails, mail_job, person, saver

DAY = timedelta(days=1)


def statuses(job, policy, *answers):
    question = job.id_of()
    return [job.answer(a, question, reviewer=who, policy=policy).status for who, a in answers]


@pytest.mark.parametrize("as_mapping", [False, True])
@pytest.mark.parametrize(
    ("dollars", "roles", "status"),
    [
        (100, ["clerk"], "accepted"),
        (101, ["clerk"], "forbidden"),
        (101, ["clerk", "director"], "accepted"),
        (None, ["clerk", "director"], "forbidden"),
        (-1, ["clerk", "director"], "forbidden"),
    ],
)
def test_a_role_can_depend_on_the_question(dollars, roles, status, as_mapping):
    def role(question):
        if question.value < 0:
            return None
        return "clerk" if question.value <= 100 else ["clerk", "director"]

    job = Job(chain(saver(None), review=asks(dollars))).start()
    policy = Policy(roles={"review": role} if as_mapping else role)
    assert statuses(job, policy, (person("jun", *roles), "yes")) == [status]


def test_two_different_people_must_give_the_same_answer(any_store, is_async):
    job = replace(mail_job(any_store), is_async=is_async)
    answers = [("jun", "approve"), ("JUN ", "approve"), ("ann", "reject"), ("jun", "reject")]
    found = statuses(job, Policy(people=2), *((person(n), a) for n, a in answers))
    assert found == [*["needs_another"] * 3, "accepted"]
    assert (job.log, job.sent) == (["reject"], [])


def test_a_vote_that_was_changed_no_longer_counts():
    answers = [("jun", "approve"), ("jun", "reject"), ("ann", "approve")]
    found = statuses(mail_job(), Policy(people=2), *((person(n), a) for n, a in answers))
    assert found == ["needs_another"] * 3
    assert mail_job().answer("approve", policy=Policy(people=2)).status == Status.FORBIDDEN


@pytest.mark.parametrize("people", [0, True, "2", 1.5])
def test_people_must_be_a_count(people):
    with pytest.raises(TypeError, match="people must be"):
        Policy(people=people)
    policy = Policy(people=lambda question: people)
    assert statuses(mail_job(), policy, (person("jun"), "approve")) == ["forbidden"]


@pytest.mark.parametrize(
    ("author", "subject", "words"),
    [
        ("Minji@Example.com ", "minji@example.com", "is the author"),
        ("민지", "\u1106\u1175\u11ab\u110c\u1175", "is the author"),
        ("minji@example.com", "00u1f3a9", "subject_claim"),
        ("minji", "minji@example.com", "subject_claim"),
        ("  ", "jun", "does not name the author"),
        ("minji@example.com", "jun@example.com", "Accepted"),
    ],
)
def test_the_author_rule_never_fails_open(author, subject, words):
    policy = Policy(author_key="author")
    outcome = mail_job(author=author).answer("approve", reviewer=person(subject), policy=policy)
    assert words in outcome.reason


def test_every_refusal_is_in_the_trail_with_what_was_tried(store):
    job, token = mail_job(store), "eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJtaW5qaSIsImV4cCI6MX0.c2ln"
    job.answer("approve", reviewer=replace(person("jun"), expires_at=datetime.now(UTC)))
    job.answer("approve", reviewer=token)
    job.answer("approve", 7)
    job.answer({"token": token})
    lines = store.audit(job.config, refused=True)
    assert [(line.reviewer, line.gate, line.answer) for line in lines] == [
        ("jun", "review", "approve"),
        (None, "review", "approve"),
        (None, None, "approve"),
        (None, "review", None),
    ]
    assert "has expired" in lines[0].refusal and token not in repr(lines)


class Clock:
    def __init__(self):
        self.ahead = timedelta()
        self.policy = Policy(roles={"review": "clerk"}, expires_after=DAY, clock=self)

    def __call__(self):
        return datetime.now(UTC) + self.ahead


def test_an_expired_question_is_closed_with_a_safe_answer_only(store, is_async):
    job, clock = mail_job(store), Clock()
    [row] = inbox(job.graph, policy=clock.policy)
    assert (row.gate, row.deadline) == ("review", row.since + DAY)

    def close(answer):
        call = job.graph, row.config, row.interrupts[0].id, answer
        if is_async:
            return asyncio.run(aclose_expired(*call, policy=clock.policy)).status
        return close_expired(*call, policy=clock.policy).status

    assert close("reject") == Status.FORBIDDEN
    clock.ahead = DAY
    for yes in ("approve", " Yes", True, {"decisions": [{"type": "approve"}]}):
        assert close(yes) == Status.FORBIDDEN
    assert (close("nonsense"), close("reject")) == (Status.INVALID, Status.ACCEPTED)
    assert job.answer("approve", row.interrupts[0].id).status == Status.EXPIRED
    [line] = store.audit(job.config)
    assert (line.kind, line.reviewer, line.answer, job.sent) == ("expired", None, "reject", [])


def test_an_expired_question_is_handed_to_another_role(store, is_async):
    job, clock = mail_job(store), Clock()

    def hand():
        call = job.graph, job.config, job.id_of(), "director"
        if is_async:
            return asyncio.run(ahand_over(*call, policy=clock.policy)).status
        return hand_over(*call, policy=clock.policy).status

    clerk, director = (person("jun", "clerk"), "approve"), (person("ann", "director"), "approve")
    assert hand() == Status.FORBIDDEN
    clock.ahead = DAY
    assert statuses(job, clock.policy, clerk, director) == ["expired"] * 2
    assert (hand(), hand(), job.sent) == (Status.ACCEPTED, Status.FORBIDDEN, [])
    assert inbox(job.graph, policy=clock.policy)[0].deadline > clock() + DAY / 2
    assert statuses(job, clock.policy, clerk, director) == ["forbidden", "accepted"]
    assert [line.kind for line in store.audit(job.config)] == ["handed_over", "answer"]


def test_outcomes_rows_and_parts_have_a_json_form(store):
    job, parts = mail_job(store, before_send=fails(1)), []
    row = json.loads(json.dumps(to_json(inbox(job.graph)[0])))
    assert row.keys() == {"thread_id", "interrupts", "since", "gate", "deadline", "problem"}
    assert row["interrupts"][0]["value"] == {"body": "안녕하세요"}
    assert row["interrupts"][0]["response_schema"]["enum"] == ["approve", "reject"]
    assert datetime.fromisoformat(row["since"]).tzinfo
    assert to_json(job.answer("maybe"))["faults"] == [[[], "Input should be 'approve' or 'reject'"]]
    outcome = to_json(job.answer("approve", on_part=parts.append))
    assert type(outcome["status"]) is str and outcome["status"] == "run_failed"
    assert outcome["error"] == "ConnectionError: the line is down"
    assert {"type": "updates", "ns": [], "data": {"review": {"log": ["approve"]}}} in to_json(parts)
