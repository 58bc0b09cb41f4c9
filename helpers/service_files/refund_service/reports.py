"""What the page shows about one request, read from its saved state and its audit trail."""

from hitl_guard import Decision, Store
from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel

from .agent import Json

PREFIX = "request-"


def thread(request_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": PREFIX + request_id}}


def read_report(graph: Pregel, store: Store, request_id: str) -> Json | None:
    """Return None if there is no such request, or if its submission has not gone through."""
    snapshot = graph.get_state(thread(request_id))
    state, finished = snapshot.values, not snapshot.tasks
    # A decision is recorded before the graph runs on, so the trail can be ahead of the state.
    trail = store.audit(thread(request_id))
    decisions = [line for line in trail if line.kind == "answer"]
    if not state or not (snapshot.interrupts or decisions or finished):
        return None

    refunds = []
    for number, call in enumerate(state["results"] + state["calls"]):
        refund = {**call["args"], "asked": call["args"]["amount"], "state": "queued"}
        if number < len(decisions):
            refund |= decided(decisions[number])
        elif finished:
            refund["state"] = "withdrawn"
        elif number == len(state["results"]) and snapshot.interrupts:
            refund |= waiting(snapshot.interrupts[0].id, trail)
        if "outcome" in call:
            refund |= {"state": call["outcome"], "result": call["text"]}
        refunds.append(refund)

    return {
        "id": request_id,
        "author": state["author"],
        "message": state["messages"][0].text,
        "reason": state["reason"],
        "submitted_at": state["submitted_at"],
        "changed_at": snapshot.created_at,
        "refunds": refunds,
        "reply": state["messages"][-1].text if finished and not state["calls"] else "",
        "failed": any(task.error for task in snapshot.tasks),  # the error's words stay in the log
        "finished": finished,
    }


def decided(decision: Decision) -> Json:
    answer = decision.answer
    fields = {"state": "rejected" if answer["decision"] == "reject" else "approved"}
    if answer["decision"] == "edit":
        fields["amount"] = answer["amount"]
    return fields | {"by": decision.reviewer, "reason": answer.get("reason", "")}


def waiting(question_id: str, trail: list[Decision]) -> Json:
    """A rule that needs two people has votes. Each person's latest one counts."""
    lines = [line for line in trail if line.kind == "vote" and line.interrupt_id == question_id]
    votes = {line.reviewer: line.answer for line in lines}
    return {"state": "waiting", "question": question_id, "votes": votes}
