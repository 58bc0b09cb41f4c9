"""Two resumes at once, and a node that fails."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, RetryPolicy, interrupt

from tests.langgraph_behaviour.graphs import JOB, State, asked, gate, ran, resume, send, started


def test_08_two_resumes_at_once_both_run_and_the_state_shows_one():
    both_here = threading.Barrier(2, timeout=60)

    def meeting_gate(state):
        answer = interrupt("?")
        both_here.wait()
        return {"log": [answer]}

    with SqliteSaver.from_conn_string(":memory:") as saver, ThreadPoolExecutor(2) as pool:
        graph = started(meeting_gate, send, saver=saver)
        list(pool.map(resume, [graph] * 2, [{asked(graph)[0].id: "approve"}] * 2))
        assert (ran, graph.get_state(JOB).values["log"]) == (["send"] * 2, ["approve", "sent"])


def loses_the_reply(state):
    ran.append("send")
    raise ConnectionError


def test_08_a_retry_policy_runs_a_node_three_times():
    policy = RetryPolicy(initial_interval=0, jitter=False)
    builder = StateGraph(State).add_node("send", loses_the_reply, retry_policy=policy)
    with pytest.raises(ConnectionError):
        started(builder.add_edge(START, "send"))
    assert ran == ["send"] * 3


def test_08_going_on_with_none_runs_only_the_node_that_was_cut_off():
    graph = started(gate, loses_the_reply)
    for given in (Command(resume="approve"), None):
        with pytest.raises(ConnectionError):
            graph.invoke(given, JOB)
    assert ran == ["before", "before", "after", "send", "send"]
