"""Exercises of lesson 01: interrupt and resume."""

import json
from pathlib import Path
from typing import Any

from langgraph.graph import END

from helpers.exercises.checking import Exercise, expect
from helpers.exercises.gates import expect_gate
from helpers.views.tables import as_text


def _reviewer_payload(payload_for: Any) -> str:
    password, body = "tr0ub4dor", "Your invoice is attached. " * 40 + "Pay to our new account."
    payload = payload_for(
        {
            "account": {"address": "billing@example.com", "password": password},
            "to": "jisoo@example.com",
            "subject": "3월 청구서",
            "body": body,
            "attachments": [Path("invoice.pdf"), Path("salaries.xlsx")],
        }
    )
    is_json_text = isinstance(payload, str) and payload.startswith('{"')
    expect(not is_json_text, "Return the dictionary itself, not the text from json.dumps.")
    text = as_text(payload)
    expect(password not in text, "The payload holds the account's password.")
    needed = {
        "the account's address": "billing@example.com",
        "the recipient": "jisoo@example.com",
        "the subject": "3월 청구서",
        "the whole body": body,
        "the first attachment": "invoice.pdf",
        "the second attachment": "salaries.xlsx",
    }
    missing = [name for name, value in needed.items() if value not in text]
    expect(not missing, f"The reviewer cannot see {', '.join(missing)}.")
    expect(
        json.loads(json.dumps(payload, default=lambda _: None)) == payload,
        "The payload is not plain JSON. Turn each Path into a string, and use lists.",
    )
    return "The reviewer sees the whole mail, as plain JSON, and no password."


def _add_a_gate(build: Any) -> str:
    expect_gate(
        build,
        "waits-for-approval",
        "reject-runs-nothing",
        "nonsense-runs-nothing",
        "action-was-shown",
        request={"path": "reports/2025 결산.xlsx"},
        approve="approve",
        reject="reject",
    )
    return (
        "The graph showed the path and waited. It deleted once on 'approve', and never otherwise."
    )


def _strict_approval(choose_next: Any) -> str:
    chosen = choose_next({"decision": "approve"})
    expect(chosen == "send", f"The answer 'approve' led to {chosen!r}, expected 'send'.")
    for answer in ("reject", "no", "Reject", "거절", "do not approve", "", "yes", " APPROVE"):
        chosen = choose_next({"decision": answer})
        expect(chosen != "send", f"The answer {answer!r} sent the mail. Only 'approve' may.")
        expect(chosen == END, f"The answer {answer!r} led to {chosen!r}, expected END.")
    return "Only 'approve' sends. Every other answer ended the run."


EXERCISES = {
    "01-reviewer-payload": Exercise(
        _reviewer_payload,
        hints=(
            'Pick the fields one by one. mail["account"] holds more than the reviewer may see.',
            "A Path is not JSON, but its .name is a string.",
        ),
        solution="""
            def invoice_payload(mail):
                return {
                    "account": mail["account"]["address"],
                    "to": mail["to"],
                    "subject": mail["subject"],
                    "body": mail["body"],
                    "attachments": [path.name for path in mail["attachments"]],
                }
        """,
    ),
    "01-add-a-gate": Exercise(
        _add_a_gate,
        hints=(
            "Add a node that calls interrupt() with the path, and returns the answer as decision.",
            "START must lead to the new node, and no longer to delete.",
            'Use add_conditional_edges, with a function that returns "delete" or END.',
        ),
        solution="""
            class Cleanup(TypedDict):
                path: str
                decision: str


            def cleanup_graph(checkpointer, delete_file):
                def ask(state):
                    return {"decision": interrupt({"delete": state["path"]})}

                def after_ask(state):
                    return "delete" if state["decision"] == "approve" else END

                def delete(state):
                    delete_file(state["path"])

                builder = StateGraph(Cleanup)
                builder.add_node("ask", ask)
                builder.add_node("delete", delete)
                builder.add_edge(START, "ask")
                builder.add_conditional_edges("ask", after_ask, ["delete", END])
                return builder.compile(checkpointer=checkpointer)
        """,
    ),
    "01-strict-approval": Exercise(
        _strict_approval,
        hints=(
            'What happens when the reviewer types "no"?',
            "There are endless ways to say no. Test for the one way to say yes.",
        ),
        solution="""
            def choose_next(state):
                if state["decision"] == "approve":
                    return "send"
                return END
        """,
    ),
}
