from datetime import datetime

import pytest
from langgraph.types import Command

from helpers import inbox, open_store
from helpers.approvals.errors import Refused
from helpers.approvals.waiting import Waiting
from tests.approvals.graphs import Job, asks, chain, fails, mail_job, side_by_side


def names(rows):
    return [row.thread_id for row in rows]


def test_waiting_threads_are_listed_longest_wait_first(store, location):
    jobs = [mail_job(store, name) for name in ("done", "z", "가/나", "a")]
    jobs[0].answer("approve")
    with open_store(location) as again:
        rows = inbox(jobs[0].graph, again)
    assert names(rows) == ["z", "가/나", "a"]
    state = jobs[1].state
    since = datetime.fromisoformat(state.created_at)
    assert rows[0] == Waiting("z", jobs[1].config, state.interrupts, since, "review")


def test_a_prefix_is_matched_exactly(store):
    for name in ("a_%1", "A_%2", "ab%3", "xa_%4"):
        graph = mail_job(store, name).graph
    assert names(inbox(graph, store, prefix="a_%")) == ["a_%1"]


def test_only_unanswered_questions_are_listed(store):
    graph = side_by_side(store.checkpointer, a=asks("A"), b=chain(c=asks("C")), d=asks("D"))
    job = Job(graph, store).start()
    began = datetime.fromisoformat(job.state.created_at)
    assert inbox(graph, store)[0].since == began
    job.answer("yes", job.id_of("A"))
    job.answer_and_die("yes", job.id_of("D"))
    (row,) = inbox(graph, store)
    assert [question.value for question in row.interrupts] == ["C"] and row.since > began


def test_threads_that_need_recovery_are_listed_apart(store):
    mail_job(store, "waiting")
    died, failed = mail_job(store, "died"), mail_job(store, "failed", fails(1))
    died.answer_and_die("approve")
    failed.answer("approve")
    assert names(inbox(died.graph, store)) == ["waiting"]
    assert names(inbox(died.graph, store, stalled=True)) == ["died", "failed"]
    assert died.recover() and failed.recover()
    assert inbox(died.graph, store, stalled=True) == []


def test_a_run_that_died_between_two_nodes_is_stalled(store):
    job = mail_job(store)
    question = job.id_of()
    job.answer_and_die("approve")
    job.graph.invoke(Command(resume={question: "approve"}), job.config, interrupt_after=["review"])
    assert job.state.next == ("send",)
    assert names(inbox(job.graph, store, stalled=True)) == ["job"]


def test_a_second_stage_and_a_first_run_are_not_stalled(store):
    graph = chain(store.checkpointer, work=lambda state: None, a=asks("1"), b=asks("2"))
    Job(graph, store).start().answer("yes")
    graph.invoke({}, {"configurable": {"thread_id": "starting"}}, interrupt_after=["work"])
    assert inbox(graph, store, stalled=True) == []


def test_another_graphs_threads_are_left_out(store):
    mail_job(store)
    assert inbox(chain(store.checkpointer, other=asks("?")), store) == []


def test_a_graph_that_saves_elsewhere_is_refused(store, tmp_path):
    with open_store(tmp_path / "other.sqlite") as other:
        graph = mail_job(other).graph
        with pytest.raises(Refused, match="saves elsewhere"):
            inbox(graph, store)
    with pytest.raises(Refused, match="no checkpointer"):
        inbox(chain(a=asks("?")), store)
