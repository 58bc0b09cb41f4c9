"""What `on_event` and the logger hear."""

import asyncio
import logging

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from helpers import guarded, reopen, resume_once, to_json
from tests.approvals.graphs import Job, asks, chain, mail_job, side_by_side
from tests.approvals.guarded.front import JUN, Front, refusal


def test_each_question_is_announced_once(is_async):
    graph = chain(InMemorySaver(), both=side_by_side(a=asks("a?"), b=asks("b?")), c=asks("c?"))
    front = Front(job := Job(graph), "astream" if is_async else "invoke")
    front.send({})
    assert {(e.kind, e.gate, e.value) for e in front.events} == {
        ("asked", "both/a", "a?"),
        ("asked", "both/b", "b?"),
    }
    front.events.clear()
    front.answer("yes", job.id_of("a?"), user=JUN)
    front.answer("no", job.id_of("b?"))
    assert [(e.kind, e.reviewer, e.value, e.answer) for e in front.events] == [
        ("answered", "jun", "a?", "yes"),
        ("answered", None, "b?", "no"),
        ("asked", None, "c?", None),
    ]
    assert to_json(front.events[-1])["interrupt_id"] == job.id_of()


def test_a_reopened_question_is_asked_again():
    job = Job(chain(InMemorySaver(), count=lambda _: {"log": [int(interrupt("How many?"))]}))
    front, asked = Front(job.start()), job.id_of()
    resume_once(front.graph, job.config, asked, "ten")
    assert reopen(front.graph, job.config, asked)
    assert front.kinds == ["answered", "failed", "asked"]


def test_a_listener_may_answer_the_question_that_it_hears(impatient):
    def approve(event):
        if event.kind == "asked":
            resume_once(job.graph, job.config, event.interrupt_id, "yes")

    job = Job(guarded(chain(InMemorySaver(), review=asks("ok?")), on_event=approve))
    assert job.start().log == ["yes"]


def test_a_listener_that_fails_changes_nothing_and_the_log_has_no_payload(caplog, is_async):
    def fail(event):
        raise ValueError(event.value)

    caplog.set_level(logging.INFO, "hitl_guard")
    front = Front(job := mail_job(), "ainvoke" if is_async else "invoke", on_event=fail)
    asked = job.id_of()
    front.answer("approve", user=JUN)
    assert refusal(front.answer, "reject", asked).status == "already_answered"
    assert job.sent == ["job"]
    assert [record.levelname for record in caplog.records] == ["INFO", "ERROR"] * 2
    assert "jun" in caplog.text and asked in caplog.text and "ValueError" in caplog.text
    assert "안녕" not in caplog.text and "approve" not in caplog.text


def test_a_graph_that_is_not_guarded_is_logged_too(caplog):
    caplog.set_level(logging.INFO, "hitl_guard")
    mail_job(thread_id="a\nforged line").answer("reject")
    [line] = caplog.messages
    assert "answered" in line and "\n" not in line


@pytest.mark.parametrize(
    "options", [{}, {"version": "v2"}, {"stream_mode": ["updates"], "subgraphs": True}], ids=str
)
def test_a_reader_who_leaves_at_the_interrupt_loses_no_event(options):
    front = Front(job := Job(chain(InMemorySaver(), review=asks("ok?"))))

    async def read():
        async for part in front.graph.astream({}, job.config, **options):
            if "ok?" in str(part):
                return list(front.kinds)

    assert asyncio.run(read()) == ["asked"]


def test_a_listener_that_returns_a_coroutine_is_reported(caplog):
    Front(mail_job(), on_event=lambda event: asyncio.sleep(0)).answer("reject")
    assert "was not run" in caplog.text
