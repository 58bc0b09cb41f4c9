"""What a thread keeps, and what becomes of an answer. Nothing of the course is imported."""

from typing import Any, Literal, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel, ConfigDict, Field, ValidationError

JOB = {"configurable": {"thread_id": "job"}}


class State(TypedDict, total=False):
    text: str
    answer: Any


def started(node):
    builder = StateGraph(State).add_node("node", node).add_edge(START, "node")
    graph = builder.compile(InMemorySaver())
    graph.invoke({"text": "first"}, JOB)
    return graph


def resume(graph, answer):
    return graph.invoke(Command(resume=answer), JOB)


def gate(state):
    return {"answer": interrupt(state["text"])}


def test_00_a_field_that_the_state_does_not_list_is_dropped():
    graph = started(lambda state: {"tip": 5, "answer": 1})
    assert graph.get_state(JOB).values == {"text": "first", "answer": 1}


def test_00_a_finished_thread_ignores_an_answer():
    graph = started(gate)
    resume(graph, "approve")
    assert resume(graph, "reject") == {"text": "first", "answer": "approve"}


def test_02_a_changed_payload_is_not_asked_again():
    offers = [10, 900]
    graph = started(lambda state: {"answer": interrupt(offers.pop(0))})
    assert resume(graph, "approve") == {"text": "first", "answer": "approve"} and not offers


def test_03_new_input_keeps_the_other_fields_of_a_reused_thread():
    graph = started(gate)
    resume(graph, "approve")
    again = graph.invoke({"text": "second"}, JOB, version="v2")
    assert again.interrupts and again.value == {"text": "second", "answer": "approve"}


class Loose(BaseModel):
    decision: Literal["approve"] = "approve"
    dollars: int = Field(20, ge=1)


class Strict(Loose):
    model_config = ConfigDict(extra="forbid", strict=True)


@pytest.mark.parametrize(("answer", "dollars"), [({"dolars": 5}, 20), ({"dollars": True}, 1)])
def test_03_only_a_strict_schema_refuses_an_unknown_field_or_true_for_a_number(answer, dollars):
    def asking(schema):
        return started(lambda state: {"answer": interrupt("?", response_schema=schema).dollars})

    assert resume(asking(Loose), answer)["answer"] == dollars
    strict = asking(Strict)
    with pytest.raises(ValidationError):
        resume(strict, answer)
    assert resume(strict, {"dollars": 5})["answer"] == 5
