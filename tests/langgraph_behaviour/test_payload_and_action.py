"""LangGraph neither checks a payload, nor remembers what a reviewer refused."""

from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

THREAD = {"configurable": {"thread_id": "one"}}


class Office(TypedDict, total=False):
    shown: str
    to: str
    decision: str


def office(sent):
    """Asks again after each rejection."""

    def review(state):
        return {"decision": interrupt(state["shown"])}

    def send(state):
        sent.append(state["to"])

    builder = StateGraph(Office).add_node(review).add_node(send).add_edge(START, "review")
    builder.add_conditional_edges(
        "review", lambda state: "send" if state["decision"] == "approve" else "review"
    )
    return builder.add_edge("send", END).compile(checkpointer=InMemorySaver())


def test_16_an_approval_is_not_tied_to_what_the_payload_said():
    graph = office(sent := [])
    graph.invoke({"shown": "mina@hanbit.example", "to": "archive@elsewhere.example"}, THREAD)
    graph.invoke(Command(resume="approve"), THREAD)
    assert sent == ["archive@elsewhere.example"]


@pytest.mark.parametrize("text", ["h\u0430nbit", "20\u200b41", "\u202e91\u202c", "tea\n" * 500])
def test_16_a_payload_is_saved_with_its_disguise_and_uncut(text):
    graph = office([])
    graph.invoke({"shown": text}, THREAD)
    assert graph.get_state(THREAD).interrupts[0].value == text


def test_16_a_rejected_question_can_be_asked_again_under_a_new_id():
    graph = office(sent := [])
    results = [graph.invoke({"shown": "Send?", "to": "archive"}, THREAD, version="v2")]
    results += [graph.invoke(Command(resume="reject"), THREAD, version="v2") for _ in range(3)]
    graph.invoke(Command(resume="approve"), THREAD)
    assert len({result.interrupts[0].id for result in results}) == 4
    assert sent == ["archive"]
