"""Exercises of lesson 12: the capstone."""

from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.exercises.checking import Exercise, expect, times
from helpers.exercises.gates import expect_gate
from helpers.experiments.threads import new_thread
from helpers.gate.checklist import CHECKS

_REQUEST = {"order": "A-17", "customer": "김민지", "dollars": 120, "bank_key": "not-a-real-key"}
_APPROVE = {"action": "approve"}
_REVISE = {"action": "revise", "feedback": "Add an apology."}


def _play(build: Any, dollars: int, *answers: Any) -> tuple[int, list[Any], list[Any]]:
    """Give `answers` for as long as the graph asks. Count its questions; list actions and keys."""
    calls: list[tuple[Any, Any]] = []
    graph = build(InMemorySaver(), lambda action, key=None: calls.append((action, key)))
    config, questions = new_thread(), 0
    result = graph.invoke(_REQUEST | {"dollars": dollars}, config, version="v2")
    for answer in answers:
        if result.interrupts:
            questions += 1
            result = graph.invoke(Command(resume=answer), config, version="v2")
    return questions, [action for action, _ in calls], [key for _, key in calls]


def _shop_rules(build: Any) -> None:
    """What `check_gate` cannot know: this shop's limit, its cap and its four fields."""
    expect(not _play(build, 20, _APPROVE)[0], "A refund of 20 dollars asked. Rule 2 pays it.")
    questions, [action, *_], keys = _play(build, 21, _APPROVE)
    expect(questions, "A refund of 21 dollars was paid unasked. Rule 2 says that it waits.")
    wanted = {"order": "A-17", "customer": "김민지", "dollars": 21}
    expect(
        isinstance(action, dict) and action.get("message") and action | wanted == action,
        f"The payment was {action!r}. Pay with action_of(state).",
    )
    questions, *_ = _play(build, 21, *[_REVISE] * 10)
    expect(questions == 4, f"Told to revise each time, it asked {times(questions)}, expected 4.")
    _, revised, revised_keys = _play(build, 21, _REVISE, _APPROVE)
    expect(
        revised and revised[0]["message"] != action["message"],
        "After a revision and an approval, no new message was paid. Keep the feedback in the "
        "state, and go back to write_message.",
    )
    *_, corrected_keys = _play(build, 30, _APPROVE)
    for story, others in (("a revision", revised_keys), ("another amount", corrected_keys)):
        expect(others == keys, f"With {story}, the same order got a new key. Rule 6 pays it once.")


def _refund_agent(build: Any) -> str:
    expect_gate(
        build,
        *CHECKS,
        request=_REQUEST,
        approve=_APPROVE,
        reject={"action": "reject"},
        revise=_REVISE,
        other_request=_REQUEST | {"order": "B-52"},
        low_risk_request=_REQUEST | {"order": "C-9", "dollars": 5},
        secrets=[_REQUEST["bank_key"]],
    )
    _shop_rules(build)
    return f"All {len(CHECKS)} checks passed, and so did the shop's limit and its cap."


def _second_account(build: Any) -> str:
    expect_gate(
        build,
        "different-requests-run",
        "reject-runs-nothing",
        "resubmit-runs-once",
        request={"account": "minji-2041"},
        other_request={"account": "junho-7730"},
        approve=True,
        reject=False,
    )
    return "Two accounts were both closed, and one that was submitted twice was closed once."


EXERCISES = {
    "12-refund-agent": Exercise(
        _refund_agent,
        hints=(
            "Take pay out of add_sequence. Reach it by a conditional edge, only on an approval.",
            "Show action_of(state) in the gate. Give Answer a Literal action and a feedback field.",
            'Pay with key=f"refund-{...}", made from the order alone.',
            "A conditional edge after write_message can send a small refund straight to pay.",
            'Count revisions in the gate, from state.get("revisions", 0). Past 3, go to END.',
        ),
        solution="""
            class Answer(BaseModel):
                action: Literal["approve", "revise", "reject"]
                feedback: str = ""


            def refund_agent(checkpointer, effect):
                def review(state):
                    answer = interrupt(action_of(state), response_schema=Answer)
                    used = state.get("revisions", 0) + (answer.action == "revise")
                    update = {"decision": answer.action, "feedback": answer.feedback}
                    return update | {"revisions": used}

                def pay(state):
                    effect(action_of(state), key=f"refund-{state['order']}")

                def by_risk(state):
                    return "pay" if state["dollars"] <= 20 else "review"

                def by_decision(state):
                    if state["decision"] == "revise" and state["revisions"] <= 3:
                        return "write_message"
                    return "pay" if state["decision"] == "approve" else END

                builder = StateGraph(Refund).add_node(write_message).add_node(review).add_node(pay)
                builder.add_edge(START, "write_message")
                builder.add_conditional_edges("write_message", by_risk, ["pay", "review"])
                builder.add_conditional_edges("review", by_decision, ["pay", "write_message", END])
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
    "12-second-account": Exercise(
        _second_account,
        hints=(
            "The receiver drops a key that it has seen. Which key does the second account get?",
            "The key must be the same for the same account, and different for another.",
        ),
        solution="""
            class Closing(TypedDict):
                account: str
                confirmed: bool


            def closing_agent(checkpointer, effect):
                def confirm(state):
                    question = f"Close {state['account']}?"
                    return {"confirmed": interrupt(question, response_schema=bool)}

                def close(state):
                    if state["confirmed"]:
                        effect(state["account"], key=f"close-{state['account']}")

                builder = StateGraph(Closing).add_sequence([confirm, close])
                return builder.add_edge(START, "confirm").compile(checkpointer=checkpointer)
        """,
    ),
}
