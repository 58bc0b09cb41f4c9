"""LangGraph's own test suite for checkpointers."""

import asyncio

from langgraph.checkpoint.conformance import checkpointer_test, validate


def test_the_checkpointer_passes_langgraphs_suite(store, location):
    @checkpointer_test(name="store")
    async def checkpointer():
        yield store.checkpointer

    report = asyncio.run(validate(checkpointer))
    assert [failure for result in report.results.values() for failure in result.failures] == []
    assert report.passed_all_base() and report.passed_all()
    assert report.results["prune"].detected == location.startswith("postgres")
