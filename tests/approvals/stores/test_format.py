"""A store that an earlier release wrote must open whole. Never regenerate `formats/*.sql`."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from helpers import EffectUnknown, StoreError, inbox, open_store
from helpers.approvals.stores import format as store_format
from tests.approvals.graphs import Job, YesOrNo, asks, chain

formats = pytest.mark.parametrize("version", range(1, store_format.FORMAT + 1))


def execute(location, sql):
    if location.startswith("postgres"):
        import psycopg

        with psycopg.connect(location) as connection:
            connection.execute(sql)
    else:
        Path(location).parent.mkdir(exist_ok=True)
        with closing(sqlite3.connect(location)) as connection:
            connection.executescript(sql)


def load(location, version):
    kind = "postgres" if location.startswith("postgres") else "sqlite"
    path = Path(__file__).parent / "formats" / f"{version}-{kind}.sql"
    execute(location, path.read_text(encoding="utf-8"))


@formats
def test_a_store_of_each_format_opens_whole(location, version):
    load(location, version)
    with open_store(location) as store:
        graph = chain(store.checkpointer, review=asks({"body": "안녕하세요"}, YesOrNo))
        done, waiting, crashed = (Job(graph, store, name) for name in ("done", "대기", "crashed"))

        void, decision = store.audit(done.config, refused=True)
        assert void.answer == "aprove" and "not valid" in void.refusal
        assert (decision.reviewer, decision.issuer) == ("민지", "test-issuer")
        assert (decision.gate, decision.answer) == ("review", "approve")
        assert decision.proposal == {"body": "안녕하세요"} and decision.at.year == 2026
        assert "already answered by 민지" in done.answer("reject", decision.interrupt_id).reason

        assert [row.thread_id for row in inbox(graph, store)] == ["대기"]
        assert [row.thread_id for row in inbox(graph, stalled=True)] == ["crashed"]
        assert [line.kind for line in store.audit(waiting.config)] == ["vote"] * (version > 1)
        assert waiting.answer("approve").accepted and waiting.log == ["approve"]
        assert crashed.recover().accepted and crashed.log == ["reject"]
        Job(graph, store, "new").start()
        assert store.checkpointer.paused_threads("") == ["new"]

        assert store.ledger.run("sent", pytest.fail) == {"receipt": 7}
        assert store.ledger.history("settled")[-1].settled_by == "jun"
        assert [entry.key for entry in store.ledger.unknown()] == ["doubtful"]
        with pytest.raises(EffectUnknown):
            store.ledger.run("doubtful", pytest.fail)


@formats
def test_the_database_refuses_a_second_decision_beside_an_old_one(location, version):
    load(location, version)
    with open_store(location) as store, pytest.raises(StoreError, match=r"(?i)unique"):
        store.trail.add(*store.trail.read("done", refused=False))


def test_several_callers_can_upgrade_one_store_at_once(location):
    load(location, 1)
    together = threading.Barrier(4)

    def waiting(_):
        together.wait(30)
        with open_store(location) as store:
            assert store._database.execute("SELECT * FROM hitl_format") == [(store_format.FORMAT,)]
            return [row.thread_id for row in inbox(chain(store.checkpointer, review=asks("?")))]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(waiting, range(4))) == [["대기"]] * 4


def test_an_upgrade_that_fails_leaves_the_old_format(location):
    load(location, 1)
    execute(location, "CREATE TABLE hitl_open (in_the_way INT)")
    with pytest.raises(StoreError, match="already exists"):
        open_store(location)
    execute(location, "DROP TABLE hitl_open")
    with open_store(location) as store:
        assert sorted(store.checkpointer.paused_threads("")) == ["crashed", "done", "대기"]


def layout(store):
    execute = store._database.execute
    names = execute("SELECT type, name FROM sqlite_master WHERE name LIKE '%hitl%' ORDER BY name")
    columns = [execute(f"PRAGMA table_info({name})") for kind, name in names if kind == "table"]
    return execute("SELECT * FROM hitl_format"), names, columns


@formats
def test_an_opened_old_store_has_the_tables_of_a_new_one(tmp_path, version):
    old = str(tmp_path / "old.sqlite")
    load(old, version)
    with open_store(old) as upgraded, open_store(tmp_path / "new.sqlite") as new:
        assert layout(upgraded) == layout(new)


def test_a_newer_store_is_refused_and_left_alone(location):
    newer = store_format.FORMAT + 1
    execute(
        location,
        f"CREATE TABLE hitl_format (version INT); INSERT INTO hitl_format VALUES ({newer})",
    )
    with pytest.raises(StoreError, match=f"has format {newer}.*Upgrade hitl-course"):
        open_store(location)
    execute(location, "CREATE TABLE checkpoints (proves_it_was_not_there INT)")


def test_a_store_whose_making_was_cut_short_is_finished(location):
    execute(location, "CREATE TABLE hitl_format (version INT)")
    with open_store(location) as store:
        assert store.ledger.run("k", lambda: 1) == 1
