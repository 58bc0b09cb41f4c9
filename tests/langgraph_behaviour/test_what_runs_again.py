"""Which code runs again on a resume."""

import pytest
from langgraph.func import task
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import asked, draft, gate, line, ran, resume, send, started


def test_02_a_resume_runs_the_paused_node_from_its_top_and_no_earlier_one():
    resume(started(draft, gate), "approve")
    assert ran == ["draft", "before", "before", "after"]


def test_02_a_value_made_before_the_pause_is_made_again():
    offers = [10, 900]

    def offer(state):
        amount = offers.pop(0)
        interrupt(amount)
        return {"answer": amount}

    graph = started(offer)
    assert (asked(graph)[0].value, resume(graph, "approve")["answer"]) == (10, 900)


@pytest.mark.parametrize(("rounds", "runs"), [(1, 1), (2, 3), (4, 10), (10, 55)])
def test_02_a_loop_in_a_node_replays_every_answer(rounds, runs):
    def loop(state):
        while True:
            ran.append(interrupt("?"))

    graph = started(loop)
    for _ in range(rounds):
        resume(graph, "again")
    assert len(ran) == runs


def test_02_the_node_that_calls_a_subgraph_runs_again():
    inner = line(draft, gate).compile()

    def outer(state):
        ran.append("outer")
        return inner.invoke(state)

    resume(started(outer), "approve")
    assert ran == ["outer", "draft", "before", "outer", "before", "after"]


@pytest.mark.parametrize("in_a_subgraph", [False, True])
def test_02_a_task_before_the_pause_runs_once(in_a_subgraph):
    notify = task(send)

    def with_task(state):
        notify(state).result()
        return gate(state)

    def outer(state):
        return line(with_task).compile().invoke(state)

    resume(started(outer if in_a_subgraph else with_task), "approve")
    assert ran.count("send") == 1
