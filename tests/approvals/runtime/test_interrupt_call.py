"""What the guard assumes of `interrupt()`, and that it delivers nothing once that is untrue."""

from typing import Literal

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import _algo
from langgraph.types import interrupt

from helpers import Status
from helpers.approvals.runtime import langgraph_internals as internals
from helpers.approvals.runtime.interrupt_call import Answers
from tests.approvals.graphs import PLACES, Job, asks, chain, fails, nested


def test_each_call_is_heard_before_it_reads_its_answer():
    heard = []

    def allowed(call):
        heard.append(call)
        return ["yes"]

    class Listening(InMemorySaver):
        def get_tuple(self, config):
            saved = super().get_tuple(config)
            for task_id, channel, _ in list(saved.pending_writes if saved else ()):
                if channel == internals.INTERRUPT:
                    saved.pending_writes.insert(0, (task_id, internals.RESUME, Answers(allowed)))
            return saved

    def both(state):
        interrupt({"won": 5}, response_schema=Literal["yes"])
        interrupt("Sure?")

    job = Job(chain(Listening(), both=both)).start()
    first = job.id_of()
    job.graph.invoke(None, job.config)
    assert [(call.id, call.number, call.payload) for call in heard] == [
        (first, 0, {"won": 5}),
        (job.id_of(), 1, "Sure?"),
    ]
    assert heard[0].schema.json_schema()["const"] == "yes" and heard[1].schema is None


def copy_the_answers(patch):
    """As a LangGraph would that no longer hands a task the checkpointer's own list."""
    make = _algo._scratchpad

    def copying(parent, writes, *rest):
        writes = [(t, c, list(v) if isinstance(v, Answers) else v) for t, c, v in writes]
        return make(parent, writes, *rest)

    patch.setattr(_algo, "_scratchpad", copying)


@pytest.mark.parametrize("place", PLACES)
def test_nothing_is_delivered_if_the_check_cannot_run(store, place, is_async, monkeypatch):
    job = Job(nested(place, chain(review=asks("?")), store.checkpointer), is_async=is_async).start()
    with monkeypatch.context() as patch:
        copy_the_answers(patch)
        outcome = job.answer("approve")
    assert outcome.status == Status.UNSUPPORTED and "version of LangGraph" in outcome.reason
    assert job.log == [] and store.audit(job.config) == []
    assert job.answer("reject").accepted and job.log == ["reject"]


def test_a_saved_answer_is_neither_replayed_unchecked_nor_lost(store, monkeypatch):
    trouble = fails(1)

    def both(state):
        return {"log": [interrupt("first"), trouble(), interrupt("second")]}

    job = Job(chain(store.checkpointer, both=both)).start()
    job.answer("one")
    with monkeypatch.context() as patch:
        copy_the_answers(patch)
        assert "version of LangGraph" in job.recover().reason
    assert job.recover().status == Status.ACCEPTED
    with monkeypatch.context() as patch:
        copy_the_answers(patch)
        assert job.answer("two").status == Status.UNSUPPORTED
    assert job.answer("two").accepted and job.log == ["one", None, "two"]
