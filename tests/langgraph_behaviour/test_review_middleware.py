"""HumanInTheLoopMiddleware, in a batch and call by call."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from tests.langgraph_behaviour.graphs import JOB, asked, ran, resume


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def refund(amount: int):
    """Refund."""
    ran.append(amount)


def look_up():
    """Look up."""
    ran.append("look_up")


def agent(*amounts, gated="refund", **options):
    """An agent whose model has asked for one look-up and these refunds."""
    calls = [{"name": "refund", "args": {"amount": n}, "id": f"r{n}"} for n in amounts]
    first = AIMessage("", tool_calls=[{"name": "look_up", "args": {}, "id": "l"}, *calls])
    graph = create_agent(
        Caller(messages=iter([first, "done"])),
        [refund, look_up],
        middleware=[HumanInTheLoopMiddleware({gated: True}, **options)],
        checkpointer=InMemorySaver(),
    )
    graph.invoke({"messages": "go"}, JOB)
    return graph


APPROVE = {"type": "approve"}
EDIT = {"type": "edit", "edited_action": {"name": "refund", "args": {"amount": 4}}}


@pytest.mark.parametrize(
    ("decision", "paid", "status"),
    [
        (APPROVE, {40}, "success"),
        (EDIT, {4}, "success"),
        ({"type": "reject", "message": "no"}, set(), "error"),
        ({"type": "respond", "message": "no"}, set(), "success"),
    ],
    ids=["approve", "edit", "reject", "respond"],
)
def test_10_what_each_decision_runs_and_what_the_model_hears(decision, paid, status):
    messages = resume(agent(40), {"decisions": [decision]})["messages"]
    assert set(ran) - {"look_up"} == paid and messages[-1].text == "done"
    assert [m.status for m in messages if m.type == "tool" and m.name == "refund"] == [status]


def test_10_a_batch_stops_the_whole_turn_and_is_answered_by_position():
    graph = agent(1, 2)
    assert len(asked(graph)) == 1 and ran == []
    resume(graph, {"decisions": [{"type": "reject"}, APPROVE]})
    assert set(ran) == {"look_up", 2}


def test_10_per_call_runs_each_call_as_soon_as_it_may():
    graph = agent(1, 2, interrupt_mode="per_call")
    ids = {question.value["args"]["amount"]: question.id for question in asked(graph)}
    assert ran == ["look_up"]
    resume(graph, {ids[2]: APPROVE})
    assert ran == ["look_up", 2]


def test_10_a_mistyped_decision_jams_a_batch():
    graph = agent(40)
    for word in ("aprove", "approve"):
        with pytest.raises(ValueError, match="aprove"):
            resume(graph, {"decisions": [{"type": word}]})


def test_10_a_mistyped_decision_does_not_jam_a_single_call():
    graph = agent(40, interrupt_mode="per_call")
    [question] = asked(graph)
    with pytest.raises(ValueError, match="aprove"):
        resume(graph, {question.id: {"type": "aprove"}})
    resume(graph, {question.id: APPROVE})
    assert 40 in ran


def test_10_a_misspelt_name_leaves_the_tool_ungated():
    assert not asked(agent(40, gated="refunds")) and 40 in ran
