"""Many answers at once, each to a thread of its own."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from helpers import ainbox, arecover, aresume_once, inbox, open_store, resume_once
from tests.approvals.graphs import Job, asks, chain

crowds = pytest.mark.parametrize("count", [20, pytest.param(200, marks=pytest.mark.slow)])


def waiting(store, count, pay):
    graph = chain(store.checkpointer, review=asks("Pay?"), pay=pay)
    for number in range(count):
        Job(graph, store, f"job-{number}").start(author=f"job-{number}")
    return graph, [(graph, row.config, row.interrupts[0].id, "approve") for row in inbox(graph)]


def assert_all_paid(graph, outcomes, paid, count):
    assert [outcome.reason for outcome in outcomes] == ["Accepted."] * count
    assert len(paid) == len(set(paid)) == count
    assert inbox(graph) == inbox(graph, stalled=True) == []


@crowds
def test_from_threads(store, count):
    paid, all_inside = [], threading.Barrier(count)

    def pay(state):
        def effect():
            all_inside.wait(120)  # so each holds the locks of its thread and its key at once
            paid.append(state["author"])

        store.ledger.run(state["author"], effect)

    graph, answers = waiting(store, count, pay)
    with ThreadPoolExecutor(count) as pool:
        outcomes = list(pool.map(lambda answer: resume_once(*answer), answers))
    assert_all_paid(graph, outcomes, paid, count)


@crowds
def test_on_one_loop(store, count):
    paid, all_inside = [], asyncio.Barrier(count)

    async def pay(state):
        async def effect():
            await all_inside.wait()
            paid.append(state["author"])

        await store.ledger.arun(state["author"], effect)

    async def main():
        async with asyncio.timeout(120):
            return await asyncio.gather(*(aresume_once(*answer) for answer in answers))

    graph, answers = waiting(store, count, pay)
    assert_all_paid(graph, asyncio.run(main()), paid, count)


class NotOnTheLoop:
    """Stands for the lock that every use of the database takes."""

    def __init__(self, turn):
        self.turn, self.uses, self.uses_on_the_loop = turn, 0, 0

    def __enter__(self):
        self.turn.acquire()
        self.uses += 1
        self.uses_on_the_loop += threading.current_thread() is threading.main_thread()

    def __exit__(self, *_):
        self.turn.release()


def test_the_loop_never_waits_for_the_database(store, monkeypatch):
    async def pay(state):
        await store.ledger.arun(state["author"], lambda: None)

    async def main():
        assert len(await ainbox(graph)) == 3
        outcomes = await asyncio.gather(*(aresume_once(*answer) for answer in answers * 2))
        assert sum(map(bool, outcomes)) == 3 and not await arecover(*answers[0][:2])

    graph, answers = waiting(store, 3, pay)
    turn = NotOnTheLoop(store.trail.database.turn)
    monkeypatch.setattr(store.trail.database, "turn", turn)
    asyncio.run(main())
    assert turn.uses and not turn.uses_on_the_loop


@pytest.mark.postgres
def test_the_test_server_has_the_default_limit_and_a_store_takes_one_connection(
    postgres_url, other_program
):
    others = """SELECT count(*) - 1 FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend'"""
    seen = []
    with open_store(postgres_url) as store:
        _, [answer] = waiting(store, 1, lambda s: seen.extend(other_program.execute(others)))
        assert resume_once(*answer) and seen == [(1,)]
    assert other_program.execute("SHOW max_connections").fetchone() == ("100",)
