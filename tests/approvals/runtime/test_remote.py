"""The guard and the panel on a `RemoteGraph`, against `langgraph dev`."""

import asyncio
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import MappingProxyType, SimpleNamespace
from typing import NamedTuple
from uuid import uuid4

import httpx
import pytest
from langgraph.pregel.remote import RemoteException, RemoteGraph
from langgraph.types import Command
from langgraph_sdk import get_client
from langgraph_sdk.client import SyncLangGraphClient
from pydantic import BaseModel, Field

from helpers import (
    InboxPanel,
    Policy,
    ReviewPanel,
    StoreError,
    ainbox,
    arecover,
    aresume_once,
    inbox,
    open_store,
    recover,
    reopen,
    resume_once,
    withdraw,
)
from helpers.approvals.runtime import remote_thread
from tests.approvals.graphs import person
from tests.servers import langgraph_server
from tests.views.screen import buttons, click

pytestmark = pytest.mark.elective
APPROVE, REJECT = {"decision": "approve"}, {"decision": "reject"}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with langgraph_server(tmp_path_factory.mktemp("server")) as server:
        yield server.url


@pytest.fixture
def start(url, tmp_path):
    with open_store(tmp_path / "store.sqlite") as store:
        yield lambda name="one_gate", **options: Job(url, name, tmp_path, store, **options)


class Job:
    def __init__(self, url, name, folder, store, is_async=False, **settings):
        self.url, self.name, self.folder, self.store = url, name, folder, store
        self.graph, self.is_async = RemoteGraph(name, url=url, api_key=None), is_async
        self.thread_id = str(uuid4())
        self.config = {"configurable": {"thread_id": self.thread_id}}
        paused_with = {"configurable": {"thread_id": self.thread_id, **settings}}
        self.graph.invoke({"folder": str(folder)}, paused_with)
        self.first = self.asked[0].id

    @property
    def asked(self):
        return self.graph.get_state(self.config).interrupts

    @property
    def log(self):
        return self.graph.get_state(self.config).values["log"]

    @property
    def ran(self):
        file = self.folder / "ran"
        return file.read_text().split() if file.exists() else []

    def fail(self, step):
        (self.folder / f"fail-{step}").touch()

    def mend(self):
        for file in [*self.folder.glob("fail-*"), *self.folder.glob("hold-*")]:
            file.unlink()

    def call(self, plain, twin, *args, **options):
        async def awaited():
            async with get_client(url=self.url, api_key=None) as client:
                graph = RemoteGraph(self.name, client=client)
                return await twin(graph, *args, store=self.store, **options)

        if self.is_async:
            return asyncio.run(awaited())
        return plain(self.graph, *args, store=self.store, **options)

    def answer(self, answer, to=None, **rest):
        return self.call(resume_once, aresume_once, self.config, to or self.first, answer, **rest)

    def recover(self):
        return self.call(recover, arecover, self.config)

    def cancelled_in(self, step, action, call):
        """Make the call, and cancel its run on the server once `step` has begun."""
        runs, before = self.graph.sync_client.runs, self.ran.count(step)
        (self.folder / f"hold-{step}").touch()
        with ThreadPoolExecutor() as pool:
            try:
                outcome = pool.submit(call)
                while self.ran.count(step) == before and not outcome.done():
                    time.sleep(0.02)
                [run] = runs.list(self.thread_id, status="running")
                runs.cancel(self.thread_id, run["run_id"], action=action)
                return outcome.result(60)
            finally:
                self.mend()

    def is_listed(self, **options):
        return self.thread_id in [row.thread_id for row in self.call(inbox, ainbox, **options)]


@dataclass(slots=True)
class Desk:
    desk: str


def test_an_answer_runs_once_with_its_context_and_its_parts(start, is_async):
    job, parts = start(is_async=is_async, language="ko"), []
    context = Desk("서울") if is_async else {"desk": "서울"}
    first = job.answer(APPROVE, context=context, on_part=parts.append, shown=job.asked[0])
    assert (first.status, job.answer(REJECT).status) == ("accepted", "already_answered")
    assert job.log == ["approve", "paid at 서울"] and job.ran.count("pay") == 1
    assert {part["type"] for part in parts} == {"updates", "values", "messages", "custom"}


