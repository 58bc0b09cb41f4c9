"""Sequence diagrams of real runs."""

import asyncio
import re
from base64 import b64decode
from functools import partial
from typing import TypedDict
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import SequenceDiagram, new_thread, open_mailbox, resume_once
from helpers.views.sequence_svg import text_width

SVG = "{http://www.w3.org/2000/svg}"


class State(TypedDict):
    decision: str


def review(state):
    return {"decision": interrupt("Pay?")}


def pay(state):
    open_mailbox().send("bank@example.com", "송장 17", "Pay.")


def line(*nodes, saver=True):
    builder = StateGraph(State).add_sequence(nodes)
    builder.add_edge(START, next(iter(builder.nodes)))
    return builder.compile(checkpointer=InMemorySaver() if saver else None)


def paused(graph):
    job = new_thread()
    return job, graph.invoke({}, job, version="v2").interrupts[0].id


def picture(turns):
    return ElementTree.fromstring(b64decode(re.search(r'base64,([^"]+)">', turns._repr_html_())[1]))


@pytest.mark.parametrize("way", ["invoke", "ainvoke"])
def test_a_pause_and_its_resume(way):
    graph, job, turns = line(review, pay), new_thread(), SequenceDiagram(open_mailbox())
    call = graph.invoke if way == "invoke" else lambda *given: asyncio.run(graph.ainvoke(*given))
    call({}, turns.watch(job))
    call(Command(resume="approve"), turns.watch(job, "reviewer"))
    assert repr(turns).splitlines() == [
        "caller → graph: start",
        "graph: review runs",
        "graph → checkpointer: save the pause at checkpoint 1",
        "graph → caller: paused: question 1",
        "reviewer → graph: resume: approve",
        "checkpointer → graph: load checkpoint 1",
        "graph: review runs again",
        "graph: pay runs",
        "graph → bank@example.com: mail: 송장 17",
        "graph → checkpointer: save the end",
        "graph → reviewer: finished",
    ]
    lanes = [text.text for text in picture(turns).iter(SVG + "text")][:5]
    assert lanes == ["caller", "reviewer", "graph", "checkpointer", "bank@example.com"]
    assert list(job) == ["configurable"]


def test_mail_from_before_is_not_drawn_and_a_guarded_resume_is():
    graph, turns = line(pay, review), SequenceDiagram(open_mailbox(), checkpointer=False)
    job, question = paused(graph)
    assert resume_once(graph, turns.watch(job), question, "yes")
    assert repr(turns).splitlines() == [
        "caller → graph: resume question 1: yes",
        "graph: review runs",
        "graph → caller: finished",
    ]


def test_a_subgraph_shows_its_nodes_and_one_pause():
    graph, turns = line(("inner", line(review, saver=False))), SequenceDiagram()
    graph.invoke({}, turns.watch(new_thread()))
    assert repr(turns).splitlines()[1:] == [
        "graph: inner runs",
        "graph: review runs",
        "graph → checkpointer: save the pause at checkpoint 1",
        "graph → caller: paused: question 1",
    ]


def test_a_failure_is_drawn_after_the_mail_that_came_before_it():
    def crash(state):
        pay(state)
        raise OSError

    turns = SequenceDiagram(open_mailbox())
    with pytest.raises(OSError):
        line(crash).invoke({}, turns.watch(new_thread()))
    assert repr(turns).splitlines()[2:] == [
        "graph → bank@example.com: mail: 송장 17",
        "graph: crash raises OSError",
        "graph → caller: raises OSError",
    ]


def test_racing_callers_load_one_checkpoint_and_both_pay():
    graph, turns = line(review, pay), SequenceDiagram(open_mailbox())
    job, _ = paused(graph)
    calls = [partial(graph.invoke, Command(resume="ok"), turns.watch(job, who)) for who in "AB"]
    assert turns.race(*calls, meet_at="review") == [{"decision": "ok"}] * 2
    lines = repr(turns).splitlines()
    assert [text for text in lines if "load" in text or "mail" in text] == [
        "checkpointer → graph: load checkpoint 1 (for A)",
        "checkpointer → graph: load checkpoint 1 (for B)",
        "graph → bank@example.com: mail: 송장 17 (for A)",
        "graph → bank@example.com: mail: 송장 17 (for B)",
    ]


def test_a_racer_that_waits_for_a_lock_is_not_waited_for():
    graph, turns = line(review, pay), SequenceDiagram(open_mailbox())
    job, question = paused(graph)
    calls = [partial(resume_once, graph, turns.watch(job, who), question, "ok") for who in "AB"]
    outcomes = turns.race(*calls, meet_at="review", patience=0.2)
    assert sorted(map(bool, outcomes)) == [False, True] and repr(turns).count("mail") == 1


def test_a_race_that_never_met_is_an_error():
    with pytest.raises(ValueError, match="no race"):
        SequenceDiagram().race(int, int, meet_at="reveiw")


def test_bad_use_is_named():
    turns = SequenceDiagram()
    assert repr(turns) == "Nothing has happened yet." and picture(turns).get("width")
    with pytest.raises(TypeError, match="thread id"):
        turns.watch("job-1")
    for _ in range(201):
        turns.arrow("a", "b", "c")
    with pytest.raises(ValueError, match="at most 200"):
        repr(turns)


NAMES = st.text("<>&\"'x가W\x00\uffff\n", min_size=1, max_size=40)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(NAMES, NAMES, NAMES), min_size=1, max_size=4))
def test_any_text_stays_text_and_inside_the_picture(arrows):
    turns = SequenceDiagram()
    for arrow in arrows:
        turns.arrow(*arrow)
    assert re.findall(r"<(\w+)", turns._repr_html_()) == ["div", "img"]
    svg = picture(turns)
    for text in svg.iter(SVG + "text"):
        width = text_width(text.text or "")
        share = {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        left = int(text.get("x")) - share * width
        assert len(text) == 0 and 0 <= left <= int(svg.get("width")) - width
