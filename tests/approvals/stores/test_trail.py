import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from helpers import Policy, StoreError, open_store
from helpers.approvals.decisions import Decision
from tests.approvals.graphs import Job, YesOrNo, asks, chain, mail_job, person


def test_a_decision_says_who_when_what_was_asked_and_what_was_answered(store, location):
    job, began = mail_job(store), datetime.now(UTC)
    question = job.id_of()
    job.answer("approve", reviewer=person("민지"))
    mail_job(store, "other").answer("reject")
    with open_store(location) as again:
        (line,) = again.audit(job.config)
    assert began <= line.at <= datetime.now(UTC)
    asked = {"body": "안녕하세요"}
    assert line == Decision(
        "job", question, line.at, "민지", "test-issuer", "review", asked, "approve"
    )


def test_a_decision_s_time_is_stored_as_iso_text(tmp_path):
    with open_store(tmp_path / "store.sqlite") as store:
        job = mail_job(store)
        job.answer("approve")
        (line,) = store.audit(job.config)
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as connection:
        stored = connection.execute("SELECT at FROM hitl_decisions").fetchall()
    assert stored == [(line.at.isoformat(),)]


def test_refused_attempts_are_kept_apart_and_in_order(store):
    job, policy = mail_job(store), Policy(roles={"review": "editor"})
    question = job.id_of()
    job.answer("approve", reviewer=person("jun"), policy=policy)
    job.answer("aprove", reviewer=person("minji"))
    job.answer("reject")
    job.answer("approve", question, reviewer=person("sora"))
    lines = store.audit(job.config, refused=True)
    assert [(line.reviewer, line.issuer, line.gate, line.answer) for line in lines] == [
        ("jun", "test-issuer", "review", "approve"),
        ("minji", "test-issuer", "review", "aprove"),
        (None, None, "review", "reject"),
        ("sora", "test-issuer", None, "approve"),
    ]
    for line, words in zip(lines, ["lacks the role", "not valid", "None", "already"], strict=True):
        assert words in str(line.refusal)
    assert store.audit(job.config) == [lines[2]]


def test_voiding_touches_one_decision_only(store):
    job = Job(chain(store.checkpointer, a=asks("1"), b=asks("2", YesOrNo)), store).start()
    job.answer("yes")
    twin = Decision("twin", job.id_of(), datetime.now(UTC), None, None)
    store.trail.add(twin)
    job.answer("aprove")
    assert [line.answer for line in store.audit(job.config)] == ["yes"]
    assert store.trail.read("twin", refused=True) == [twin]


def test_the_database_itself_allows_one_decision_a_question(store):
    job = mail_job(store)
    job.answer("approve")
    with pytest.raises(StoreError, match=r"(?i)unique"):
        store.trail.add(replace(store.audit(job.config)[0], answer="reject"))


def test_the_trail_outlives_the_checkpoints(store):
    job = mail_job(store)
    job.answer("approve")
    store.checkpointer.delete_thread("job")
    assert len(store.audit(job.config)) == 1