class DeskTuple(NamedTuple):
    desk: str


class DeskModel(BaseModel):
    place: str = Field(alias="desk")


def test_a_context_of_any_usual_kind_is_sent_as_its_fields():
    contexts = Desk("a"), DeskTuple("a"), DeskModel(desk="a"), SimpleNamespace(desk="a")
    for context in (*contexts, MappingProxyType({"desk": "a"})):
        _, options = remote_thread.for_the_server({"configurable": {"thread_id": "t"}}, context)
        assert options["context"] == {"desk": "a"}


def test_the_settings_that_it_paused_with_are_restored(start):
    job = start(desk="부산")
    assert job.answer(APPROVE) and job.log == ["approve", "paid at 부산"]


def test_of_two_answers_at_once_one_counts_and_the_next_gate_still_waits(start):
    job = start("two_gates")
    with ThreadPoolExecutor() as pool:
        statuses = [outcome.status for outcome in pool.map(job.answer, [APPROVE, APPROVE])]
    assert sorted(statuses) == ["accepted", "already_answered"]
    assert [question.value["stage"] for question in job.asked] == ["second"]


def test_a_stale_id_an_unknown_thread_and_another_graph_are_refused(start, is_async):
    job = start("two_gates", is_async=is_async)
    job.graph.invoke(Command(resume=APPROVE), job.config)
    assert job.answer(APPROVE).status == "not_pending"
    second, job.name, job.graph.assistant_id = job.asked[0].id, "one_gate", "one_gate"
    assert job.answer(APPROVE, second).status == "unsupported"
    for unknown in [str(uuid4()), "no-uuid", "한글", "../assistants", "a?b"]:
        job.config = {"configurable": {"thread_id": unknown}}
        assert job.answer(APPROVE, second).status == job.recover().status == "not_pending"
    assert job.ran == ["first"]


@pytest.mark.parametrize("name", ["one_gate", "nested"])
def test_an_invalid_answer_leaves_the_question_open_and_in_the_inbox(start, name, is_async):
    job = start(name, is_async=is_async)
    assert job.answer({"decision": "aprove"}).status == "invalid"
    assert job.is_listed() and not job.is_listed(stalled=True)
    assert job.recover().status == "not_pending"
    assert job.answer(APPROVE).status == "accepted" and job.ran.count("pay") == 1
    assert not job.is_listed()


@pytest.mark.parametrize(
    ("name", "step", "is_async"),
    [("one_gate", "pay", False), ("one_gate", "review", True), ("nested", "pay", True)],
)
def test_a_failed_run_keeps_its_answer_and_is_recovered(start, name, step, is_async):
    job = start(name, is_async=is_async)
    job.fail(step)
    assert job.answer(APPROVE).status == "run_failed"
    assert job.answer(REJECT).status == "already_answered"
    assert job.is_listed(stalled=True) and not job.is_listed()
    job.mend()
    assert (job.recover().status, job.recover().status) == ("accepted", "not_pending")
    assert job.log == ["approve", "paid at None"]


@pytest.mark.parametrize(
    ("name", "step", "action", "is_async"),
    [
        ("one_gate", "pay", "interrupt", False),
        ("one_gate", "pay", "rollback", True),
        ("nested", "review", "interrupt", True),
        ("one_gate", "route", "interrupt", False),
    ],
)
def test_a_cancelled_run_has_failed_and_is_recovered(start, name, step, action, is_async):
    job = start(name, is_async=is_async)
    outcome = job.cancelled_in(step, action, lambda: job.answer(APPROVE))
    assert outcome.status == "run_failed" and outcome.stalled and "cancelled" in outcome.reason
    assert job.is_listed(stalled=True) and not job.is_listed()
    assert job.answer(REJECT).status == "already_answered"
    assert (job.recover().status, job.recover().status) == ("accepted", "not_pending")
    assert job.log == ["approve", "paid at None"]


