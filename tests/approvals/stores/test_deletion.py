"""`delete_thread`, `purge`, `forget` and the audit across threads."""

import asyncio
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
import time_machine
from langgraph.channels import LastValue
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.pregel import NodeBuilder, Pregel
from langgraph.pregel.remote import RemoteGraph
from langgraph.types import Command, Send, interrupt

from helpers import EffectUnknown, StoreError, aresume_once, inbox, open_store, withdraw
from helpers.approvals.errors import Refused
from helpers.approvals.stores.ledger import ResultDeleted
from tests.approvals.graphs import PLACES, Job, State, asks, chain, fails, mail_job, nested
from tests.databases import langgraphs_own_saver
from tests.servers import redis_server

QUARTER, AT_ONCE = timedelta(days=90), timedelta(0)


def long_ago():
    return time_machine.travel(datetime.now(UTC) - 2 * QUARTER)


def nothing(state):
    return {}


def answered(store, thread_id="job", saver=None, then=nothing):
    graph = chain(saver or store.checkpointer, review=asks("Send?"), then=then)
    job = Job(graph, store, thread_id).start()
    assert job.answer("yes").accepted
    return job


def paying(store, key, effect):
    return lambda state: {"log": [store.ledger.run(key, effect)]}


def kept(job):
    """Whether the thread has checkpoints, and whether it has an audit trail."""
    return bool(job.state.values), bool(job.store.audit(job.config, refused=True))


def all_rows(store):
    database = store.trail.database
    tables = "checkpoints", "checkpoint_blobs", database.writes_table
    tables += "hitl_decisions", "hitl_open", "hitl_effects"
    return [
        r for t in tables if database.has_table(t) for r in database.execute(f"SELECT * FROM {t}")
    ]


def test_the_audit_covers_every_thread_in_order(store):
    first, second = mail_job(store, "b"), mail_job(store, "a")
    first.answer("approve"), second.answer("maybe"), second.answer("reject")
    assert [(d.thread_id, d.answer) for d in store.audit()] == [("b", "approve"), ("a", "reject")]
    assert [d.answer for d in store.audit(refused=True)] == ["approve", "maybe", "reject"]
    with pytest.raises(Refused, match="needs a thread id"):
        store.audit({})


def test_delete_thread_removes_exactly_one_thread(store):
    names = ["chat-1", "chat-10", "CHAT-1", "chat-1 ", "chat_1", "chat-%", "대화 '?'", 7, uuid4()]
    jobs = [answered(store, name) for name in names]
    for number, name in enumerate(names, 1):
        store.delete_thread(name)
        assert [kept(job) for job in jobs] == [(n >= number,) * 2 for n in range(len(jobs))]
    assert all_rows(store) == []


@pytest.mark.parametrize("place", PLACES)
def test_a_deleted_thread_that_waited_leaves_nothing_and_takes_no_answer(store, place):
    job = Job(nested(place, chain(review=asks("Send?")), store.checkpointer), store).start()
    question = job.id_of()
    store.delete_thread("job")
    assert all_rows(store) == [] and inbox(job.graph) == []
    assert job.answer("yes", question).status == "not_pending"


def test_delete_thread_waits_for_the_lock(store, impatient):
    job = answered(store)
    with store.trail.lock("job").held(), pytest.raises(StoreError, match="still working"):
        store.delete_thread("job")
    assert kept(job) == (True, True)


def test_a_failure_midway_deletes_nothing(store, monkeypatch):
    job = answered(store, then=paying(store, "key", lambda: "receipt"))
    before = all_rows(store)
    monkeypatch.setattr(store.checkpointer, "delete_thread", fails(1))
    with pytest.raises(StoreError):
        store.delete_thread("job")
    assert all_rows(store) == before and kept(job) == (True, True)


@pytest.mark.parametrize("thread_id", [None, {"configurable": {"thread_id": "job"}}, ["job"]])
def test_delete_thread_takes_only_an_id(store, thread_id):
    with pytest.raises(TypeError, match="thread's id"):
        store.delete_thread(thread_id, missing_ok=True)


