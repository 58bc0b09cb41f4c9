from datetime import datetime
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import inbox, open_store, resume_once
from helpers.approvals.answering.inbox import Waiting
from helpers.approvals.errors import Refused
from tests.approvals.agents import APPROVE, agent
from tests.approvals.graphs import Job, asks, chain, fails, mail_job, nested, side_by_side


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


class Ticket(TypedDict):
    subject: str


@pytest.mark.parametrize("node", ["review", "triage"])
def test_the_threads_of_a_graph_with_another_state_are_left_out(store, node):
    job = mail_job(store)
    builder = StateGraph(Ticket).add_node(node, lambda state: interrupt("?")).add_edge(START, node)
    other = Job(builder.compile(store.checkpointer))
    assert inbox(other.graph) == []
    assert "Another graph" in other.answer("approve", job.id_of()).reason


@pytest.mark.parametrize("mode", ["batched", "per_call"])
@pytest.mark.parametrize("differs_by", ["name", "tools"])
def test_an_agent_is_not_offered_another_agents_thread(store, differs_by, mode):
    names = ("billing", "support") if differs_by == "name" else (None, None)
    tools = ("pay", "pay") if differs_by == "name" else ("pay", "refund")
    jobs = [
        Job(agent(store.checkpointer, [], mode, tool_name=tool, name=name), None, f"job-{n}")
        for n, (name, tool) in enumerate(zip(names, tools, strict=True))
    ]
    for job in jobs:
        job.start(messages="5")
    for job, other in (jobs, reversed(jobs)):
        assert [row.thread_id for row in inbox(job.graph)] == [job.thread_id]
        stray = resume_once(job.graph, other.config, other.id_of(), APPROVE[mode])
        assert stray.status == "unsupported"


@pytest.mark.parametrize("updates", [1, 2])
def test_a_request_stays_listed_after_update_state(any_store, updates):
    job = mail_job(any_store)
    [question] = job.state.interrupts
    for _ in range(updates):
        job.graph.update_state(job.config, {"author": "minji"}, as_node=START)
    [row] = inbox(job.graph)
    assert row.interrupts == (question,) and "invoke(None, config)" in row.problem
    job.graph.invoke(None, job.config)
    [row] = inbox(job.graph)
    assert row.problem == "" and job.answer("approve", row.interrupts[0].id).accepted


@pytest.mark.parametrize("place", ["alone", "added"])
def test_a_request_stays_listed_after_its_node_is_renamed(store, place):
    [question] = (
        Job(nested(place, chain(review=asks("?")), store.checkpointer)).start().state.interrupts
    )
    [row] = inbox(nested(place, chain(check=asks("?")), store.checkpointer))
    assert row.interrupts == (question,) and "waits at review" in row.problem


def test_an_approved_step_that_was_renamed_is_listed_as_stalled(store):
    Job(chain(store.checkpointer, review=asks("?"), pay=fails(1))).start().answer("approve")
    graph = chain(store.checkpointer, review=asks("?"), settle=fails(0))
    assert inbox(graph) == [] and "waits at pay" in inbox(graph, stalled=True)[0].problem


def test_a_graph_that_saves_elsewhere_is_refused(store, tmp_path):
    with open_store(tmp_path / "other.sqlite") as other:
        graph = mail_job(other).graph
        with pytest.raises(Refused, match="saves elsewhere"):
            inbox(graph, store)
    with pytest.raises(Refused, match="no checkpointer"):
        inbox(chain(a=asks("?")), store)
