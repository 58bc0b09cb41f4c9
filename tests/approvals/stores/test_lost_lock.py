"""PostgreSQL drops the connection that holds a thread's lock, and its holder is slow to notice."""

import asyncio
from contextlib import ExitStack
from contextvars import Context
from itertools import count

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task

from helpers import aresume_once, open_store
from tests.approvals.graphs import Job, asks, chain
from tests.databases import (
    drop_other_connections,
    fresh_database,
    langgraphs_own_saver,
    with_option,
)

pytestmark = pytest.mark.postgres
names = count()


@pytest.fixture(scope="module")
def postgres_url():
    with fresh_database() as url:
        yield url


class Scene:
    """Two callers with a store each. The first one's connection is dropped at the point `at`."""

    def __init__(self, stores, savers, admin, form):
        self.stores, self.savers, self.admin, self.form = stores, savers, admin, form
        self.name, self.paid, self.rivals_outcome = f"job-{next(names)}", [], None

    def play(self, at, *, with_rival, shape="nodes", ledger=False):
        self.at, self.with_rival = at, with_rival
        pairs = zip(self.stores, self.savers, strict=True)
        self.first, self.rival = (self.job(*pair, shape, ledger) for pair in pairs)
        job, trail = self.first.start(), self.first.store.trail
        add, asked = trail.add, job.id_of()
        trail.add = lambda line: (self.point("unrecorded"), add(line), self.point("recorded"))
        if self.form == "sync":
            return job.answer("approve", asked)
        return asyncio.run(aresume_once(job.graph, job.config, asked, "approve", store=job.store))

    def job(self, store, saver, shape, ledger):
        def prepare(state=None):
            self.point("node")

        def effect():
            self.paid.append(1)
            self.point("action")

        def pay(state=None):
            store.ledger.run(self.name, effect) if ledger else effect()

        nodes = {
            "nodes": {"prepare": prepare, "pay": pay},
            "subgraph": {"inner": chain(prepare=prepare, pay=pay)},
            "tasks": {"work": lambda state: task(prepare)().result() or task(pay)().result()},
        }[shape]
        graph = chain(saver, review=asks("Pay?"), **nodes, file=lambda state: {"log": ["filed"]})
        return Job(graph, store, self.name)

    def point(self, name):
        if name == self.at:
            self.at = None
            drop_other_connections(self.admin, named="first")
            if self.with_rival:
                self.rivals_outcome = Context().run(self.step_in, name)

    def step_in(self, name):
        return self.rival.answer("approve") if name == "unrecorded" else self.rival.recover()

    def assert_paid_once(self):
        assert self.first.recover().error is None
        assert self.rival.recover().status == "not_pending"
        assert self.paid == [1] and self.first.state.next == () and self.first.log[-1] == "filed"
        assert len(self.first.store.audit(self.first.config)) == 1


@pytest.fixture(params=["store-sync", "store-async", "other-sync", "other-async"])
def scene(request, postgres_url, other_program):
    whose, form = request.param.split("-")
    with ExitStack() as stack:
        urls = with_option(postgres_url, "application_name=first"), postgres_url
        stores = [stack.enter_context(open_store(url)) for url in urls]
        stores[0].trail.database.watcher.stop()
        if whose == "store":
            savers = [store.checkpointer for store in stores]
        elif form == "sync":
            savers = [stack.enter_context(langgraphs_own_saver(postgres_url))] * 2
        else:
            savers = [InMemorySaver()] * 2
        yield Scene(stores, savers, other_program, form)


@pytest.mark.parametrize("with_rival", [False, True], ids=["alone", "rival"])
@pytest.mark.parametrize(
    ("at", "shape"),
    [
        ("unrecorded", "nodes"),
        ("recorded", "nodes"),
        ("node", "nodes"),
        ("node", "subgraph"),
        ("node", "tasks"),
    ],
)
def test_before_the_action_it_runs_once_with_no_ledger(scene, at, shape, with_rival):
    outcome = scene.play(at, with_rival=with_rival, shape=shape)
    if with_rival:
        assert scene.rivals_outcome.status == "accepted"
        assert outcome.status in ("run_failed", "unavailable")
    if outcome.status == "run_failed":
        assert "was dropped, so this run stopped" in outcome.reason
    scene.assert_paid_once()


def test_in_the_action_and_alone_its_result_is_kept(scene):
    outcome = scene.play("action", with_rival=False)
    goes_on = scene.savers[0] is scene.stores[0].checkpointer
    assert outcome.status == ("accepted" if goes_on else "run_failed")
    scene.assert_paid_once()


def test_in_the_action_the_ledger_keeps_a_rival_from_repeating_it(scene):
    assert scene.play("action", with_rival=True, ledger=True).accepted
    assert "EffectUnknown" in scene.rivals_outcome.reason
    scene.assert_paid_once()
    assert scene.first.store.ledger.unknown(scene.name) == []


def test_a_run_stops_while_a_rival_holds_its_lock(scene):
    with ExitStack() as held:
        scene.step_in = lambda _: held.enter_context(scene.stores[1].trail.lock(scene.name).held())
        assert scene.play("node", with_rival=True).status == "run_failed" and scene.paid == []
    scene.assert_paid_once()