def test_beside_another_checkpointer_the_audit_goes_only_with_the_thread(store, location, caplog):
    job = answered(store, "chat-1", InMemorySaver())
    with open_store(location) as fresh:  # it has never seen the graph
        for wrong in (
            None,
            chain(InMemorySaver(), a=nothing),
            chain(fresh.checkpointer, a=nothing),
        ):
            with pytest.raises(Refused, match="graph="):
                fresh.delete_thread("chat-1", graph=wrong)
        with pytest.raises(Refused, match="graph="):
            fresh.forget("chat-")
        assert fresh.purge(older_than=AT_ONCE) == [] and "graph=" in caplog.text
        assert kept(job) == (True, True)
        fresh.delete_thread("chat-1", graph=job.graph)
    assert kept(job) == (False, False)


def test_the_audit_of_a_thread_that_is_gone_needs_missing_ok(store):
    job = answered(store)
    store.checkpointer.delete_thread("job")
    with pytest.raises(Refused, match="missing_ok=True"):
        store.delete_thread("job")
    store.delete_thread("job", missing_ok=True)
    assert kept(job) == (False, False)


def test_two_threads_with_one_id_are_not_both_deleted(store):
    own, other = mail_job(store), answered(store, saver=InMemorySaver())
    with pytest.raises(Refused, match="each have a thread"):
        store.delete_thread("job", graph=other.graph)
    assert store.purge(older_than=AT_ONCE, graph=other.graph) == []
    assert kept(own) == kept(other) == (True, True)


def test_a_plain_saver_may_share_the_store_s_database(store, location):
    with langgraphs_own_saver(location) as saver:
        store.delete_thread("job", graph=answered(store, saver=saver).graph)
    assert all_rows(store) == []


@pytest.mark.parametrize("error", [None, NotImplementedError])
def test_a_checkpointer_that_does_not_delete_keeps_the_audit(store, error):
    class Keeper(InMemorySaver):
        def delete_thread(self, thread_id):
            if error:
                raise error

    job = answered(store, saver=Keeper())
    with pytest.raises(Refused, match="Keeper"):
        store.delete_thread("job", graph=job.graph)
    assert kept(job) == (True, True)


def test_a_graph_on_a_server_or_in_another_store_is_refused(store, tmp_path):
    with pytest.raises(Refused, match=r"client.threads.delete"):
        store.delete_thread("job", graph=RemoteGraph("agent", client=object()))
    with open_store(tmp_path / "other.sqlite") as other, pytest.raises(Refused, match="that store"):
        store.purge(older_than=AT_ONCE, graph=answered(other).graph)


def test_an_async_checkpointer_needs_the_async_forms(store, tmp_path):
    async def main():
        async with AsyncSqliteSaver.from_conn_string(str(tmp_path / "own.sqlite")) as saver:
            graph = chain(saver, review=asks("Send?"))
            for name in "abc":
                config = {"configurable": {"thread_id": name}}
                [question] = (await graph.ainvoke({"log": []}, config))["__interrupt__"]
                assert name == "c" or await aresume_once(graph, config, question.id, 1, store=store)
            with pytest.raises(Refused, match="adelete_thread"):
                store.delete_thread("a", graph=graph)
            with pytest.raises(Refused, match="apurge"):
                store.purge(older_than=AT_ONCE, graph=graph)
            await store.adelete_thread("a", graph=graph)
            assert await store.apurge(older_than=AT_ONCE, graph=graph) == ["b"]
            return {saved.config["configurable"]["thread_id"] async for saved in saver.alist(None)}

    assert asyncio.run(main()) == {"c"} and store.audit() == []


@pytest.mark.elective
def test_in_redis_an_id_is_no_pattern_and_no_key_is_left(tmp_path):
    from langgraph_checkpoint_aws import AsyncValkeySaver, ValkeySaver

    async def purge(url):
        async with AsyncValkeySaver.from_conn_string(url) as saver:
            graph = chain(saver, a=nothing)
            with pytest.raises(Refused, match="apurge"):
                store.purge(older_than=AT_ONCE, graph=graph)
            return await store.apurge(older_than=AT_ONCE, graph=graph)

    with redis_server(tmp_path) as server, open_store(tmp_path / "store.sqlite") as store:
        server.start()
        url = f"redis://127.0.0.1:{server.port}"
        with ValkeySaver.from_conn_string(url) as saver:
            graph = nested("added", chain(review=asks("Send?")), saver)
            star, other = (Job(graph, store, name).start() for name in ("user:*", "user:1"))
            store.delete_thread("user:*", graph=graph)
            assert kept(star) == (False, False) and other.answer("yes").accepted
            assert asyncio.run(purge(url)) == ["user:1"] and saver.client.keys() == []


