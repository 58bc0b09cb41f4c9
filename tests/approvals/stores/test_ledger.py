import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from helpers import EffectUnknown, StoreError, open_store
from helpers.approvals.errors import Refused
from tests.approvals.graphs import fails, mail_job


def never():
    pytest.fail("The effect ran.")


def break_off(ledger, key):
    with pytest.raises(ConnectionError):
        ledger.run(key, fails(1))


def statuses(ledger, key):
    return [entry.status for entry in ledger.history(key)]


def test_a_key_runs_once_and_keeps_its_result(store, location):
    began, receipt = datetime.now(UTC), {"영수증": [1, 2], "on": "2026-03-01"}
    assert store.ledger.run("환불/1", lambda: {"영수증": (1, 2), "on": date(2026, 3, 1)}) == receipt
    with open_store(location) as again:
        assert again.ledger.run("환불/1", never) == receipt
        assert again.ledger.run("환불/2", lambda: None) is None
    started, done = store.ledger.history("환불/1")
    assert (started.key, started.status, started.result) == ("환불/1", "started", None)
    assert (done.status, done.settled_by, done.note) == ("done", None, "")
    assert began <= started.at <= done.at <= datetime.now(UTC)
    assert store.ledger.unknown() == []


def test_a_result_that_is_not_json_does_not_make_a_finished_effect_unknown(store):
    endless = []
    endless.append(endless)
    for number, result in enumerate([object(), endless, "\ud800", {(1, 2): 3}, float("nan")]):
        store.ledger.run(f"k{number}", lambda result=result: result)
        assert statuses(store.ledger, f"k{number}") == ["started", "done"]


def test_an_unknown_effect_is_neither_repeated_nor_called_done(store):
    break_off(store.ledger, "k")
    for _ in range(2):
        with pytest.raises(EffectUnknown, match="The effect 'k' was started"):
            store.ledger.run("k", never)
    assert [(entry.key, entry.status) for entry in store.ledger.unknown()] == [("k", "started")]


def test_settled_as_happened_it_never_runs_again(store):
    break_off(store.ledger, "k")
    store.ledger.settle("k", happened=True, by="민지", note="in the sent folder", result=7)
    assert store.ledger.run("k", never) == 7 and store.ledger.unknown() == []
    entry = store.ledger.history("k")[-1]
    assert (entry.status, entry.settled_by, entry.note) == ("done", "민지", "in the sent folder")


def test_settled_as_not_happened_it_runs_once_more(store):
    for _ in range(2):
        break_off(store.ledger, "k")
        assert len(store.ledger.unknown()) == 1
        store.ledger.settle("k", happened=False, by="jun")
        assert store.ledger.unknown() == [] and store.ledger.history("k")[-1].note == ""
    assert store.ledger.run("k", lambda: "sent") == store.ledger.run("k", never) == "sent"
    assert statuses(store.ledger, "k") == ["started", "not done"] * 2 + ["started", "done"]


def test_unknown_effects_are_listed_oldest_first(store):
    for key in "bca":
        break_off(store.ledger, key)
    store._database.execute("UPDATE hitl_effects SET at = '2020-01-01' WHERE key = 'c'")
    assert [entry.key for entry in store.ledger.unknown()] == ["c", "b", "a"]


def test_a_late_second_settling_is_told_the_newest_status(store):
    break_off(store.ledger, "k")
    store.ledger.settle("k", happened=False, by="jun")
    store.ledger.run("k", lambda: None)
    with pytest.raises(Refused, match="'k' is done"):
        store.ledger.settle("k", happened=False, by="민지")


def test_only_an_unknown_effect_can_be_settled(store):
    store.ledger.run("sent", lambda: None)
    for key, status in (("sent", "done"), ("typo", "not in the ledger")):
        with pytest.raises(Refused, match=f"'{key}' is {status}"):
            store.ledger.settle(key, happened=False, by="jun")
    break_off(store.ledger, "k")
    with pytest.raises(TypeError, match="True or False, not 'no'"):
        store.ledger.settle("k", happened="no", by="jun")


def test_unknown_is_listed_by_prefix_oldest_first(store):
    store.ledger.run("a-done", lambda: None)
    for key in ("a-2", "A-3", "a-1"):
        break_off(store.ledger, key)
    assert [entry.key for entry in store.ledger.unknown("a-")] == ["a-2", "a-1"]


def test_an_effect_that_is_still_running_is_not_unknown(store, impatient):
    entered, release = threading.Event(), threading.Event()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(store.ledger.run, "k", lambda: entered.set() or release.wait(60))
        try:
            assert entered.wait(60)
            assert store.ledger.unknown() == []
            assert store.ledger.run("other", lambda: 1) == 1
            with pytest.raises(StoreError, match="still working on effect k"):
                store.ledger.settle("k", happened=False, by="jun")
        finally:
            release.set()
    assert first.result() is True


def test_an_effect_that_ends_while_the_list_is_made_is_not_unknown(store, monkeypatch):
    break_off(store.ledger, "k")
    lock = store._database.lock

    def settle_first(*args):
        monkeypatch.undo()
        store.ledger.settle("k", happened=True, by="jun")
        return lock(*args)

    monkeypatch.setattr(store._database, "lock", settle_first)
    assert store.ledger.unknown() == []


def test_callers_with_one_key_share_one_run(store):
    runs, together = [], threading.Barrier(4)

    def call(number):
        together.wait(30)
        return store.ledger.run("k", lambda: runs.append(number) or number)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(call, range(4))) == runs * 4


def test_a_key_is_short_text_and_an_effect_is_a_function(store):
    for key in ("", None, 7, "x" * 501, "a\0"):
        with pytest.raises(Refused, match="text of 1 to 500 characters"):
            store.ledger.run(key, never)
    assert store.ledger.run("".join(chr(0x20000 + n * 37) for n in range(500)), lambda: 1) == 1
    with pytest.raises(TypeError, match="effect must be a function"):
        store.ledger.run("k", None)
    assert store.ledger.history("k") == []


def test_a_run_waits_at_an_unknown_effect_until_a_person_settles_it(store):
    trouble = fails(1)
    job = mail_job(store, before_send=lambda: store.ledger.run("job", trouble))
    job.answer("approve")
    assert isinstance(job.recover().error, EffectUnknown) and job.state.next == ("send",)
    store.ledger.settle("job", happened=True, by="jun")
    assert job.recover().status == "accepted" and job.state.next == ()
