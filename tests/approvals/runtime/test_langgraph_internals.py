"""What the guard assumes of LangGraph's private parts, held against its public ones."""

import ast
import operator
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send, interrupt

from helpers.approvals.runtime import langgraph_internals as internals
from tests.approvals.graphs import Job, asks, chain
from tools.lessons import ROOT


class Sums(TypedDict):
    log: Annotated[list, operator.add]


@pytest.mark.parametrize("defer", [False, True])
def test_tasks_are_named_as_langgraph_names_them(store, defer):
    builder = StateGraph(Sums).add_node("total", lambda s: None, defer=defer)
    for name in ("left", "right", "item", "late"):
        builder.add_node(name, lambda s: None)
    builder.add_edge(START, "left").add_edge(START, "right").add_edge("right", "late")
    builder.add_conditional_edges("left", lambda s: [Send("item", {}), Send("item", {})])
    job = Job(builder.add_edge(["left", "late"], "total").compile(store.checkpointer)).start()
    history = list(job.graph.get_state_history(job.config))
    assert len(history) == 5
    for state in history:
        saved = store.checkpointer.get_tuple(state.config)
        public = {(task.id, task.name) for task in state.tasks}
        assert {t[:2] for t in internals.scheduled(job.graph, saved, store.checkpointer)} == public
        assert internals.looks_finished(saved.checkpoint) == (not public)
        if state.metadata["source"] == "loop":
            assert {task[:2] for task in internals.scheduled_without_graph(saved)} == public


def test_a_question_s_id_and_its_writes_are_where_the_guard_looks():
    job = Job(chain(InMemorySaver(), ask=lambda s: [interrupt(1), interrupt(2)])).start()
    job.graph.invoke(Command(resume="yes"), job.config)
    [task] = job.state.tasks
    assert job.id_of() == internals.interrupt_id(internals.task_namespace("", "ask", task.id), 1)
    writes = job.graph.checkpointer.get_tuple(job.config).pending_writes
    assert (task.id, internals.RESUME, ["yes"]) in writes
    assert (internals.NULL_TASK_ID, internals.RESUME, "yes") in writes
    assert (task.id, internals.INTERRUPT) in [write[:2] for write in writes]


@pytest.mark.parametrize("keeps_history", [None, True])
def test_a_subgraph_saves_where_the_guard_looks(keeps_history):
    job = Job(chain(InMemorySaver(), outer=chain(keeps_history, ask=asks("?")))).start()
    [task] = job.graph.get_state(job.config, subgraphs=True).tasks
    places = internals.subgraph_namespaces(internals.task_namespace("", "outer", task.id), 0)
    assert task.state.config["configurable"]["checkpoint_ns"] == places[bool(keeps_history)]


def test_no_other_module_imports_a_private_name_of_langgraph():
    found = set()
    for path in (ROOT / "helpers").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and str(node.module).startswith("langgraph."):
                names = [*node.module.split("."), *(alias.name for alias in node.names)]
                if any(name.startswith("_") for name in names):
                    found.add(path.name)
            elif isinstance(node, ast.Constant) and str(node.value).startswith(
                ("__resume__", "__pregel", "branch:to:")
            ):
                found.add(path.name)
    assert found == {"langgraph_internals.py"}
