"""The store's checkpointer, by LangGraph's own test suite and under the guard's lock."""

import asyncio

import pytest
from langgraph.checkpoint.conformance import checkpointer_test, validate
from langgraph.types import Command

from helpers import open_store
from helpers.approvals.stores import checkpointer as module
from tests.approvals.graphs import Job, asks, chain


def test_the_checkpointer_passes_langgraphs_suite(store, location):
    @checkpointer_test(name="store")
    async def checkpointer():
        yield store.checkpointer

    report = asyncio.run(validate(checkpointer))
    assert [failure for result in report.results.values() for failure in result.failures] == []
    assert report.passed_all_base() and report.passed_all()
    assert report.results["prune"].detected == location.startswith("postgres")


@pytest.mark.parametrize(("by", "fresh_for"), [("this store", 60), ("another program", 0)])
def test_a_reading_that_may_be_outdated_is_not_used_again(
    store, location, monkeypatch, by, fresh_for
):
    monkeypatch.setattr(module, "_FRESH_SECONDS", fresh_for)
    read, lock = store.checkpointer.get_tuple, store.trail.lock("job")
    with open_store(location) as other:
        saver = (store if by == "this store" else other).checkpointer
        job = Job(chain(saver, review=asks("Pay?"))).start()
        with lock.held():
            with lock.guarding():
                before = read(job.config)
            job.graph.invoke(Command(resume="approve"), job.config)
            with lock.guarding():
                assert read(job.config).config == job.state.config != before.config


def test_only_writes_that_a_checkpoint_follows_leave_the_flush_to_it(tmp_path):
    with open_store(tmp_path / "store.sqlite") as store:
        graph = chain(store.checkpointer, a=asks(1), b=asks(2))
        job, statements = Job(graph).start(), []
        connection = store.trail.database.connection
        connection.set_trace_callback(statements.append)
        job.answer("yes")
        is_full, unflushed = True, []
        for statement in statements:
            is_full = "FULL" in statement if "PRAGMA synchronous" in statement else is_full
            unflushed += [statement] * (not is_full and "INSERT" in statement)
        assert is_full and any("'log'" in statement for statement in unflushed)
        assert all("INTO writes" in line and "__interrupt__" not in line for line in unflushed)
