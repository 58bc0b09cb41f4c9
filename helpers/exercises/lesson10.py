"""Exercises of lesson 10: tool-calling agents."""

from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.exercises.checking import Exercise, NotYet, expect
from helpers.experiments.threads import new_thread
from helpers.model.chat import chat_model


def _agent(tools: list[BaseTool], gates: Any) -> Any:
    gate: Any = HumanInTheLoopMiddleware(gates)
    model = chat_model(faults=[])
    return create_agent(model, tools, middleware=[gate], checkpointer=InMemorySaver())


def _gate_by_default(gates_for: Any) -> str:
    ran: list[str] = []

    def make(name: str) -> BaseTool:
        return StructuredTool.from_function(lambda: ran.append(name), name=name, description=name)

    names = ["look_up_order", "count_stock", "refund", "close_account"]
    tools = [make(name) for name in names]
    for safe in (names[:2], names[:1]):
        gates = gates_for(list(tools), list(safe))
        expect(isinstance(gates, dict), f"Return a dictionary, not {type(gates).__name__}.")
        expect(all(isinstance(key, str) for key in gates), "Each key must be a tool's name.")
        agent = _agent(tools, gates)
        for name in names:
            ran.clear()
            agent.invoke({"messages": name}, new_thread())
            expect(name in safe or not ran, f"With safe={safe}, {name} ran unasked.")
            expect(name not in safe or ran, f"With safe={safe}, {name} waited for a reviewer.")
    try:
        gates_for(tools, ["count_stock", "lookup_order"])
    except ValueError:
        return "Only the safe tools ran unasked, and a misspelt name was an error."
    raise NotYet("No tool is called 'lookup_order', but that name in safe raised no ValueError.")


def _answer_a_batch(answer_batch: Any) -> str:
    paid: list[int] = []

    def refund(order: str, amount: int) -> None:
        """Refund an order."""
        paid.append(amount)

    agent = _agent([StructuredTool.from_function(refund)], {"refund": True})
    for amounts in ([20, 900], [900, 20], [51, 50, 700, 5]):
        paid.clear()
        config = new_thread()
        request = " ".join(f"Refund {amount} on order A{n}." for n, amount in enumerate(amounts))
        (question,) = agent.invoke({"messages": request}, config, version="v2").interrupts
        answer = answer_batch(question.value)
        expect(isinstance(answer, dict) and "decisions" in answer, 'Return {"decisions": [...]}.')
        given = len(answer["decisions"])
        expect(given == len(amounts), f"{len(amounts)} calls got {given} decision(s).")
        agent.invoke(Command(resume=answer), config)
        due = sorted(amount for amount in amounts if amount <= 50)
        expect(sorted(paid) == due, f"Asked for {amounts}, it paid {sorted(paid)}, expected {due}.")
        expect(
            all(decision["type"] != "respond" for decision in answer["decisions"]),
            "With respond, the model hears that the refund worked. To say no, use reject.",
        )
    return "Small refunds were paid and large ones were not, in whatever order they came."


EXERCISES = {
    "10-gate-by-default": Exercise(
        _gate_by_default,
        hints=(
            "Build the dictionary from `tools`, so that no name is typed by hand.",
            "In interrupt_on, True means wait and False means run.",
            "set(safe) - set(names) holds the safe names that no tool has.",
        ),
        solution="""
            def gates_for(tools, safe):
                names = [tool.name for tool in tools]
                if unknown := set(safe) - set(names):
                    raise ValueError(f"No such tool: {unknown}")
                return {name: name not in safe for name in names}
        """,
    ),
    "10-answer-a-batch": Exercise(
        _answer_a_batch,
        hints=(
            "A decision does not say which call it is for. How does the middleware know?",
            "Go through the calls once, and add one decision for each, in the same order.",
        ),
        solution="""
            def answer_batch(request):
                decisions = []
                for call in request["action_requests"]:
                    if call["args"]["amount"] <= 50:
                        decisions.append({"type": "approve"})
                    else:
                        decisions.append({"type": "reject"})
                return {"decisions": decisions}
        """,
    ),
}
