"""Where HumanInTheLoopMiddleware stands among other middleware."""

import pytest
from langchain.agents.middleware import HumanInTheLoopMiddleware, wrap_tool_call
from langchain_core.messages import ToolMessage
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import ran
from tests.langgraph_behaviour.mcp_agents import APPROVE, answer, calling, start

PER_CALL = HumanInTheLoopMiddleware({"refund": True}, interrupt_mode="per_call")
BATCHED = HumanInTheLoopMiddleware({"refund": True})


def refund(amount: int):
    """Refund."""
    ran.append(amount)


@wrap_tool_call
async def add_five(request, handler):
    args = {"amount": request.tool_call["args"]["amount"] + 5}
    return await handler(request.override(tool_call=request.tool_call | {"args": args}))


@wrap_tool_call
async def catch_all(request, handler):
    try:
        return await handler(request)
    except Exception as error:
        ran.append(type(error).__name__)
        return ToolMessage("Failed.", tool_call_id=request.tool_call["id"])


def refunding(*middleware):
    return start(calling("refund", amount=40), [refund], *middleware)


@pytest.mark.parametrize(
    ("order", "shown"), [((add_five, PER_CALL), 45), ((PER_CALL, add_five), 40)]
)
def test_22_a_per_call_gate_shows_only_the_changes_that_come_before_it(order, shown):
    agent, [question] = refunding(*order)
    answer(agent, APPROVE)
    assert (question.value["args"], ran) == ({"amount": shown}, [45])


@pytest.mark.parametrize("order", [(add_five, BATCHED), (BATCHED, add_five)])
def test_22_a_batched_gate_asks_before_any_tool_call_is_wrapped(order):
    agent, [question] = refunding(*order)
    answer(agent, {"decisions": [APPROVE]})
    assert (question.value["action_requests"][0]["args"], ran) == ({"amount": 40}, [45])


def test_22_middleware_that_catches_errors_before_the_gate_catches_its_pause():
    assert not refunding(catch_all, PER_CALL)[1] and ran == ["GraphInterrupt"]
    assert refunding(PER_CALL, catch_all)[1]


def test_22_after_the_gate_it_still_catches_a_pause_inside_the_tool():
    def ask():
        """Ask."""
        return interrupt("Which date?")

    assert not start(calling("ask"), [ask], PER_CALL, catch_all)[1] and ran == ["GraphInterrupt"]
