"""What a deep agent's subagent inherits."""

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import wrap_tool_call
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver

from tests.langgraph_behaviour.graphs import ran
from tests.langgraph_behaviour.mcp_agents import Caller, run


def refund():
    """Refund."""
    ran.append("refund")


def delegate(subagents, to="clerk", call=("refund", {}), **options):
    """The main agent hands over a task, and the subagent, with the same model, makes `call`."""
    from deepagents import create_deep_agent

    calls = [("task", {"description": "Go.", "subagent_type": to}), call]
    replies = [AIMessage("", tool_calls=[{"name": n, "args": a, "id": n}]) for n, a in calls]
    model = Caller(messages=iter([*replies, "done", "done"]))
    base = {"name": to, "description": "Serves.", "system_prompt": "Serve."}
    described = [base | more for more in subagents]
    team = create_deep_agent(
        model, [refund], subagents=described, checkpointer=InMemorySaver(), **options
    )
    return run(team, {"messages": "go"})


@pytest.mark.parametrize(("subagents", "to"), [([{}], "clerk"), ([], "general-purpose")])
def test_22_a_subagent_inherits_the_gates_and_asks_in_a_batch(subagents, to):
    [question] = delegate(subagents, to, interrupt_on={"refund": True}).interrupts
    assert question.value["action_requests"][0]["name"] == "refund" and ran == []


@pytest.mark.parametrize("own", [{}, {"write_file": True}])
def test_22_a_subagents_own_interrupt_on_replaces_the_gates(own):
    result = delegate([{"interrupt_on": own}], interrupt_on={"refund": True})
    assert not result.interrupts and ran == ["refund"]


def test_22_a_compiled_subagent_gets_no_gate():
    call = AIMessage("", tool_calls=[{"name": "refund", "args": {}, "id": "call"}])
    clerk = create_agent(Caller(messages=iter([call, "done"])), [refund])
    result = delegate(
        [{"runnable": clerk}], call=("ls", {"path": "/"}), interrupt_on={"refund": True}
    )
    assert not result.interrupts and ran == ["refund"]


@wrap_tool_call
async def watch(request, handler):
    ran.append(f"saw {request.tool_call['name']}")
    return await handler(request)


@pytest.mark.parametrize(
    ("subagents", "to", "is_watched"),
    [
        ([{}], "clerk", False),
        ([], "general-purpose", False),
        ([{"middleware": [watch]}], "clerk", True),
        ([{"middleware": [watch]}], "general-purpose", True),
    ],
)
def test_22_a_subagent_has_only_the_middleware_that_it_lists(subagents, to, is_watched):
    delegate(subagents, to, middleware=[watch])
    assert ran == ["saw task", *["saw refund"] * is_watched, "refund"]


@pytest.mark.parametrize("mode", ["interrupt", "deny"])
def test_22_a_subagents_own_permissions_replace_the_rules(mode):
    from deepagents import FilesystemPermission

    rules = [FilesystemPermission(operations=["write"], paths=["/**"], mode=mode)]
    write = ("write_file", {"file_path": "/prices.txt", "content": "0"})
    inherited = delegate([{}], call=write, permissions=rules)
    assert bool(inherited.interrupts) == (mode == "interrupt") and not inherited.value["files"]
    own = delegate([{"permissions": []}], call=write, permissions=rules)
    assert not own.interrupts and list(own.value["files"]) == ["/prices.txt"]
