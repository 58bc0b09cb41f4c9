"""A process that lives keeps its thread while it cannot reach PostgreSQL."""

import time
from contextlib import ExitStack
from contextvars import Context

import pytest

from helpers import StoreError, inbox, open_store
from helpers.approvals.stores import locks
from tests.approvals.graphs import Job, asks, chain, mail_job, side_by_side
from tests.databases import drop_other_connections, with_option

pytestmark = pytest.mark.postgres
AN_HOUR = 3600


class Outage:
    """Two stores. To the first, the server can be down: it is cut off, and cannot log in."""

    def __init__(self, first, rival, role, admin):
        self.first, self.rival, self.role, self.admin = first, rival, role, admin

    def begin(self):
        self.admin.execute(f"ALTER ROLE {self.role} NOLOGIN")
        drop_other_connections(self.admin, named="first")

    def end(self):
        self.admin.execute(f"ALTER ROLE {self.role} LOGIN")

    def wait_for_locks(self, number):
        query = (
            "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid) "
            "WHERE locktype = 'advisory' AND usename = %s"
        )
        deadline = time.monotonic() + 60
        while self.admin.execute(query, [self.role]).fetchone() != (number,):
            assert time.monotonic() < deadline, "The locks were not taken back."
            time.sleep(0.01)


@pytest.fixture
def outage(postgres_url, other_program, new_role):
    role, url = new_role("SUPERUSER")
    with ExitStack() as stack:
        rival = stack.enter_context(open_store(postgres_url))
        first = stack.enter_context(open_store(with_option(url, "application_name=first")))
        yield Outage(first, rival, role, other_program)


@pytest.fixture
def during_the_grace(monkeypatch):
    """Call a function in place of the sleep of a caller that has stepped aside."""

    def arrange(function):
        step_aside = locks.Lock.step_aside

        def with_no_sleep(lock):
            steps = step_aside(lock)
            next(steps)
            function()
            monkeypatch.setattr(locks, "GRACE_SECONDS", 0)
            yield from steps

        monkeypatch.setattr(locks, "GRACE_SECONDS", AN_HOUR)
        monkeypatch.setattr(locks.Lock, "step_aside", with_no_sleep)

    return arrange


@pytest.mark.parametrize("call", ["recover", "answer the neighbour"])
def test_a_running_node_is_not_started_again(outage, during_the_grace, impatient, is_async, call):
    paid, rivals = [], []

    def pay(state):
        asks("Pay?")(state)
        paid.append(80)
        if len(paid) == 1:
            outage.begin()
            step_in = rival.recover if call == "recover" else lambda: rival.answer("no", neighbour)
            rivals.append(Context().run(step_in))

    first, rival = (
        Job(side_by_side(store.checkpointer, pay=pay, mail=asks("Mail?")), is_async=is_async)
        for store in (outage.first, outage.rival)
    )
    neighbour = first.start().id_of("Mail?")
    during_the_grace(lambda: (outage.end(), outage.wait_for_locks(1)))
    assert first.answer("yes", first.id_of("Pay?")).status == "accepted"
    assert [outcome.status for outcome in rivals] == ["unavailable"]
    assert rival.answer("no", neighbour).status == "accepted"
    assert paid == [80] and rival.state.next == ()


def test_the_work_of_a_holder_that_does_not_return_is_recovered(outage, during_the_grace, is_async):
    job, sent_before = mail_job(outage.rival), []
    job.is_async = is_async
    during_the_grace(lambda: sent_before.append(len(job.sent)))
    job.answer_and_die("approve")
    assert job.recover().status == "accepted" and (sent_before, job.sent) == ([0], ["job"])


def test_an_ordinary_answer_has_no_grace_to_wait_for(outage, during_the_grace):
    during_the_grace(lambda: pytest.fail("It stepped aside."))
    job = mail_job(outage.rival)
    question = job.id_of()
    assert job.answer("approve").status == "accepted"
    assert job.answer("approve", question).status == "already_answered"


def test_doubt_follows_a_new_connection_or_another_holder(outage, monkeypatch):
    monkeypatch.setattr(locks, "GRACE_SECONDS", AN_HOUR)
    database = outage.rival.trail.database
    database.connected_at -= AN_HOUR
    seen_held, other = outage.rival.trail.lock("a"), outage.rival.trail.lock("b")
    with outage.first.trail.lock("a").held():
        assert not seen_held.try_acquire()
    assert seen_held.seconds_in_doubt() > 0 == other.seconds_in_doubt()
    drop_other_connections(outage.admin)
    with other.held():
        assert other.seconds_in_doubt() > 0


@pytest.mark.parametrize("with_ledger", [False, True])
def test_a_node_that_ends_in_the_outage_is_saved(outage, monkeypatch, is_async, with_ledger):
    paid, watcher = [], outage.first.trail.database.watcher
    guards_the_caller = watcher.guards_the_caller

    def end_it_once_the_run_was_turned_away():
        if is_the_run := guards_the_caller():
            outage.end()
        return is_the_run

    def send():
        paid.append(80)
        outage.begin()

    def pay(state):
        outage.first.ledger.run("pay", send) if with_ledger else send()

    monkeypatch.setattr(watcher, "guards_the_caller", end_it_once_the_run_was_turned_away)
    graph = chain(outage.first.checkpointer, review=asks("Pay?"), pay=pay, file=lambda state: None)
    job = Job(graph, is_async=is_async).start()
    assert job.answer("approve").status == "accepted"
    assert paid == [80] and job.state.next == () and outage.rival.ledger.unknown() == []


def test_a_result_is_saved_again_if_the_connection_ends_midway(outage):
    job = mail_job(outage.first)
    outage.admin.execute("""
        CREATE SEQUENCE saves;
        CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('saves') = 1 THEN PERFORM pg_terminate_backend(pg_backend_pid()); END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER hang_up BEFORE INSERT ON checkpoint_writes FOR EACH ROW
        WHEN (NEW.task_path LIKE '%send') EXECUTE FUNCTION hang_up()""")
    assert job.answer("approve").status == "accepted" and job.sent == ["job"]
    assert outage.admin.execute("SELECT last_value FROM saves").fetchone() == (2,)


def test_a_run_gives_up_after_a_long_outage(outage, monkeypatch):
    monkeypatch.setattr("helpers.approvals.stores.postgres.OUTAGE_SECONDS", 0)
    job = mail_job(outage.first, before_send=outage.begin)
    assert job.answer("approve").status == "run_failed"
    outage.end()
    assert [row.thread_id for row in inbox(job.graph, stalled=True)] == ["job"]


def test_only_a_run_that_has_begun_waits_for_the_server(outage):
    job = mail_job(outage.first)
    question = job.id_of()
    with outage.first.trail.lock("another").held():
        outage.begin()
        assert job.answer("approve", question).status == "unavailable"
        with pytest.raises(StoreError, match="cannot be used"):
            inbox(job.graph)


def test_every_lock_is_taken_back_and_then_released(outage):
    with outage.first.trail.lock("a").held(), outage.first.trail.lock("b").held():
        outage.begin()
        outage.end()
        outage.wait_for_locks(2)
        assert not outage.rival.trail.lock("a").try_acquire()
    assert all(outage.rival.trail.lock(name).try_acquire() for name in "ab")
