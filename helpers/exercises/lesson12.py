"""Predictions and exercises of lesson 12: the capstone."""

from typing import Any

from helpers.checking.exercise import Exercise
from helpers.checking.predictions import Prediction
from helpers.exercises import capstone_judge
from helpers.exercises.gates import expect_gate
from helpers.language import tr, translatable

PREDICTIONS = {
    "12-revise-pays": Prediction(
        translatable("How many payments follow the request for a revision?"), 1
    ),
    "12-four-more": Prediction(
        translatable("How many of those four checks does the hasty agent pass?"), 1
    ),
    "12-assert-report": Prediction(
        translatable("Does `assert report` pass with checks left undone?"), True
    ),
    "12-wrong-limit": Prediction(translatable("How many checks fail with the wrong limit?"), 0),
}


def _second_account(build: Any) -> str:
    accounts = {"request": {"account": "minji-2041"}, "approve": True, "reject": False}
    for other in ("junho-7730", "minji-7730", "junho-2041"):
        expect_gate(build, "different-requests-run", other_request={"account": other}, **accounts)
    expect_gate(
        build,
        "waits-for-approval",
        "reject-runs-nothing",
        "nonsense-runs-nothing",
        "resubmit-runs-once",
        "retry-runs-once",
        "action-was-shown",
        **accounts,
    )
    return tr("Two accounts were both closed, and one that was submitted twice was closed once.")


EXERCISES = {
    "12-shop-refunds": Exercise(
        capstone_judge.judge,
        hints=(
            translatable(
                "Draw it on paper first. You need three nodes: write_message, review and pay. "
                "Only pay calls the effect, and only review calls interrupt."
            ),
            translatable(
                "Three routers choose the way: at START (rule 7), after write_message (rule 2), "
                "and after review (rules 4 and 5)."
            ),
            translatable(
                "Copy the schema Review from lesson 03, and take out what belongs to edit. "
                "Show action_of(state) in the gate."
            ),
            translatable(
                'Count in the gate: start from state.get("revisions", 0), and add 1 for a revise. '
                "Return the count with the decision and the feedback."
            ),
            translatable(
                "Make the key from the order alone, so that a small and a large payment share it."
            ),
        ),
        solution="""
            from typing import Literal

            from pydantic import model_validator


            class Answer(BaseModel):
                model_config = ConfigDict(extra="forbid", strict=True)
                decision: Literal["approve", "revise", "reject"]
                feedback: str = ""

                @model_validator(mode="after")
                def fits_the_decision(self):
                    if self.decision == "revise" and not self.feedback.strip():
                        raise ValueError("a revision needs feedback")
                    if self.decision != "revise" and self.feedback:
                        raise ValueError("feedback goes with revise only")
                    return self


            def review(state):
                answer = interrupt(action_of(state), response_schema=Answer)
                used = state.get("revisions", 0)
                if answer.decision == "revise":
                    used += 1
                return {"decision": answer.decision, "feedback": answer.feedback, "revisions": used}


            def by_request(state):
                return "write_message" if state["order"].strip() and state["dollars"] > 0 else END


            def by_risk(state):
                return "review" if state["dollars"] > 20 else "pay"


            def by_decision(state):
                if state["decision"] == "revise" and state["revisions"] <= 3:
                    return "write_message"
                return "pay" if state["decision"] == "approve" else END


            def refund_agent(checkpointer, effect):
                def pay(state):
                    effect(action_of(state), key=f"refund-{state['order']}")

                builder = StateGraph(Refund)
                builder.add_node("write_message", write_message)
                builder.add_node("review", review)
                builder.add_node("pay", pay)
                builder.add_conditional_edges(START, by_request, ["write_message", END])
                builder.add_conditional_edges("write_message", by_risk, ["review", "pay"])
                builder.add_conditional_edges("review", by_decision, ["write_message", "pay", END])
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
    "12-second-account": Exercise(
        _second_account,
        hints=(
            translatable(
                "The receiver drops a key that it has seen. Which key does the second account get?"
            ),
            translatable(
                "The key must be the same for the same account, and different for another."
            ),
        ),
        solution="""
            from pydantic import StrictBool


            class Closing(TypedDict):
                account: str
                decision: bool


            def closing_agent(checkpointer, effect):
                def confirm(state):
                    question = f"Close {state['account']}?"
                    return {"decision": interrupt(question, response_schema=StrictBool)}

                def close(state):
                    if state["decision"]:
                        effect(state["account"], key=f"close-{state['account']}")

                builder = StateGraph(Closing)
                builder.add_sequence([confirm, close])
                builder.add_edge(START, "confirm")
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
}