def test_an_approval_that_a_cancelled_run_did_not_save_gives_way_to_a_rejection(start):
    job = start()
    job.cancelled_in(
        "review", "interrupt", lambda: job.graph.invoke(Command(resume=APPROVE), job.config)
    )
    assert job.answer(REJECT).status == "accepted"
    assert job.log == ["reject"] and "pay" not in job.ran


def test_a_request_can_be_withdrawn_but_not_reopened(start):
    job = start()
    call = job.graph, job.config, job.first
    ran = job.ran
    assert withdraw(*call, store=job.store).accepted
    assert job.graph.get_state(job.config).next == () and job.ran == ran
    assert job.thread_id not in [row.thread_id for row in inbox(job.graph, job.store)]
    assert reopen(*call, store=job.store).status == "unsupported"


def test_a_request_stays_in_the_inbox_after_update_state(start):
    job = start()
    job.graph.update_state(job.config, {"log": ["urgent"]})
    [row] = [row for row in inbox(job.graph, job.store) if row.thread_id == job.thread_id]
    assert row.interrupts[0].id == job.first and "invoke(None, config)" in row.problem
    assert job.answer(APPROVE).status == "not_pending"


def test_a_cancelled_recovery_has_failed(start):
    job = start()
    job.fail("pay")
    job.answer(APPROVE)
    job.mend()
    assert job.cancelled_in("pay", "interrupt", job.recover).status == "run_failed"


def test_a_question_stays_in_the_inbox_when_a_run_is_cancelled_before_it_begins(start):
    job = start()
    runs = job.graph.sync_client.runs
    run = runs.create(job.thread_id, job.name, command={"resume": APPROVE}, after_seconds=600)
    runs.cancel(job.thread_id, run["run_id"])
    assert job.is_listed() and job.answer(REJECT).status == "accepted" and job.log == ["reject"]


def test_an_assistants_id_stands_for_its_graph(start, is_async):
    job = start(is_async=is_async)
    assistants = job.graph.sync_client.assistants
    other, own = (assistants.create(name)["assistant_id"] for name in ("two_gates", "one_gate"))
    for name, status in (other, "unsupported"), (str(uuid4()), "unsupported"), (own, "accepted"):
        job.name = job.graph.assistant_id = name
        assert job.answer(APPROVE).status == status
    assert job.log == ["approve", "paid at None"]


def test_a_thread_that_has_had_no_run_is_not_pending(start, is_async):
    job = start(is_async=is_async)
    for graph_id in None, job.name:
        created = job.graph.sync_client.threads.create(graph_id=graph_id)
        job.config = {"configurable": {"thread_id": created["thread_id"]}}
        assert job.answer(APPROVE).status == job.recover().status == "not_pending"


def test_a_rejection_is_not_accepted_where_the_server_would_replay_an_approval(start):
    job = start()
    job.fail("review")
    with pytest.raises(RemoteException):
        job.graph.invoke(Command(resume=APPROVE), job.config)
    job.mend()
    assert job.answer(REJECT).status == "already_answered" and "pay" not in job.ran


def test_a_nodes_own_validation_error_does_not_pass_for_a_bad_answer(start):
    job = start("validating")
    assert job.answer("aprove").status == "invalid"
    job.fail("validation")
    assert job.answer("approve").status == "run_failed"
    job.mend()
    assert job.answer("reject").status == "already_answered"
    assert job.recover() and job.log == ["approve"]


def test_a_recovered_answer_does_not_reach_the_nodes_second_question(start):
    job = start("one_node")
    job.fail("between")
    assert job.answer("one").status == "run_failed"
    job.mend()
    assert job.recover() and [question.value for question in job.asked] == ["second"]
    assert job.answer("two", job.asked[0].id) and job.log == ["one", "two"]


@pytest.mark.parametrize("name", ["one_gate", "nested"])
def test_a_failed_router_is_not_skipped_and_its_cure_works(start, name):
    job = start(name)
    job.fail("route")
    assert job.answer(APPROVE).status == "run_failed"
    job.mend()
    refusal = job.recover()
    assert refusal.status == "unsupported" and 'as_node="review"' in refusal.reason
    inner = job.graph.get_state(job.config, subgraphs=True).tasks[0].state
    [task] = (inner or job.graph.get_state(job.config)).tasks
    job.graph.update_state(inner.config if inner else job.config, task.result, as_node="review")
    job.graph.invoke(None, job.config)
    assert job.log == ["approve", "paid at None"]