def test_a_deleted_thread_s_effect_loses_its_result_and_does_not_run_again(store, is_async):
    async def apay(state):
        await store.ledger.arun("invoice-1", lambda: {"to": "mina@example.com"})

    pay = apay if is_async else paying(store, "invoice-1", lambda: {"to": "mina@example.com"})
    graph = chain(store.checkpointer, pay=pay, mail=paying(store, "mail-1", lambda: None))
    run = (graph.ainvoke if is_async else graph.invoke)(
        {"log": []}, Job(graph, None, "minas").config
    )
    assert asyncio.run(run) if is_async else run
    answered(store, "other", then=paying(store, "invoice-2", lambda: "receipt"))
    assert [entry.result for entry in store.ledger.history("invoice-2")] == [None, "receipt"]

    store.delete_thread("minas")
    assert "mina" not in str(all_rows(store))
    assert store.ledger.run("mail-1", pytest.fail) is None
    assert store.ledger.run("invoice-2", pytest.fail) == "receipt"
    with pytest.raises(ResultDeleted):
        store.ledger.run("invoice-1", pytest.fail)
    with pytest.raises(Refused):
        store.ledger.settle("invoice-1", happened=False, by="ara")
    store.ledger.settle("invoice-1", happened=True, by="ara", result="paid")
    assert store.ledger.run("invoice-1", pytest.fail) == "paid"


def test_a_key_that_another_thread_then_ran_keeps_that_thread_s_result(store):
    answered(store, "first", then=paying(store, "key", fails(1)))
    store.ledger.settle("key", happened=False, by="ara", note="Mina got nothing")
    answered(store, "second", then=paying(store, "key", lambda: "receipt"))
    store.delete_thread("first")
    assert "Mina" not in str(all_rows(store)) and store.ledger.run("key", pytest.fail) == "receipt"


def test_an_unknown_effect_outlives_its_thread_and_holds_back_a_purge(store):
    def pay(state):
        with pytest.raises(ConnectionError):
            store.ledger.run("key", fails(1))

    job = answered(store, then=pay)
    assert store.purge(older_than=AT_ONCE) == [] and kept(job) == (True, True)
    store.delete_thread("job")
    with pytest.raises(EffectUnknown):
        store.ledger.run("key", pytest.fail)
    with pytest.raises(Refused, match="settle it first"):
        store.ledger.delete_result("key")


def test_the_result_of_an_effect_with_no_thread_is_deleted_by_its_key(store):
    store.ledger.run("key", lambda: "Mina")
    store.purge(older_than=AT_ONCE)
    assert store.ledger.run("key", pytest.fail) == "Mina"
    for _ in range(2):
        store.ledger.delete_result("key")
        with pytest.raises(ResultDeleted):
            store.ledger.run("key", pytest.fail)
    assert "Mina" not in str(all_rows(store))


def test_purge_deletes_only_what_has_finished_and_been_idle(store):
    with long_ago():
        old = answered(store, "old", then=paying(store, "key", lambda: "Mina"))
        clicked, answered_late = answered(store, "clicked"), mail_job(store, "answered late")
        Job(chain(store.checkpointer, a=nothing), store, "never asked").start()
        old.graph.invoke(Command(resume="a second click"), old.config)
        withdrawn = mail_job(store, "withdrawn")
        withdraw(withdrawn.graph, withdrawn.config, withdrawn.id_of())
        Job(old.graph, store, "no such thread").answer("yes", "id")
    answered(store, "new"), answered_late.answer("approve"), clicked.answer("no", "id")
    assert store.purge(older_than=timedelta.max) == []
    assert store.purge(older_than=QUARTER) == ["never asked", "old", "withdrawn"]
    left = {"answered late", "clicked", "new"}
    assert {line.thread_id for line in store.audit(refused=True)} == {*store.thread_ids("")} == left
    with pytest.raises(ResultDeleted):
        store.ledger.run("key", pytest.fail)


