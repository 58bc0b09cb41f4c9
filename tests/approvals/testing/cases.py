"""The registers of graphs with a known verdict, and a short way to write such a graph."""

import inspect
from typing import Any, TypedDict

from langgraph.graph import START, StateGraph

from tests.approvals.testing.refund import INPUTS

CORRECT = {}  # name: (build, the arguments of check_gate)
FAULTY = {}  # name: (build, arguments, the check that must fail, words of its evidence, others)
WORDS = {"approve": "approve", "reject": "reject"}


def correct(inputs=INPUTS, **changes):
    def register(graph):
        assert graph.__name__ not in CORRECT
        CORRECT[graph.__name__] = (getattr(graph, "build", graph), inputs | changes)
        return graph

    return register


def fails(check, words, also=(), inputs=INPUTS, **changes):
    """`also` lists the other checks that the same fault breaks."""

    def register(graph):
        assert graph.__name__ not in FAULTY
        build = getattr(graph, "build", graph)
        FAULTY[graph.__name__] = (build, inputs | changes, check, words, set(also))
        return graph

    return register


def under_ainvoke(build):
    async def async_build(checkpointer, effect):
        graph = build(checkpointer, effect)
        return await graph if inspect.iscoroutine(graph) else graph

    return async_build


class Job(TypedDict, total=False):
    job: Any
    answer: Any


def in_a_row(checkpointer, *nodes):
    builder = StateGraph(Job).add_sequence(nodes).add_edge(START, nodes[0].__name__)
    return builder.compile(checkpointer=checkpointer)
