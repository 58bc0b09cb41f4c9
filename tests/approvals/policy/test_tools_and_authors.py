"""A role for each tool, and an author who is not in the state."""

from dataclasses import dataclass

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import interrupt

from helpers import Policy
from tests.approvals import agents
from tests.approvals.graphs import Job, asks, chain, person, saver
from tests.approvals.guarded.front import ANN, JUN, Front, refusal

CLERK = person("kim", "clerk")
BY_TOOL = Policy(roles={"pay": "manager", "mail": "clerk"})


class Caller(agents.Payer):
    """Calls each tool that the request names."""

    def calls_for(self, request):
        calls = [agents.calling(name, {"won": 1}).tool_calls[0] for name in request.split()]
        return agents.calling("").model_copy(update={"tool_calls": calls})


def agent_job(mode, request, ran):
    def tool(name):
        return agents.pay_tool(
            lambda _: ran.append(interrupt("ok?") if asks_itself else name), name
        )

    asks_itself = mode in ("in the tool", "tool node")
    tools = [tool(name) for name in ("pay", "mail", "wipe")]
    if mode == "tool node":
        builder = StateGraph(MessagesState).add_node(ToolNode(tools)).add_edge(START, "tools")
        graph, request = builder.compile(InMemorySaver()), Caller().calls_for(request)
    else:
        gated = {} if asks_itself else dict.fromkeys(("pay", "mail", "wipe"), True)
        gates = [HumanInTheLoopMiddleware(gated, interrupt_mode=mode)] if gated else []
        graph = create_agent(Caller(), tools, middleware=gates, checkpointer=InMemorySaver())
    job = Job(graph)
    graph.invoke({"messages": [request]}, job.config)
    return job


@pytest.mark.parametrize("mode", ["batched", "per_call", "in the tool", "tool node"])
@pytest.mark.parametrize(("tool", "allowed"), [("pay", [JUN]), ("mail", [CLERK]), ("wipe", [])])
def test_each_tool_has_its_own_role_and_one_that_is_left_out_has_none(mode, tool, allowed):
    for reviewer in JUN, CLERK:
        job = agent_job(mode, tool, ran := [])
        outcome = job.answer(agents.APPROVE.get(mode, "yes"), reviewer=reviewer, policy=BY_TOOL)
        assert outcome.status == ("accepted" if reviewer in allowed else "forbidden")
        assert len(ran) == bool(outcome) and (outcome or tool in outcome.reason)


@pytest.mark.parametrize("mode", ["per_call", "in the tool"])
def test_parallel_calls_each_keep_their_own_role(mode):
    job, answer = agent_job(mode, "pay mail", ran := []), agents.APPROVE.get(mode, "yes")
    ids = [question.id for question in job.state.interrupts]
    outcomes = [job.answer(answer, key, reviewer=CLERK, policy=BY_TOOL).status for key in ids]
    assert outcomes == ["forbidden", "accepted"] and len(ran) == 1


def test_one_question_about_two_tools_needs_both_roles():
    job = agent_job("batched", "mail pay", ran := [])
    answer = {"decisions": [{"type": "approve"}] * 2}
    assert "'manager', which pay" in job.answer(answer, reviewer=CLERK, policy=BY_TOOL).reason
    assert job.answer(answer, reviewer=person("lee", "clerk", "manager"), policy=BY_TOOL)
    assert sorted(ran) == ["mail", "pay"]


def test_an_edit_into_another_tool_needs_that_tools_role():
    job = agent_job("batched", "mail", ran := [])
    edit = {"decisions": [{"type": "edit", "edited_action": {"name": "pay", "args": {"won": 9}}}]}
    assert job.answer(edit, reviewer=CLERK, policy=BY_TOOL).status == "forbidden" and not ran


def test_a_tools_role_adds_to_its_nodes_role():
    policy = Policy(roles={"tools": "clerk", "pay": "manager"})

    def may(reviewer, tool):
        return agent_job("in the tool", tool, []).answer(1, reviewer=reviewer, policy=policy)

    assert may(CLERK, "mail") and may(person("lee", "clerk", "manager"), "pay")
    assert not may(CLERK, "pay") and not may(JUN, "pay")


@dataclass
class Context:
    who: str


@pytest.mark.parametrize("place", ["config", "context"])
def test_the_author_is_whoever_gave_input_and_not_whoever_resumes(any_store, place):
    job = Job(chain(saver(any_store), a=asks("a?"), b=asks("b?")))
    front = Front(job, policy=Policy(author_key="who", author_in=place))

    def by(user):
        who = {"who": user.subject} if place == "config" else {"context": Context(user.subject)}
        return {"user": user, "hitl_authors": '["nobody"]', **who}

    assert "names nobody" in refusal(front.send, {}).reason
    front.send({}, **by(JUN))
    for _ in "ab":
        assert "is the author" in refusal(front.answer, "yes", **by(JUN)).reason
        front.answer("yes", **by(ANN))
    front.send({}, **by(CLERK))
    for author in JUN, CLERK:
        assert "is the author" in refusal(front.answer, "yes", **by(author)).reason
    front.answer("yes", **by(ANN))


@pytest.mark.parametrize(
    ("place", "durability", "words"),
    [
        ("config", "async", "is the author"),
        ("config", "exit", "does not name"),
        ("context", "async", "does not name"),
    ],
)
def test_a_plain_graph_keeps_only_an_author_from_its_config(place, durability, words):
    job, policy = (
        Job(chain(InMemorySaver(), a=asks("a?"))),
        Policy(author_key="who", author_in=place),
    )
    for who, how in ("ann", "sync"), ("jun", durability):
        config = {"configurable": {"thread_id": "job", "who": who}}
        job.graph.invoke({}, config, context=Context(who), durability=how)
    assert words in job.answer("yes", reviewer=JUN, policy=policy).reason


@pytest.mark.parametrize("as_node", [START, "__input__"])
def test_whoever_starts_a_request_by_an_update_is_an_author_too(store, as_node):
    job = Job(chain(store.checkpointer, a=asks("a?")))
    front = Front(job, policy=Policy(author_key="user", author_in="config"))
    front.send({}, user=JUN)
    front.answer("yes", user=CLERK)
    forged = {**front.config(user=ANN), "metadata": {"hitl_authors": '["nobody"]'}}
    assert refusal(front.graph.update_state, forged, None, "__copy__").status == "unsupported"
    front.graph.update_state(forged, {"log": ["new"]}, as_node)
    front.graph.invoke(None, forged)
    for author in JUN, ANN:
        assert "is the author" in refusal(front.answer, "yes", user=author).reason
    front.answer("yes", user=CLERK)
