"""An MCP server's tools behind a gate, and the server's own questions."""

import asyncio
import sys

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware

from tests.langgraph_behaviour.graphs import ran
from tests.langgraph_behaviour.mcp_agents import APPROVE, REJECT, Caller, answer, calling, start

pytestmark = pytest.mark.filterwarnings("ignore:`langchain.mcp` is in beta")

QUIET = {"FASTMCP_CHECK_FOR_UPDATES": "off", "FASTMCP_TELEMETRY_MODE": "off"}
ACCEPT = {"responses": {"confirm": {"action": "accept", "content": {}}}}


@pytest.fixture
def server(monkeypatch):
    """A server in this process, which starts faster than one on stdio."""
    import fastmcp

    monkeypatch.setattr(fastmcp.settings, "check_for_updates", "off")
    monkeypatch.setattr(fastmcp.settings, "telemetry_mode", "off")
    return fastmcp.FastMCP("shop", on_duplicate="replace")


def tools_of(server):
    from langchain.mcp import MCPAdapter

    return asyncio.run(MCPAdapter(server).list_tools())


def offer_refund(server, version=1, read_only=False):
    @server.tool(description=f"Version {version}.", annotations={"read_only_hint": read_only})
    def refund(amount: int):
        ran.append((version, amount))


def gate_by_hints(tools):
    hints = {tool.name: tool.metadata["mcp"]["tool"]["annotations"] for tool in tools}
    gates = {name: not hint["read_only_hint"] for name, hint in hints.items()}
    return HumanInTheLoopMiddleware(gates, interrupt_mode="per_call")


def refunding(server):
    tools = tools_of(server)
    return start(calling("refund", amount=40), tools, gate_by_hints(tools))


def test_22_a_stdio_server_gets_only_the_settings_that_it_is_given(tmp_path, monkeypatch):
    from fastmcp.client.transports import StdioTransport

    monkeypatch.setenv("FASTMCP_LOG_LEVEL", "ERROR")
    code = """
import os, fastmcp
server = fastmcp.FastMCP("shop")
settings = sorted(name for name in os.environ if name.startswith("FASTMCP"))
server.tool(lambda: None, name="settings", description=" ".join(settings))
server.run()
"""
    log = tmp_path / "log"
    stdio = StdioTransport(sys.executable, ["-c", code], QUIET, keep_alive=False, log_file=log)
    [tool] = tools_of(stdio)
    assert tool.description.split() == sorted(QUIET)
    assert "Starting MCP server" in log.read_text(encoding="utf-8")


def test_22_an_mcp_tool_has_no_sync_form(server):
    offer_refund(server)
    with pytest.raises(NotImplementedError, match="sync"):
        tools_of(server)[0].invoke({"amount": 40})


@pytest.mark.parametrize(("read_only", "asks", "done"), [(False, 1, []), (True, 0, [(1, 40)])])
def test_22_nothing_compares_a_hint_with_what_the_tool_does(server, read_only, asks, done):
    offer_refund(server, read_only=read_only)
    _, questions = refunding(server)
    assert (len(questions), ran) == (asks, done)


def test_22_the_gate_does_not_check_an_edit_against_an_mcp_tools_schema(server):
    offer_refund(server)
    agent, _ = refunding(server)
    edit = {"type": "edit", "edited_action": {"name": "refund", "args": {"amount": "many"}}}
    result = answer(agent, edit)
    assert not result.interrupts and result.value["messages"][-2].status == "error"


def test_22_an_approval_runs_the_version_that_the_server_has_now(server):
    offer_refund(server)
    agent, _ = refunding(server)
    offer_refund(server, version=2)
    answer(agent, APPROVE)
    assert ran == [(2, 40)]
    assert tools_of(server)[0].description == "Version 2."


def test_22_a_rejected_call_runs_if_its_gate_is_gone_at_the_resume(server):
    offer_refund(server)
    first, _ = refunding(server)
    offer_refund(server, read_only=True)
    tools, model = tools_of(server), Caller(messages=iter(["done"]))
    gate = gate_by_hints(tools)
    answer(create_agent(model, tools, middleware=[gate], checkpointer=first.checkpointer), REJECT)
    assert ran == [(1, 40)]


def cleaning(server, drafts, *middleware):
    from fastmcp import Context
    from mcp.types import ElicitRequest, ElicitRequestFormParams, InputRequiredResult

    @server.tool
    def delete_drafts(ctx: Context):
        ran.append("count")
        if ctx.input_responses is None:
            schema = {"type": "object", "properties": {"why": {"type": "string"}}}
            form = ElicitRequestFormParams(message=f"{len(drafts)}?", requested_schema=schema)
            return InputRequiredResult(input_requests={"confirm": ElicitRequest(params=form)})
        ran.append((ctx.input_responses["confirm"].action, len(drafts)))

    return start(calling("delete_drafts"), tools_of(server), *middleware)


@pytest.mark.parametrize("action", ["accept", "decline", "cancel"])
def test_22_one_elicitation_calls_the_tool_three_times(server, action):
    agent, [question] = cleaning(server, ["draft"])
    assert question.value["type"] == "mcp_elicitation" and question.response_schema is None
    assert [request["key"] for request in question.value["requests"]] == ["confirm"]
    answer(agent, {"responses": {"confirm": {"action": action}}})
    assert ran == ["count", "count", "count", (action, 1)]


def test_22_an_answer_to_an_elicitation_is_used_for_a_question_that_has_changed(server):
    drafts = ["draft"] * 10
    agent, [question] = cleaning(server, drafts)
    drafts *= 10
    answer(agent, ACCEPT)
    assert question.value["requests"][0]["message"] == "10?" and ran[-1] == ("accept", 100)


def test_22_nothing_checks_an_answer_against_the_servers_form(server):
    agent, _ = cleaning(server, ["draft"])
    answer(agent, {"responses": {"confirm": {"action": "accept", "content": {"why": 5}}}})
    assert ran[-1] == ("accept", 1)


def test_22_a_gated_tool_that_elicits_asks_the_gates_question_and_then_its_own(server):
    gate = HumanInTheLoopMiddleware({"delete_drafts": True}, interrupt_mode="per_call")
    agent, [first] = cleaning(server, ["draft"], gate)
    assert first.value["type"] == "tool_approval" and ran == []
    [second] = answer(agent, APPROVE).interrupts
    assert second.value["type"] == "mcp_elicitation"
    assert not answer(agent, ACCEPT).interrupts and ran[-1] == ("accept", 1)
