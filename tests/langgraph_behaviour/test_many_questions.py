"""A question for each item, with `Send`."""

import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Send, interrupt

from tests.langgraph_behaviour.graphs import JOB, asked, ran, resume


class Batch(TypedDict):
    count: int
    decided: Annotated[list, operator.add]


def review(number):
    ran.append(number)
    answer = interrupt(number)
    if answer == "fail":
        raise PermissionError(number)
    return {"decided": [f"{number} {answer}"]}


def collect(state):
    ran.append("collect")


def waiting(count):
    """The paused graph, and the id of each item's question."""
    builder = StateGraph(Batch).add_sequence([review, collect])
    builder.add_conditional_edges(START, lambda s: [Send("review", n) for n in range(s["count"])])
    graph = builder.compile(InMemorySaver())
    graph.invoke({"count": count}, JOB)
    ran.clear()
    return graph, {question.value: question.id for question in asked(graph)}


def test_13_each_send_has_an_id_that_outlasts_the_other_answers():
    graph, ids = waiting(4)
    assert len(set(ids.values())) == 4
    resume(graph, {ids.pop(2): "yes"})
    assert {question.value: question.id for question in asked(graph)} == ids


def test_13_the_next_step_waits_for_every_branch():
    graph, ids = waiting(3)
    resume(graph, {ids[0]: "yes", ids[2]: "yes"})
    assert "collect" not in ran
    assert graph.get_state(JOB).values["decided"] == ["0 yes", "2 yes"]
    resume(graph, {ids[1]: "no"})
    assert ran.count("collect") == 1


def test_13_results_are_in_the_order_of_the_sends():
    graph, ids = waiting(12)
    resume(graph, {ids[number]: "yes" for number in (11, 10, 3)})
    state = resume(graph, {question.id: "yes" for question in reversed(asked(graph))})
    assert state["decided"] == [f"{number} yes" for number in range(12)]


def test_13_each_resume_starts_every_waiting_branch_and_no_finished_one():
    graph, ids = waiting(5)
    for number in range(5):
        ran.clear()
        resume(graph, {ids[number]: "yes"})
        assert sorted(n for n in ran if n != "collect") == list(range(number, 5))


def test_13_answers_sent_together_start_each_branch_once():
    graph, ids = waiting(5)
    resume(graph, dict.fromkeys(ids.values(), "yes"))
    assert sorted(ran[:-1]) == list(range(5))


def test_13_a_branch_that_raised_fails_the_next_answer_too():
    graph, ids = waiting(3)
    for answer in ({ids[0]: "fail"}, {ids[1]: "yes"}):
        with pytest.raises(PermissionError, match="0"):
            resume(graph, answer)
