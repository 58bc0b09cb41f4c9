"""What is saved, when, and what an old checkpoint does."""

import threading

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import JOB, gate, line, ran, resume, send, started


def test_06_only_a_field_with_a_reducer_keeps_earlier_values():
    def write_both(state):
        return {"answer": ["last"], "log": ["last"]}

    result = resume(started(gate, write_both), "first")
    assert (result["log"], result["answer"]) == (["first", "last"], ["last"])


def test_07_a_pause_in_a_database_outlives_its_connection(tmp_path):
    with SqliteSaver.from_conn_string(str(tmp_path / "db")) as saver:
        started(gate, saver=saver)
    with SqliteSaver.from_conn_string(str(tmp_path / "db")) as saver:
        assert resume(line(gate).compile(saver), "approve")["log"] == ["approve"]


def finished_before(node):
    """A finished graph, and the config of its old checkpoint at which `node` was next."""
    graph = started(gate, send)
    resume(graph, "approve")
    return graph, next(past.config for past in graph.get_state_history(JOB) if past.next == (node,))


def test_07_only_an_old_checkpoint_replays():
    graph, old = finished_before("send")
    graph.invoke(None, JOB)
    assert ran.count("send") == 1
    graph.invoke(None, old)
    assert ran.count("send") == 2


def test_07_an_old_checkpoint_keeps_its_old_answer():
    graph, old = finished_before("gate")
    assert resume(graph, "reject", old)["answer"] == "approve" and ran.count("send") == 2


@pytest.mark.parametrize(
    ("options", "saved"),
    [({"durability": "sync"}, True), ({}, False), ({"durability": "exit"}, False)],
    ids=["sync", "async by default", "exit"],
)
def test_07_only_sync_waits_for_a_checkpoint_before_the_next_node(options, saved):
    saver, entered, written = InMemorySaver(), threading.Event(), []

    def after(state):
        ran.append(bool(written))
        entered.set()

    graph, put = started(gate, after, saver=saver), saver.put

    def slow_put(*args):
        entered.wait(0.2 if saved else 60)
        written.append(True)
        return put(*args)

    saver.put = slow_put
    resume(graph, "approve", **options)
    assert ran[-1] is saved


def test_09_an_answer_is_saved_even_if_the_state_never_holds_it():
    def discreet(state):
        interrupt("?")

    graph = started(discreet)
    assert "secret" not in str(resume(graph, "secret"))
    assert "secret" in str(list(graph.checkpointer.list(JOB)))