def unfinished_graphs(saver):
    def fan(last=nothing, first=nothing, defer=False, **options):
        builder = StateGraph(State).add_node("a", first).add_node("b", nothing)
        builder.add_node("c", last, defer=defer).add_edge(START, "a").add_edge(START, "b")
        return builder.add_edge(["a", "b"], "c").compile(saver, **options)

    def routed(router, **options):
        builder = StateGraph(State).add_node("a", nothing).add_node("b", nothing)
        return (
            builder.add_edge(START, "a")
            .add_conditional_edges("a", router)
            .compile(saver, **options)
        )

    @entrypoint(checkpointer=saver)
    def functional(request):
        return task(lambda: interrupt("Send?"), name="ask")().result()

    bare = Pregel(
        nodes={"a": NodeBuilder().subscribe_only("in").do(nothing).write_to("out")},
        channels={"in": LastValue(dict), "out": LastValue(dict)},
        input_channels="in",
        output_channels="out",
        checkpointer=saver,
        interrupt_before_nodes=["a"],
    )
    inner = StateGraph(State).add_node("a", nothing).add_edge(START, "a")
    return {
        "question": fan(asks("Send?")),
        "question beside a finished node": fan(first=asks("Send?")),
        "before a join": fan(interrupt_before=["c"]),
        "before a deferred node": fan(defer=True, interrupt_before=["c"]),
        "after the nodes before a deferred one": fan(defer=True, interrupt_after=["a"]),
        "before a Send": routed(lambda state: [Send("b", {})], interrupt_before=["b"]),
        "breakpoint in a subgraph": chain(saver, sub=inner.compile(interrupt_before=["a"])),
        "failed node": fan(lambda state: fails(1)()),
        "failed edge": routed(lambda state: fails(1)()),
        "functional": functional,
        "bare Pregel": bare,
    }


@pytest.mark.parametrize("durability", ["sync", "exit"])
@pytest.mark.parametrize("is_own", [True, False], ids=["own saver", "another saver"])
def test_purge_keeps_every_thread_with_work_left(store, is_own, durability):
    saver = store.checkpointer if is_own else InMemorySaver()
    for name, graph in unfinished_graphs(saver).items():
        try:
            graph.invoke({"log": []}, {"configurable": {"thread_id": name}}, durability=durability)
        except ConnectionError:
            assert "failed" in name
    Job(entrypoint(checkpointer=saver)(nothing), store, "finished functional").start()
    died, updated = (Job(chain(saver, a=asks("Send?")), store, name).start() for name in "du")
    died.answer_and_die("yes")
    updated.graph.update_state(updated.config, {"log": ["note"]})
    answered(store, "finished", saver)
    assert store.purge(older_than=AT_ONCE, graph=died.graph) == ["finished", "finished functional"]
    assert died.recover().accepted


def test_purge_passes_over_a_thread_that_is_running_or_has_moved_on(store, monkeypatch):
    job = answered(store, then=lambda state: {"log": [store.purge(older_than=AT_ONCE)]})
    assert job.log == ["yes", []]
    lock_for = store.trail.database.lock
    with store.trail.lock("job").held():
        assert store.purge(older_than=AT_ONCE) == []
    # New input arrives between the first look and the lock.
    monkeypatch.setattr(store.trail.database, "lock", lambda name: job.start() and lock_for(name))
    assert store.purge(older_than=AT_ONCE) == [] and job.asked


@pytest.mark.parametrize(
    "older_than", [90, None, -QUARTER, datetime.now(UTC)], ids=lambda value: type(value).__name__
)
def test_purge_needs_a_length_of_time(store, older_than):
    with pytest.raises(TypeError, match="timedelta"):
        store.purge(older_than=older_than)


def test_forget_does_not_take_one_id_for_the_start_of_another(store):
    jobs = [answered(store, "chat-1"), mail_job(store, "chat-10")]
    store.ledger.run("pay-10", lambda: None)
    for prefix in ("chat-1", "pay-1"):
        with pytest.raises(Refused, match=r"would also delete.*delete_thread"):
            store.forget(prefix)
    Job(jobs[0].graph, store, "chat-unknown").answer("yes", "id")
    assert store.forget("chat-10") == store.forget("chat-") == 1
    assert store.audit(refused=True) == []
