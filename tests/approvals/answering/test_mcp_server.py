"""Elicitations from a real FastMCP server, answered through the guard and the panel."""

import asyncio
from types import SimpleNamespace

import pytest
from langchain.agents import create_agent

from helpers import ReviewPanel, aresume_once
from tests.approvals.agents import Payer
from tests.approvals.elicitations import DECLINE, DELETION, FILLED, accept, one_field, responses
from tests.views.screen import click, fill

pytestmark = [pytest.mark.elective, pytest.mark.filterwarnings("ignore:.*is in beta")]
CONFIG = {"configurable": {"thread_id": "job"}}


@pytest.fixture
def bank(monkeypatch, store):
    """A server whose tool asks `bank.requests`, and keeps the responses in `bank.heard`."""
    monkeypatch.setenv("FASTMCP_CHECK_FOR_UPDATES", "off")
    monkeypatch.setenv("FASTMCP_TELEMETRY_MODE", "off")
    from fastmcp import Context, FastMCP
    from langchain.mcp import MCPAdapter
    from mcp.types import ElicitRequest, InputRequiredResult

    server = FastMCP("bank")
    flat = {name: field for name, field in DELETION["properties"].items() if name in FILLED}
    schema = {"type": "object", "properties": flat, "required": [*flat]}
    sure = {"message": "Pay 10?", "requested_schema": schema}
    bank = SimpleNamespace(requests={"sure": sure}, heard=[])

    @server.tool
    def pay(won: int, ctx: Context) -> str | InputRequiredResult:
        if not ctx.input_responses:
            asked = {key: ElicitRequest(params=params) for key, params in bank.requests.items()}
            return InputRequiredResult(input_requests=asked)
        bank.heard.append({key: (r.action, r.content) for key, r in ctx.input_responses.items()})
        return "done"

    def run(review):
        async def main():
            async with MCPAdapter(server) as adapter:
                tools = await adapter.list_tools()
                graph = create_agent(Payer(), tools, checkpointer=store.checkpointer)
                [question] = (await graph.ainvoke({"messages": "10"}, CONFIG))["__interrupt__"]
                await review(graph, question)

        asyncio.run(main())

    bank.run = run
    return bank


def test_only_a_valid_answer_reaches_the_server(bank):
    async def review(graph, question):
        right = responses(sure=accept(**FILLED))
        tries = [False, responses(), responses(sure=accept(confirm="no")), right, right]
        outcomes = [await aresume_once(graph, CONFIG, question.id, each) for each in tries]
        assert [o.status for o in outcomes] == [*["invalid"] * 3, "accepted", "already_answered"]

    bank.run(review)
    assert bank.heard == [{"sure": ("accept", FILLED)}]


def test_an_answer_does_not_reach_a_question_that_the_server_has_changed(bank):
    async def review(graph, question):
        bank.requests["sure"]["message"] = "Pay 100?"
        outcome = await aresume_once(graph, CONFIG, question.id, responses(sure=accept(**FILLED)))
        assert outcome.status == "changed"

    bank.run(review)
    assert bank.heard == []


def test_a_broken_schema_can_be_declined(bank):
    broken = one_field({"type": "string", "pattern": "("})["requested_schema"]
    bank.requests["sure"]["requested_schema"] = broken

    async def review(graph, question):
        refused = await aresume_once(graph, CONFIG, question.id, responses(sure=accept(x="a")))
        assert "cannot be accepted" in refused.reason
        assert await aresume_once(graph, CONFIG, question.id, responses(sure=DECLINE))

    bank.run(review)
    assert bank.heard == [{"sure": ("decline", None)}]


def test_the_panel_answers_a_form_and_an_address(bank):
    bank.requests["login"] = {"mode": "url", "message": "Sign in.", "url": "https://example.com/"}

    async def review(graph, question):
        panel = await ReviewPanel(graph, CONFIG)
        typed = {"confirm": "yes", "table": "users", "request 1": "accept", "request 2": "cancel"}
        for name, text in typed.items():
            fill(panel, name, text)
        click(panel, "send decisions")
        assert "Nothing is waiting." in repr(await panel)

    bank.run(review)
    assert bank.heard == [{"sure": ("accept", FILLED), "login": ("cancel", None)}]
