import gc
import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import psutil
import pytest

from helpers import StoreError, inbox, open_store
from helpers.approvals.errors import Refused
from helpers.approvals.stores import database
from tests.approvals.graphs import mail_job


def test_the_default_is_a_file_in_the_lesson_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HITL_DATABASE_URL", raising=False)
    path = tmp_path.resolve() / ".hitl" / "approvals.sqlite"
    with open_store() as store:
        assert repr(store) == f"<Store at {path}>"
    assert path.is_file()


def test_a_mistyped_setting_does_not_quietly_become_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HITL_DATABASE_URL", "localhost/course")
    with pytest.raises(StoreError, match="HITL_DATABASE_URL must start with postgresql://"):
        open_store()
    open_store(" a/b/given.sqlite\r\n").close()
    assert (tmp_path / "a/b/given.sqlite").is_file()


@pytest.mark.parametrize(
    "location",
    [
        "mysql://me:hunter2@db.invalid/x",
        "postgresql+psycopg://me:hunter2@db.invalid/x",
        "postgresql:/me:hunter2@db.invalid/x",
        "me:hunter2@db.invalid:5432/x",
        "host=db.invalid PASSWORD = hunter2",
        "sqlite:///x.db",
        ":memory:",
        " ",
    ],
)
def test_what_is_neither_a_path_nor_postgres_is_refused(location, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match="a file path or a postgresql:// URL") as caught:
        open_store(location)
    assert "hunter2" not in str(caught.value) and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("scheme", ["postgresql", "postgres"])
def test_missing_drivers_are_named(scheme, monkeypatch):
    monkeypatch.setitem(sys.modules, "helpers.approvals.stores.postgres", None)
    with pytest.raises(StoreError, match="`postgres` extra"):
        open_store(f"{scheme}://db.invalid/course")


def test_a_file_that_is_no_database_is_left_as_it_was(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("my only copy " * 100, encoding="utf-8")
    with pytest.raises(StoreError, match=r"notes\.txt cannot be used: file is not a database$"):
        open_store(notes)
    assert notes.read_text(encoding="utf-8") == "my only copy " * 100
    for unusable in (tmp_path, notes / "store.sqlite"):
        with pytest.raises(StoreError, match="cannot be used"):
            open_store(unusable)


def test_a_locked_file_refuses_the_answer_and_keeps_the_question(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT_SECONDS", 0.05)
    path = tmp_path / "store.sqlite"
    with open_store(path) as store, closing(sqlite3.connect(path)) as other_program:
        job = mail_job(store)
        other_program.execute("BEGIN EXCLUSIVE")
        outcome = job.answer("approve")
        assert not outcome.accepted and outcome.reason.endswith("used: database is locked")
        with pytest.raises(StoreError, match="database is locked"):
            store.ledger.run("k", lambda: pytest.fail("The effect ran."))
        other_program.rollback()
        assert job.sent == [] and job.answer("approve").accepted


def test_sqlite_waits_the_stated_time(tmp_path):
    with open_store(tmp_path / "store.sqlite") as store:
        assert store._database.execute("PRAGMA busy_timeout") == [(10_000,)]


def test_a_file_locked_against_readers_does_not_open(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "TIMEOUT_SECONDS", 0.05)
    with closing(sqlite3.connect(tmp_path / "store.sqlite")) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="database is locked"):
            open_store(tmp_path / "store.sqlite")


def test_a_checkpointer_that_cannot_be_read_gives_a_refusal(store):
    job = mail_job(store)
    question = job.id_of()
    store._database.execute("ALTER TABLE checkpoints RENAME COLUMN metadata TO lost")
    for outcome in (job.answer("approve", question), job.recover()):
        assert not outcome.accepted and "cannot be used" in outcome.reason
    with pytest.raises(StoreError, match="cannot be used"):
        inbox(job.graph, store)


def test_a_closed_store_says_so(store):
    job = mail_job(store)
    question = job.id_of()
    store.close()
    assert job.answer("approve", question).reason.endswith("is closed. Call open_store again.")
    with pytest.raises(StoreError, match="is closed"):
        store.audit(job.config)


def open_files(folder):
    return [
        file.path for file in psutil.Process().open_files() if folder in Path(file.path).parents
    ]


def test_no_file_stays_open(tmp_path):
    with open_store(tmp_path / "closed.sqlite") as store:
        mail_job(store).answer("approve")
        assert open_files(tmp_path)
    assert open_files(tmp_path) == []
    mail_job(open_store(tmp_path / "dropped.sqlite")).answer("approve")
    gc.collect()
    gc.collect()
    assert open_files(tmp_path) == []


def test_a_graph_keeps_working_after_its_store_object_is_dropped(location):
    job = mail_job(open_store(location))
    job.store = None
    gc.collect()
    assert job.answer("approve").reason == "Accepted."


def test_many_callers_can_make_one_store_at_once(location):
    together = threading.Barrier(4)

    def work(number):
        together.wait(30)
        with open_store(location) as store:
            return mail_job(store, f"job-{number}").answer("approve").reason

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == ["Accepted."] * 4


def test_two_openings_share_their_locks_and_unrelated_threads_share_none(location, impatient):
    respelt = location.replace("approvals.sqlite", "x/../approvals.sqlite")
    with open_store(location) as one, open_store(respelt) as two, ExitStack() as held:
        for number in range(25):
            held.enter_context(one.trail.lock(f"job-{number}").held())
        assert mail_job(two, "JOB-1").answer("approve").accepted
        assert two.ledger.run("job-1", lambda: "ran") == "ran"
        blocked = mail_job(two, "job-1")
        assert "still working on thread job-1" in blocked.answer("approve").reason
        held.close()
        assert blocked.answer("approve").accepted


def test_forget_deletes_one_prefix_and_nothing_else(store):
    jobs = {name: mail_job(store, name) for name in ("me_1", "me_2", "ME_3", "mex4")}
    for name, job in jobs.items():
        job.answer("approve")
        store.ledger.run(name, lambda: None)
    assert store.forget("me_") == 2
    for name, job in jobs.items():
        kept = [job.state.values, store.audit(job.config), store.ledger.history(name)]
        assert list(map(bool, kept)) == [not name.startswith("me_")] * 3
    with pytest.raises(Refused, match="needs a prefix"):
        store.forget("")


def test_forget_waits_for_a_running_thread(store, impatient):
    job = mail_job(store)
    with store.trail.lock("job").held(), pytest.raises(StoreError, match="still working"):
        store.forget("job")
    assert job.asked
