"""Paused graphs in the shapes that the lessons use. Browser tests import them in a notebook."""

import operator
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.types import Send, interrupt
from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from helpers import ReviewPanel, new_thread

DRAFT = "Dear customers,\nThe service stops on 14 March at 02:00.\nIt is back by 04:00. 감사합니다."


@dataclass
class Paused:
    """A thread, and what its action has really done."""

    graph: Any = None
    config: dict = field(default_factory=new_thread)
    done: list = field(default_factory=list)

    def start(self, builder, request, checkpointer=None):
        self.graph = builder.compile(checkpointer or InMemorySaver())
        self.graph.invoke(request, self.config)
        return self

    def panel(self, **options):
        return ReviewPanel(self.graph, self.config, **options)


class Review(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    decision: Literal["approve", "edit", "revise", "reject"]
    feedback: str | None = Field(None, description="what the model should change")
    edited_text: str | None = Field(None, max_length=500)

    @model_validator(mode="after")
    def fits_the_decision(self):
        if (self.decision == "revise") != bool(self.feedback):
            raise ValueError("feedback goes with revise, and only with it")
        if (self.decision == "edit") != bool(self.edited_text):
            raise ValueError("edited_text goes with edit, and only with it")
        return self


class ReviewWithNoEdit(BaseModel):
    """An edit is an approval that carries a text."""

    action: Literal["approve", "revise", "reject"]
    feedback: str = ""
    edited_text: str = ""


class Notice(TypedDict, total=False):
    draft: str
    decision: str
    revisions: int


def notice(schema=Review, most_revisions=3, while_revising=lambda: None, checkpointer=None):
    """review -> publish, or revise and back."""
    job = Paused()

    def review(state):
        payload = {"to": "all@example.com", "draft": state["draft"]}
        answer = interrupt(payload, response_schema=schema)
        decision = answer.decision if schema is Review else answer.action
        return {"decision": decision, "draft": answer.edited_text or state["draft"]}

    def revise(state):
        get_stream_writer()("asking the model")
        while_revising()
        number = state["revisions"] + 1
        return {"draft": f"{DRAFT} (version {number + 1})", "revisions": number}

    def publish(state):
        job.done.append(state["draft"])

    def after_review(state):
        if state["decision"] == "revise" and state["revisions"] < most_revisions:
            return "revise"
        return "publish" if state["decision"] in ("approve", "edit") else END

    builder = StateGraph(Notice).add_node(review).add_node(revise).add_node(publish)
    builder.add_edge(START, "review").add_edge("revise", "review")
    builder.add_conditional_edges("review", after_review)
    return job.start(builder, {"draft": DRAFT, "revisions": 0}, checkpointer)


def until_freed():
    """Holds up a step until there is a file named "free"."""
    while not Path("free").exists():
        time.sleep(0.1)


class Verdict(BaseModel, extra="forbid"):
    decision: Literal["approve", "reject"]


class Edit(BaseModel):
    decision: Literal["edit"]
    changes: dict = Field(description="new values for some arguments")

    @model_validator(mode="after")
    def pays_something(self):
        if self.changes.get("amount") == 0:
            raise ValueError("the amount cannot be zero")
        return self


class Work(TypedDict, total=False):
    items: list
    log: Annotated[list, operator.add]


def bill():
    """A union of two models, one of which takes a free-form dict."""
    job, args = Paused(), {"to": "Acme", "amount": 900}

    def review(state):
        answer = interrupt({"tool": "pay", "args": args}, response_schema=Verdict | Edit)
        if answer.decision != "reject":
            job.done.append(args | getattr(answer, "changes", {}))

    return job.start(StateGraph(Work).add_node(review).add_edge(START, "review"), {"log": []})


def payments(count):
    return [{"to": f"{'민지' if n % 10 == 0 else 'staff'} {n}", "dollars": n} for n in range(count)]


def payroll(items, checkpointer=None, while_paying=lambda: None):
    """A question for each item, all at once."""
    job = Paused()

    def pay(item):
        if interrupt(item, response_schema=Verdict).decision == "approve":
            while_paying()
            job.done.append(item)

    builder = StateGraph(Work).add_node(pay)
    builder.add_conditional_edges(START, lambda state: [Send("pay", i) for i in state["items"]])
    return job.start(builder, {"items": items}, checkpointer)


def help_desk(prompt, mode="batched"):
    """An agent whose two tools both need a decision."""
    from langchain.agents import create_agent
    from langchain.agents.middleware import HumanInTheLoopMiddleware

    from helpers import chat_model

    job = Paused()

    def refund(order: str, amount: int):
        """Refund an order."""
        job.done.append(f"refund {amount}")
        return f"Refunded {amount} dollars on {order}."

    def notify(to: str, message: str):
        """Notify a customer."""
        job.done.append(f"notify {to}")
        return f"Notified {to}."

    gates = {"refund": True, "notify": {"allowed_decisions": ["approve", "reject"]}}
    middleware = [HumanInTheLoopMiddleware(gates, interrupt_mode=mode)]
    job.graph = create_agent(
        chat_model(), [refund, notify], middleware=middleware, checkpointer=InMemorySaver()
    )
    job.graph.invoke({"messages": prompt}, job.config)
    return job
