"""The guard and the panel on a graph whose checkpoints are in a real Redis-protocol server."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command

from helpers import InboxPanel, ReviewPanel, StoreError, ainbox, arecover, aresume_once, inbox
from helpers.approvals.errors import Refused
from helpers.approvals.stores import valkey_lock
from tests.approvals.graphs import PLACES, Job, State, YesOrNo, asks, chain, fails, nested
from tests.servers import redis_server
from tests.views.screen import click


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def saver(server):
    from langgraph_checkpoint_aws import ValkeySaver

    server.start()
    with ValkeySaver.from_conn_string(f"redis://127.0.0.1:{server.port}") as saver:
        saver.client.flushall()
        yield saver


def routed(sent, in_router=lambda: None, in_send=lambda: None):
    def route(state):
        in_router()
        return "send" if state["log"][-1] == "approve" else END

    builder = StateGraph(State).add_node("review", asks("보낼까요?", YesOrNo))
    builder.add_node("send", lambda state: in_send() or sent.append("mail"))
    return builder.add_edge(START, "review").add_conditional_edges("review", route).compile()


@pytest.mark.elective
class TestInRedis:
    @pytest.mark.parametrize("place", PLACES)
    def test_of_many_answers_at_once_one_counts(self, saver, any_store, place):
        sent = []
        job = Job(nested(place, routed(sent), saver), any_store).start()
        assert job.answer("aprove").status == "invalid" and len(inbox(job.graph, any_store)) == 1
        with ThreadPoolExecutor() as pool:
            outcomes = list(pool.map(job.answer, ["approve"] * 4, [job.id_of()] * 4))
        assert sorted(one.status for one in outcomes) == ["accepted", *["already_answered"] * 3]
        assert sent == ["mail"] and inbox(job.graph, any_store) == []

    @pytest.mark.parametrize("place", ["alone", "added", "called"])
    @pytest.mark.parametrize("where", ["in_router", "in_send"])
    def test_a_failed_node_or_router_is_recovered(self, saver, any_store, place, where):
        sent = []
        job = Job(nested(place, routed(sent, **{where: fails(1)}), saver), any_store).start()
        assert job.answer("approve").status == "run_failed"
        assert [row.thread_id for row in inbox(job.graph, any_store, stalled=True)] == ["job"]
        assert (job.recover().status, job.recover().status) == ("accepted", "not_pending")
        assert sent == ["mail"]

    def test_a_decision_that_was_recorded_and_never_sent_is_recovered(self, saver, any_store):
        job = Job(chain(saver, gate=asks("send?")), any_store).start()
        job.answer_and_die("approve")
        assert job.recover() and job.log == ["approve"]

    def test_with_no_store_the_lock_is_in_redis_and_outlasts_its_lease(
        self, saver, impatient, monkeypatch
    ):
        monkeypatch.setattr(valkey_lock, "LEASE_SECONDS", 3)
        job = Job(chain(saver, gate=asks("send?"))).start()
        with valkey_lock.ValkeyLock("thread job", {}, saver.client).held():  # another process's
            [key] = saver.client.keys("hitl-lock:*")
            left = [saver.client.pttl(key)]
            while left[-1] <= min(left):  # until it has been renewed
                time.sleep(0.05)
                left.append(saver.client.pttl(key))
                assert left[-1] > 0
            assert job.answer("approve").status == "unavailable"
        assert job.answer("approve").accepted and saver.client.keys("hitl-lock:*") == []

    def test_a_saved_bare_answer_does_not_reach_the_next_question(self, saver):
        def twice(state):
            return {"log": asks("first")(state)["log"] + asks("second")(state)["log"]}

        job = Job(chain(saver, gate=twice)).start()
        job.graph.invoke(Command(resume="one"), job.config)
        assert job.answer("two") and job.log == ["one", "two"]

    def test_a_subgraph_inside_a_task_has_its_gate_seen(self, saver):
        inner = chain(review=asks("send?"))

        @task
        def delegate():
            return inner.invoke({"log": []})

        gates = []
        for kept_in in [saver, InMemorySaver()]:
            job = Job(chain(kept_in, outer=lambda state: delegate().result())).start()
            gates.append(inbox(job.graph)[0].gate)
            assert job.answer("approve") and job.log == ["approve"]
        assert gates == ["outer/review"] * 2

    def test_the_inbox_lists_threads_of_any_name_by_prefix(self, saver):
        graph = chain(saver, outer=chain(gate=asks("send?")))
        names = ["a", "a*", "a[1]", "a\\", "a}:", "{a}:b", "주문 1"]
        for name in names:
            Job(graph, thread_id=name).start()
        assert list(saver.list(None)) == []
        for prefix in ["", *names]:
            listed = sorted(row.thread_id for row in inbox(graph, prefix=prefix))
            assert listed == sorted(name for name in names if name.startswith(prefix))

    def test_the_panels_list_answer_and_retry(self, saver, store):
        sent = []
        job = Job(nested("alone", routed(sent, in_send=fails(1)), saver), store).start()
        assert "1 waiting." in repr(InboxPanel(job.graph, store))
        panel = ReviewPanel(job.graph, job.config, store=store)
        click(panel, "approve")
        click(panel, "retry")
        assert "Finished." in repr(panel) and sent == ["mail"]

    def test_the_async_saver_serves_the_async_calls(self, server, saver):
        from langgraph_checkpoint_aws import AsyncValkeySaver

        async def main():
            url = f"redis://127.0.0.1:{server.port}"
            async with AsyncValkeySaver.from_conn_string(url) as async_saver:
                graph = nested("added", routed(sent, in_router=fails(1)), async_saver)
                await graph.ainvoke({"log": []}, {"configurable": {"thread_id": "job"}})
                with pytest.raises(Refused, match="ainbox"):
                    inbox(graph)
                [row] = await ainbox(graph)
                failed = await aresume_once(graph, row.config, row.interrupts[0].id, "approve")
                return failed.status, (await arecover(graph, row.config)).status

        sent = []
        assert asyncio.run(main()) == ("run_failed", "accepted") and sent == ["mail"]

    def test_the_panel_answers_on_the_async_savers_own_loop(self, server, saver):
        from langgraph_checkpoint_aws import AsyncValkeySaver

        async def shows(panel, text):
            async with asyncio.timeout(60):
                while text not in repr(panel):
                    await asyncio.sleep(0.02)

        async def main():
            url = f"redis://127.0.0.1:{server.port}"
            async with AsyncValkeySaver.from_conn_string(url) as async_saver:
                job = Job(nested("alone", routed(sent), async_saver))
                await job.graph.ainvoke({"log": []}, job.config)
                panel = ReviewPanel(job.graph, job.config)
                await shows(panel, "[approve]")
                click(panel, "approve")
                await shows(panel, "Finished.")

        sent = []
        asyncio.run(main())
        assert sent == ["mail"]

    def test_a_dead_server_is_unavailable_and_a_lost_pause_is_not_pending(self, server, saver):
        job = Job(chain(saver, gate=asks("send?"))).start()
        question = job.id_of()
        server.kill()
        assert job.answer("approve", question).status == job.recover().status == "unavailable"
        with pytest.raises(StoreError):
            inbox(job.graph)
        server.start()
        assert job.answer("approve", question).status == "not_pending"


def test_a_checkpointer_that_lists_nothing_does_not_give_an_empty_inbox():
    class Silent(InMemorySaver):
        def list(self, config, **options):
            return super().list(config, **options) if config else iter(())

    job = Job(chain(Silent(), gate=asks("send?"))).start()
    with pytest.raises(Refused, match="lists no thread at all"):
        inbox(job.graph)
    assert inbox(chain(InMemorySaver(), gate=asks("send?"))) == []
