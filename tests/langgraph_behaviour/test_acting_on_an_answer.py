"""Refusing an answer, and routing on one."""

from typing import Literal

import pytest
from langgraph.graph import END
from langgraph.types import Command, interrupt
from pydantic import BaseModel, ValidationError

from tests.langgraph_behaviour.graphs import asked, ran, resume, send, started


def test_03_raising_after_the_pause_jams_the_thread():
    def checking(state):
        raise ValueError(interrupt("?"))

    graph = started(checking)
    for answer in ("aprove", "approve"):
        with pytest.raises(ValueError, match="aprove"):
            resume(graph, answer)


class Review(BaseModel):
    action: Literal["approve"]


@pytest.mark.parametrize(
    ("schema", "good", "returned"),
    [
        (Literal["approve"], "approve", "approve"),
        (Review, {"action": "approve"}, Review(action="approve")),
    ],
    ids=["Literal", "Pydantic"],
)
def test_03_a_response_schema_refuses_an_answer_and_keeps_the_question(schema, good, returned):
    def checked(state):
        ran.append(interrupt("?", response_schema=schema))

    graph = started(checked)
    [question] = asked(graph)
    assert "approve" in str(question.response_schema)
    with pytest.raises(ValidationError):
        resume(graph, {question.id: "aprove"})
    resume(graph, {question.id: good})
    assert ran == [returned]


def test_03_a_json_schema_checks_nothing():
    def described(state):
        return {"answer": interrupt("?", response_schema={"enum": ["approve"]})}

    assert resume(started(described), "banana")["answer"] == "banana"


def test_03_goto_end_does_not_cancel_a_fixed_edge():
    def jumping(state):
        interrupt("?")
        return Command(goto=END)

    resume(started(jumping, send), "reject")
    assert ran == ["send"]


def test_03_a_static_breakpoint_goes_on_whatever_the_answer():
    graph = started(send, interrupt_before=["send"])
    assert ran == []
    resume(graph, "reject")
    assert ran == ["send"]