@pytest.mark.parametrize("trouble", ["invalid", "run_failed"])
def test_an_old_error_beside_a_waiting_gate_is_no_failed_router(start, trouble):
    job = start("parallel")
    ids = {question.value["stage"]: question.id for question in job.asked}
    job.fail("a")
    assert job.answer("yes" if trouble == "invalid" else APPROVE, ids["a"]).status == trouble
    job.mend()
    assert job.answer(APPROVE, ids["a"]) if trouble == "invalid" else job.recover()
    assert job.answer("no", ids["b"]).status == "invalid"
    assert job.answer(REJECT, ids["b"]) and job.log == ["approve", "reject"]


def test_a_policy_knows_a_subgraphs_gate(start):
    job, policy = start("nested"), Policy(roles={"team/review": "manager"})
    assert job.answer(APPROVE, reviewer=person("jun"), policy=policy).status == "forbidden"
    assert job.answer(APPROVE, reviewer=person("ann", "manager"), policy=policy)
    assert [line.gate for line in job.store.audit(job.config)] == ["team/review"]


def test_recover_stops_at_a_breakpoint(start):
    job = start("with_breakpoint")
    assert job.answer(APPROVE) and job.recover().status == "not_pending"
    assert "pay" not in job.ran


def test_a_busy_thread_takes_no_answer(start, is_async, monkeypatch):
    job = start(is_async=is_async)
    (job.folder / "hold-review").touch()
    runs = job.graph.sync_client.runs
    run = runs.create(job.thread_id, job.name, command={"resume": APPROVE})
    monkeypatch.setattr(remote_thread, "SETTLE_SECONDS", 0)
    while not job.ran:
        time.sleep(0.05)
    statuses = job.answer(REJECT).status, job.recover().status
    job.mend()
    runs.join(job.thread_id, run["run_id"])
    assert statuses == ("unavailable", "unavailable") and job.store.audit(job.config) == []


def test_a_server_that_is_down_is_unavailable():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        http = httpx.Client(base_url=f"http://127.0.0.1:{closed.getsockname()[1]}", timeout=2)
        graph = RemoteGraph("one_gate", sync_client=SyncLangGraphClient(http))
        config = {"configurable": {"thread_id": str(uuid4())}}
        assert resume_once(graph, config, "0" * 32, APPROVE).status == "unavailable"
        assert recover(graph, config).status == "unavailable"
        assert "cannot be used" in repr(ReviewPanel(graph, config))
        with pytest.raises(StoreError, match="cannot be used"):
            inbox(graph)


def test_the_inbox_reads_every_page_and_only_its_own_graph(start, monkeypatch):
    monkeypatch.setattr(remote_thread, "PAGE", 1)
    jobs, other = [start("agent_inbox"), start("agent_inbox")], start()
    listed = {row.thread_id for row in inbox(other.graph)}
    assert all(job.is_listed() and job.thread_id not in listed for job in jobs)
    assert "waiting." in repr(InboxPanel(jobs[0].graph, jobs[0].store))


def test_the_panel_answers_and_offers_to_retry(start):
    job = start("two_gates")
    panel = ReviewPanel(job.graph, job.config)
    assert "환불" in repr(panel) and list(buttons(panel)) == ["approve", "reject"]
    assert job.answer(APPROVE)
    job.fail("pay")
    panel = ReviewPanel(job.graph, job.config, context={"desk": "서울"})
    click(panel, "approve")
    assert "The run failed." in repr(panel)
    job.mend()
    click(panel, "retry")
    assert "Finished." in repr(panel) and "on_part" not in repr(panel)
    assert job.log == ["approve", "approve", "paid at 서울"]


def test_the_panel_reads_an_agent_inbox_request(start):
    job = start("agent_inbox")
    click(ReviewPanel(job.graph, job.config), "accept")
    assert job.log == ["accept"]
