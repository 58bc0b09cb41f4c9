"""Small graphs for the tests of what LangGraph does. `ran` notes each step that runs.

The number in a test's name is that of the lesson which teaches the behaviour, so a failure after an
upgrade says which lesson has become untrue. This folder imports nothing of the course, so that it
runs against any version: docs/contributing/verification.md has the command.
"""

import operator
from typing import Annotated, Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

JOB = {"configurable": {"thread_id": "job"}}
ran = []


class State(TypedDict, total=False):
    text: str
    answer: Any
    log: Annotated[list, operator.add]


def draft(state):
    ran.append("draft")
    return {"text": state.get("text", "no input")}


def gate(state):
    ran.append("before")
    answer = interrupt(state["text"])
    ran.append("after")
    return {"answer": answer, "log": [answer]}


def second_gate(state):
    return {"log": [interrupt("second")]}


def send(state):
    ran.append("send")
    return {"log": ["sent"]}


def line(*nodes):
    return StateGraph(State).add_sequence(nodes).add_edge(START, nodes[0].__name__)


def started(*nodes, saver=None, **options):
    builder = nodes[0] if isinstance(nodes[0], StateGraph) else line(*nodes)
    graph = builder.compile(saver or InMemorySaver(), **options)
    graph.invoke({"text": "hello"}, JOB)
    return graph


def resume(graph, answer, config=JOB, **options):
    return graph.invoke(Command(resume=answer), config, **options)


def asked(graph):
    return graph.get_state(JOB).interrupts
