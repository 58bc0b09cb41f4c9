"""Small paused graphs, and a way to die at a chosen moment."""

import asyncio
import operator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Literal, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import interrupt

from helpers import arecover, aresume_once, recover, resume_once
from helpers.approvals.reviewer import Reviewer

YesOrNo = Literal["approve", "reject"]


class State(TypedDict, total=False):
    author: Any
    log: Annotated[list, operator.add]


def asks(payload, schema=None):
    return lambda state: {"log": [interrupt(payload, response_schema=schema)]}


def chain(checkpointer=None, **nodes):
    builder = StateGraph(State).add_sequence(list(nodes.items()))
    return builder.add_edge(START, next(iter(nodes))).compile(checkpointer)


def side_by_side(checkpointer=None, **nodes):
    builder = StateGraph(State)
    for name, node in nodes.items():
        builder.add_node(name, node).add_edge(START, name)
    return builder.compile(checkpointer)


@dataclass(eq=False)
class Expected:
    """Equals an outcome with no error that says this."""

    accepted: bool
    reason: str

    def __eq__(self, outcome):
        return (outcome.accepted, outcome.reason, outcome.error) == (
            self.accepted,
            self.reason,
            None,
        )


def accepted(reason):
    return Expected(True, reason)


def recovered(outcome):
    """The nodes that a recovery ran again, which its reason names too."""
    assert outcome.status == "accepted" and ", ".join(outcome.rerun) in outcome.reason
    return outcome.rerun


def refused(reason):
    return Expected(False, reason)


class Registry:
    """Holds a subgraph where neither LangGraph nor the guard can see it."""

    def __init__(self, graph):
        self.graph = graph


def called(inner):
    return lambda state: {"log": inner.invoke({"log": []})["log"]}


def picked(inner):
    desks = {"usual": inner}
    return lambda state: {"log": desks["usual"].invoke({"log": []})["log"]}


def hidden(inner):
    registry = Registry(inner)
    return lambda state: {"log": vars(registry)["graph"].invoke({"log": []})["log"]}


def nested(place, inner, checkpointer):
    """The graph `inner`, by itself or inside a node called "outer" in one of the usual ways."""
    if place == "alone":
        return inner.copy({"checkpointer": checkpointer})
    node = {"added": lambda graph: graph, "called": called, "picked": picked, "hidden": hidden}
    return chain(checkpointer, outer=node[place](inner))


PLACES = ["alone", "added", "called", "picked", "hidden"]


def person(name, *roles):
    return Reviewer(name, roles, "test-issuer", datetime.now(UTC) + timedelta(hours=1))


@dataclass
class Job:
    """One thread of a graph."""

    graph: Any
    store: Any = None
    thread_id: Any = "job"
    sent: list = field(default_factory=list)
    is_async: bool = False

    @property
    def config(self):
        return {"configurable": {"thread_id": self.thread_id}}

    @property
    def state(self):
        return self.graph.get_state(self.config)

    @property
    def log(self):
        return self.state.values["log"]

    @property
    def asked(self):
        return [question.value for question in self.state.interrupts]

    def start(self, **values):
        self.graph.invoke({"log": [], **values}, self.config)
        return self

    def id_of(self, payload=None):
        (found,) = {q.id for q in self.state.interrupts if payload in (None, q.value)}
        return found

    def answer(self, answer, to=None, **options):
        to = to or self.id_of()
        if self.is_async:
            call = aresume_once(self.graph, self.config, to, answer, store=self.store, **options)
            return asyncio.run(call)
        return resume_once(self.graph, self.config, to, answer, store=self.store, **options)

    def recover(self, **options):
        if self.is_async:
            return asyncio.run(arecover(self.graph, self.config, store=self.store, **options))
        return recover(self.graph, self.config, store=self.store, **options)

    def answer_and_die(self, answer, to=None, **options):
        """Stop between recording the decision and resuming."""

        def die(*args, **kwargs):
            raise KeyboardInterrupt

        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(self.graph, "stream", die)
            resume_once(
                self.graph, self.config, to or self.id_of(), answer, store=self.store, **options
            )


def saver(store):
    return store.checkpointer if store else InMemorySaver()


def mail_job(store=None, thread_id="job", before_send=lambda: None, **values):
    """review -> send, paused at review."""
    sent = []

    def send(state):
        before_send()
        sent.append(thread_id)

    builder = StateGraph(State)
    builder.add_node("review", asks({"body": "안녕하세요"}, YesOrNo)).add_node(send)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", lambda s: "send" if s["log"] == ["approve"] else END)
    return Job(builder.compile(saver(store)), store, thread_id, sent).start(**values)


def fails(times):
    """A function that raises on its first calls."""
    left = [times]

    def call(*args):
        left[0] -= 1
        if left[0] >= 0:
            raise ConnectionError("the line is down")

    return call
