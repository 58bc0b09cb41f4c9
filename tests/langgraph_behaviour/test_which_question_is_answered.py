"""Which question an answer reaches, when there is more than one."""

import pytest
from langgraph.graph import START
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import (
    JOB,
    asked,
    draft,
    gate,
    line,
    resume,
    second_gate,
    started,
)


@pytest.mark.parametrize(("by_id", "log"), [(False, ["yes", "yes"]), (True, ["yes"])])
def test_04_a_doubled_resume_answers_both_stages_unless_it_has_an_id(by_id, log):
    graph = started(gate, second_gate)
    answer = {asked(graph)[0].id: "yes"} if by_id else "yes"
    resume(graph, answer)
    assert resume(graph, answer)["log"] == log


def test_04_asking_again_gives_a_new_id():
    graph = started(line(gate).add_edge("gate", "gate"))
    first = asked(graph)[0].id
    resume(graph, "revise")
    assert asked(graph)[0].id != first


def test_04_parallel_questions_need_an_id_map():
    graph = started(line(gate).add_node(second_gate).add_edge(START, "second_gate"))
    with pytest.raises(RuntimeError, match="multiple pending interrupts"):
        resume(graph, "yes")
    result = resume(graph, {question.id: question.value for question in asked(graph)})
    assert (result["answer"], sorted(result["log"])) == ("hello", ["hello", "second"])


def test_04_in_one_node_the_first_id_answers_the_second_question():
    def both(state):
        return {"log": [interrupt("first"), interrupt("second")]}

    graph = started(both)
    first = asked(graph)[0].id
    resume(graph, {first: "yes"})
    assert asked(graph)[0].id != first
    assert resume(graph, {first: "yes"})["log"] == ["yes", "yes"]


@pytest.mark.parametrize("how", ["update_state", "new input"])
def test_04_a_bare_answer_approves_a_text_that_changed(how):
    graph = started(draft, gate)
    if how == "update_state":
        graph.update_state(JOB, {"text": "unseen"})
    else:
        graph.invoke({"text": "unseen"}, JOB)
    result = resume(graph, "approve")
    assert (result["text"], result["answer"]) == ("unseen", "approve")


def test_04_an_answer_to_a_finished_thread_is_dropped_with_no_error():
    graph = started(gate)
    resume(graph, "approve")
    assert resume(graph, "reject")["answer"] == "approve"
