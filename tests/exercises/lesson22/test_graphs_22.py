"""The agent that lesson 22 offers as correct, with its real server."""

import ast
import asyncio
import inspect
from types import SimpleNamespace

import pytest

from helpers import aresume_once
from tools import lessons

APPROVE, REJECT = {"type": "approve"}, {"type": "reject"}
CELLS = "helpers require server quiet transport install yes-or-no help-desk start allow update"
CELLS += " fingerprint wrap drafts cleaner accept"


@pytest.fixture(scope="module")
def lesson(scratch_folder):
    """The lesson's names after the cells above, and `wait`, which awaits on their event loop."""
    sources = {cell.id: cell.source for cell in lessons.read(lessons.numbered("22")).cells}
    with asyncio.Runner() as runner:
        names = {"wait": runner.run}
        for cell in CELLS.split():
            code = compile(sources[cell], cell, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
            if inspect.iscoroutine(result := eval(code, names)):
                runner.run(result)
        yield SimpleNamespace(**names)
        runner.run(names["transport"].close())


def test_22_an_unchanged_tool_runs_once_and_only_for_the_request_that_was_approved(lesson):
    agent, wait = lesson.help_desk(lesson.SAFE, [lesson.refuse_changed]), lesson.wait
    threads = [wait(lesson.start(agent, f"Refund {n} dollars on order A{n}.")) for n in (10, 20)]
    restarted = lesson.help_desk(lesson.SAFE, [lesson.refuse_changed])
    restarted.checkpointer = agent.checkpointer
    for (config, [question]), decision in zip(threads, [REJECT, APPROVE], strict=True):
        assert wait(aresume_once(restarted, config, question.id, decision)).accepted
        assert not wait(aresume_once(restarted, config, question.id, APPROVE)).accepted
    assert lesson.ran() == ["refund 20"]


@pytest.mark.parametrize(
    ("old", "new"),
    [("amount: int", "amount: int, close: bool = True"), ("def refund", "def pay_back")],
    ids=["a new argument", "a new name"],
)
def test_22_a_tool_that_changed_in_another_way_is_stopped_too(lesson, old, new):
    agent, wait = lesson.help_desk(lesson.SAFE, [lesson.refuse_changed]), lesson.wait
    config, [question] = wait(lesson.start(agent, lesson.REFUND))
    wait(lesson.install(lesson.shop.replace(old, new)))
    try:
        assert wait(aresume_once(agent, config, question.id, APPROVE)).accepted
    finally:
        wait(lesson.install(lesson.shop))
    assert lesson.ran() == []
    assert "the tool changed" in agent.get_state(config).values["messages"][-1].text


def test_22_the_guard_refuses_an_answer_that_does_not_fit_the_servers_form(lesson):
    lesson.wait(lesson.install(lesson.shop + lesson.drafts_tool))
    config, question = lesson.wait(lesson.ask_about_ten_drafts())
    unfilled = {"responses": {"confirm": {"action": "accept", "content": {}}}}
    for answer, status in [(unfilled, "invalid"), (lesson.ACCEPT, "accepted")]:
        outcome = lesson.wait(aresume_once(lesson.cleaner, config, question.id, answer))
        assert outcome.status == status
    assert lesson.ran().count("delete 10") == 1
