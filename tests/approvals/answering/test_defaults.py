"""What the guard does when the caller passes nothing but a graph, a config and an answer."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from helpers import Policy, Status, aresume_once, inbox, open_store, resume_once
from tests.approvals.agents import agent
from tests.approvals.graphs import Job, asks, chain, person


def test_langgraph_s_sqlite_saver_takes_the_lock_file_of_its_database(tmp_path, impatient):
    path = tmp_path / "한글 파일.sqlite"
    with (
        closing(sqlite3.connect(path, check_same_thread=False)) as connection,
        open_store(path) as other,  # it shares nothing but the file, as another process would
    ):
        job = Job(chain(SqliteSaver(connection), review=asks("?"))).start()
        question = job.id_of()

        async def answer():
            async with AsyncSqliteSaver.from_conn_string(str(path)) as saver:
                graph = chain(saver, review=asks("?"))
                return await aresume_once(graph, job.config, question, "yes")

        with other.trail.lock("job").held():
            assert job.answer("yes").status == asyncio.run(answer()).status == Status.UNAVAILABLE
        assert asyncio.run(answer()).accepted
        assert not job.answer("no", question).accepted and job.log == ["yes"]


class Elsewhere(BaseCheckpointSaver):
    """Stands for a checkpointer on some server."""

    def __init__(self):
        super().__init__()
        inner = InMemorySaver()
        for name in "get_tuple", "put", "put_writes", "get_next_version":
            setattr(self, name, getattr(inner, name))


def test_any_other_checkpointer_needs_a_store(store):
    job = Job(chain(Elsewhere(), review=asks("?"))).start()
    for outcome in job.answer("yes"), job.recover():
        assert outcome.status == Status.UNSUPPORTED and "store=open_store" in outcome.reason
    job.store = store
    assert job.answer("yes").accepted


def paying(saver):
    def pay(state, config):
        return {"log": [config["configurable"]["account"]]}

    return Job(chain(saver, review=asks("?"), pay=pay).with_config(configurable={"account": "own"}))


@pytest.mark.parametrize(
    ("paused_with", "used"),
    [
        ({"metadata": {"account": "label"}}, "own"),
        ({"configurable": {"account": "given"}}, "given"),
        ({"metadata": {"account": "label"}, "configurable": {"account": "given"}}, "given"),
    ],
)
def test_a_store_tells_a_label_from_a_setting(store, paused_with, used):
    job = paying(store.checkpointer)
    settings = job.config["configurable"] | paused_with.get("configurable", {})
    job.graph.invoke({}, paused_with | {"configurable": settings})
    assert job.answer("yes").accepted and job.log == ["yes", used]


def test_another_checkpointer_cannot_so_the_caller_must_say():
    job = paying(InMemorySaver())
    job.graph.invoke({}, job.config | {"metadata": {"account": "label"}})
    [row] = inbox(job.graph)
    outcome = resume_once(job.graph, row.config, job.id_of(), "yes")
    assert outcome.status == Status.UNSUPPORTED and "account" in row.problem == outcome.reason
    config = {"configurable": {"thread_id": "job", "account": "own"}}
    assert resume_once(job.graph, config, job.id_of(), "yes").accepted and job.log[-1] == "own"


REQUEST = {
    "action_request": {"action": "notify", "args": {}},
    "config": {"allow_accept": False, "allow_edit": True, "allow_ignore": True},
}


@pytest.mark.parametrize("payload", [REQUEST, [REQUEST]], ids=["one", "list"])
def test_an_agent_inbox_request_takes_only_what_it_allows(payload):
    job = Job(chain(InMemorySaver(), review=asks(payload))).start()
    another = {"type": "edit", "args": {"action": "pay", "args": {}}}
    for bad in [{"type": "accept"}], [{"type": "response"}], [another], [], "ignore", [None]:
        assert job.answer(bad).status == Status.INVALID
    assert job.answer([{"type": "ignore", "args": None}]).accepted


def test_two_people_may_reject_in_their_own_words():
    paid = []
    job = Job(agent(InMemorySaver(), paid, "batched")).start(messages="5 7")

    def answer(name, second, **words):
        decisions = [{"type": "reject", **words}, {"type": second}]
        return job.answer({"decisions": decisions}, reviewer=person(name), policy=Policy(people=2))

    answer("ann", "approve", message="Too much.")
    assert answer("jun", "reject", message="Too much.").status == Status.NEEDS_ANOTHER
    assert answer("jun", "approve").accepted and paid == [7]


def test_a_refusal_keeps_only_the_start_of_a_long_payload(store):
    job = Job(chain(store.checkpointer, review=asks("가" * 100_000))).start()
    job.answer("yes", policy=Policy(roles={"review": "boss"}))
    job.answer("yes")
    refused, accepted = (len(line.proposal) for line in store.audit(job.config, refused=True))
    assert refused < 1000 and accepted == 100_000
