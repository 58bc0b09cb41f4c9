"""The inbox's index stays right, whichever program pauses or resumes a thread."""

import pytest
from langgraph.func import entrypoint
from langgraph.types import Command, interrupt

from helpers import inbox
from tests.approvals.graphs import Job, asks, chain, fails, mail_job, side_by_side
from tests.databases import langgraphs_own_saver


def asks_twice(state):
    return {"log": [interrupt("first"), interrupt("second")]}


def functional(saver):
    return entrypoint(checkpointer=saver)(asks_twice)


SHAPES = {
    "two nodes": lambda saver: chain(saver, one=asks("first"), two=asks("second")),
    "one node": lambda saver: chain(saver, both=asks_twice),
    "subgraph": lambda saver: chain(saver, inner=chain(one=asks("first"), two=asks("second"))),
    "parallel": lambda saver: side_by_side(saver, one=asks("first"), two=asks("second")),
    "functional": functional,
}


@pytest.fixture(params=["the store's saver", "LangGraph's saver"])
def writer(request, store, location):
    if request.param == "the store's saver":
        yield store.checkpointer
    else:
        with langgraphs_own_saver(location) as saver:
            yield saver


def follow_plain_invokes(store, writer, shape, durability):
    graph, reader = SHAPES[shape](writer), SHAPES[shape](store.checkpointer)
    name = f"{shape}, {durability}, 대기"
    config = {"configurable": {"thread_id": name}}
    for _ in range(2):  # a finished thread can be used again
        given, answers = {"log": []}, 0
        while asked := graph.invoke(given, config, durability=durability, version="v2").interrupts:
            [row] = inbox(reader, prefix=name)
            assert {q.id for q in row.interrupts} == {q.id for q in asked}, name
            given, answers = Command(resume={asked[0].id: "approve"}), answers + 1
        assert answers == 2
        assert inbox(reader, prefix=name) == store.checkpointer.paused_threads(name) == [], name


def test_plain_invokes_are_listed_rightly(store, writer):
    for shape in SHAPES:
        for durability in "sync", "async", "exit":
            follow_plain_invokes(store, writer, shape, durability)


def test_a_finished_thread_that_is_replayed_waits_again(store, writer):
    job = Job(chain(writer, review=asks("Pay?"))).start()
    reader, before = chain(store.checkpointer, review=asks("Pay?")), job.state.config
    job.graph.invoke(Command(resume="approve"), job.config)
    assert inbox(reader) == []
    job.graph.invoke(None, job.graph.update_state(before, {"author": "민지"}))
    assert [row.thread_id for row in inbox(reader)] == ["job"]


def test_a_deleted_thread_is_not_read_again(store, writer):
    mail_job(store)
    writer.delete_thread("job")
    assert store.checkpointer.paused_threads("") == []


def test_only_waiting_and_stalled_threads_are_read(store):
    mail_job(store, "waiting")
    mail_job(store, "finished").answer("approve")
    stalled = mail_job(store, "stalled", before_send=fails(1))
    stalled.answer("approve")
    Job(chain(store.checkpointer, work=lambda state: None), store, "never paused").start()
    assert sorted(store.checkpointer.paused_threads("")) == ["stalled", "waiting"]
    assert stalled.recover() and store.checkpointer.paused_threads("") == ["waiting"]
