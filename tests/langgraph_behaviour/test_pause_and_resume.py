"""What a pause keeps, and what a resume needs."""

from contextlib import suppress

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import (
    JOB,
    asked,
    draft,
    gate,
    line,
    ran,
    resume,
    send,
    started,
)


def test_00_a_pause_keeps_what_finished_nodes_returned_and_nothing_else():
    state = started(draft, gate).get_state(JOB)
    assert (state.values, state.next) == ({"text": "hello", "log": []}, ("gate",))


def test_01_v2_has_value_and_interrupts_and_the_default_has_a_key():
    graph = line(gate).compile(InMemorySaver())
    assert graph.invoke({"text": "a"}, JOB)["__interrupt__"][0].value == "a"
    result = graph.invoke({"text": "b"}, JOB, version="v2")
    assert (result.value["text"], result.interrupts[0].value) == ("b", "b")


def test_01_interrupt_returns_the_answer_as_it_was_sent():
    assert resume(started(gate), "reject")["answer"] == "reject"


def test_01_with_no_checkpointer_only_the_resume_fails():
    graph = line(gate).compile()
    assert graph.invoke({"text": "a"})["__interrupt__"]
    with pytest.raises(RuntimeError, match="without checkpointer"):
        resume(graph, "approve")


def test_01_a_new_thread_id_starts_from_an_empty_state():
    result = resume(started(draft, gate), "approve", {"configurable": {"thread_id": "other"}})
    assert result["text"] == "no input" and "answer" not in result


def test_01_a_rebuilt_saver_starts_from_an_empty_state():
    started(draft, gate)
    assert resume(line(draft, gate).compile(InMemorySaver()), "approve")["text"] == "no input"


def test_01_except_exception_swallows_the_pause():
    def swallowing(state):
        with suppress(Exception):
            interrupt("?")

    assert not asked(started(swallowing, send)) and ran == ["send"]
