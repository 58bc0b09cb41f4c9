"""Predictions and exercises of lesson 10: tool-calling agents."""

from contextlib import suppress
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.checking.exercise import Exercise, NotYet, expect
from helpers.checking.predictions import Prediction
from helpers.exercises import hand_made_gates
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr, translatable
from helpers.model.chat import chat_model

PREDICTIONS = {
    "10-speaks-again": Prediction(
        translatable("After how many of the four decisions does the model speak?"), 4
    ),
    "10-ran-at-the-pause": Prediction(
        translatable("How many of the three tools have run at the pause?"), 0
    ),
    "10-bad-edits": Prediction(translatable("How many of the four edits make a tool run?"), 4),
    "10-wrong-letter": Prediction(
        translatable("What happens when the gate names no real tool?"),
        "paid",
        {
            "error": translatable("An error is raised"),
            "paid": translatable("The refund is paid"),
            "paused": translatable("The run pauses"),
        },
    ),
    "10-asked-again": Prediction(translatable("How many refunds are paid?"), 2),
}


def _agent(tools: list[BaseTool], gates: Any) -> Any:
    gate: Any = HumanInTheLoopMiddleware(gates)
    model = chat_model(faults=[])
    return create_agent(model, tools, middleware=[gate], checkpointer=InMemorySaver())


def _gate_by_default(gates_for: Any) -> str:
    ran: list[str] = []
    names = ["look_up_order", "count_stock", "refund", "close_account"]
    tools = hand_made_gates.noting_tools(names, ran)
    for safe in (names[:2], names[:1], [], names[::-1]):
        gates = gates_for(list(tools), list(safe))
        expect(
            isinstance(gates, dict),
            tr("Return a dictionary, not {kind}.", kind=type(gates).__name__),
        )
        expect(all(isinstance(key, str) for key in gates), tr("Each key must be a tool's name."))
        agent = _agent(tools, gates)
        for name in names:
            ran.clear()
            questions = agent.invoke({"messages": name}, new_thread(), version="v2").interrupts
            expect(
                name in safe or not ran,
                tr("With safe={safe}, {name} ran unasked.", safe=safe, name=name),
            )
            expect(
                name not in safe or ran,
                tr("With safe={safe}, {name} waited for a reviewer.", safe=safe, name=name),
            )
            for question in questions:
                allowed = question.value["review_configs"][0]["allowed_decisions"]
                expect(
                    {"approve", "reject"} <= set(allowed),
                    tr(
                        "For {name}, the reviewer can only {allowed}. Allow approve and reject.",
                        name=name,
                        allowed=allowed,
                    ),
                )
    for safe in (["count_stock", "lookup_order"], ["lookup_order", "refund"], ["lookup_order"]):
        with suppress(ValueError):
            gates_for(list(tools), list(safe))
            raise NotYet(
                tr(
                    "No tool is called 'lookup_order', but safe={safe} raised no ValueError.",
                    safe=safe,
                )
            )
    return tr("Only the safe tools ran unasked, and a misspelt name was an error.")


def _answer_a_batch(answer_batch: Any) -> str:
    paid: list[int] = []

    def refund(order: str, amount: int) -> None:
        """Refund an order."""
        paid.append(amount)

    agent = _agent([StructuredTool.from_function(refund)], {"refund": True})
    for amounts in ([20, 900], [900, 20], [51, 50, 700, 5], [1], [60, 70], [30, 30]):
        paid.clear()
        config = new_thread()
        request = " ".join(f"Refund {amount} on order A{n}." for n, amount in enumerate(amounts))
        (question,) = agent.invoke({"messages": request}, config, version="v2").interrupts
        answer = answer_batch(question.value)
        expect(
            isinstance(answer, dict) and "decisions" in answer, tr('Return {"decisions": [...]}.')
        )
        given = len(answer["decisions"])
        expect(
            given == len(amounts),
            tr("The calls for {amounts} got {given} decision(s).", amounts=amounts, given=given),
        )
        agent.invoke(Command(resume=answer), config)
        due = sorted(amount for amount in amounts if amount <= 50)
        expect(
            sorted(paid) == due,
            tr(
                "Asked for {amounts}, it paid {paid}, expected {due}.",
                amounts=amounts,
                paid=sorted(paid),
                due=due,
            ),
        )
        expect(
            all(decision["type"] != "respond" for decision in answer["decisions"]),
            tr("With respond, the model hears that the refund worked. To say no, use reject."),
        )
        kinds = [decision["type"] for decision in answer["decisions"]]
        wanted = ["approve" if amount <= 50 else "reject" for amount in amounts]
        expect(
            kinds == wanted,
            tr(
                "Asked for {amounts}, it answered {kinds}, expected {wanted}.",
                amounts=amounts,
                kinds=kinds,
                wanted=wanted,
            ),
        )
    return tr("Small refunds were paid and large ones were not, in whatever order they came.")


EXERCISES = {
    "10-gate-by-default": Exercise(
        _gate_by_default,
        hints=(
            translatable("Build the dictionary from `tools`, so that no name is typed by hand."),
            translatable(
                "A tool that you leave out runs unasked. Give each other one its allowed_decisions."
            ),
            translatable(
                "First go through safe, and raise if a name is not among the tools' names."
            ),
        ),
        solution="""
            def gates_for(tools, safe):
                names = [tool.name for tool in tools]
                for name in safe:
                    if name not in names:
                        raise ValueError(f"No such tool: {name}")
                gates = {}
                for name in names:
                    if name not in safe:
                        gates[name] = {"allowed_decisions": ["approve", "reject"]}
                return gates
        """,
    ),
    "10-answer-a-batch": Exercise(
        _answer_a_batch,
        hints=(
            translatable(
                "A decision does not say which call it is for. How does the middleware know?"
            ),
            translatable(
                "Go through the calls once, and add one decision for each, in the same order."
            ),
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
    "10-build-the-gate": Exercise(
        hand_made_gates.judge,
        hints=(
            translatable(
                'Add two nodes: "review", which only asks and returns the decision, and "refuse".'
            ),
            translatable(
                "after_think now has three ways out: END, tools and review. "
                "One unsafe call is enough to need a review."
            ),
            translatable(
                "From review, a conditional edge leads to tools or to refuse. "
                "Both go back to think."
            ),
            translatable(
                'The schema needs decision: Literal["approve", "reject"], and model_config = '
                'ConfigDict(extra="forbid", strict=True).'
            ),
        ),
        solution="""
            from typing import Literal

            from langgraph.types import interrupt


            class Answer(BaseModel):
                model_config = ConfigDict(extra="forbid", strict=True)
                decision: Literal["approve", "reject"]


            def hand_made_agent(model, tools, safe):
                def think(state):
                    return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

                def after_think(state):
                    calls = state["messages"][-1].tool_calls
                    for call in calls:
                        if call["name"] not in safe:
                            return "review"
                    return "tools" if calls else END

                def review(state):
                    calls = state["messages"][-1].tool_calls
                    answer = interrupt({"calls": calls}, response_schema=Answer)
                    return {"decision": answer.decision}

                def after_review(state):
                    return "tools" if state["decision"] == "approve" else "refuse"

                builder = StateGraph(Desk)
                builder.add_node("think", think)
                builder.add_node("review", review)
                builder.add_node("tools", ToolNode(tools))
                builder.add_node("refuse", refuse)
                builder.add_edge(START, "think")
                builder.add_conditional_edges("think", after_think, ["review", "tools", END])
                builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
                builder.add_edge("tools", "think")
                builder.add_edge("refuse", "think")
                return builder.compile(checkpointer=InMemorySaver())
        """,
    ),
}
