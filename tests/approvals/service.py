"""A small payment service that runs in worker processes, with a point at each of its steps."""

import asyncio
import operator
from functools import lru_cache
from typing import Annotated, Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.types import Command, interrupt

from helpers import (
    AnswerRefused,
    Outcome,
    Status,
    Workers,
    aresume_once,
    guarded,
    new_thread,
    open_store,
    resume_once,
)


class State(TypedDict):
    invoice: str
    answers: Annotated[list, operator.add]
    paid: bool


def build(store, mailbox, gates=("manager",), form="sync"):
    """All the `gates` ask at once. If they all approve, one mail goes through the ledger."""

    def gate(name):
        def ask(state):
            Workers.point("entering the gate")
            answer = interrupt(name, response_schema=Literal["approve", "reject"])
            Workers.point("leaving the gate")
            return {"answers": [answer]}

        async def aask(state):
            return ask(state)

        return aask if form == "async" else ask

    def send(state):
        Workers.point("before the send")
        mailbox.send("bank@example.com", state["invoice"], "900 달러")
        Workers.point("after the send")

    def pay(state):
        if set(state["answers"]) != {"approve"}:
            return {"paid": False}
        Workers.point("entering pay")
        store.ledger.run(state["invoice"], lambda: send(state))
        Workers.point("leaving pay")
        return {"paid": True}

    async def apay(state):
        async def asend():
            await asyncio.to_thread(send, state)

        if set(state["answers"]) != {"approve"}:
            return {"paid": False}
        Workers.point("entering pay")
        await store.ledger.arun(state["invoice"], asend)
        Workers.point("leaving pay")
        return {"paid": True}

    builder = StateGraph(State).add_node("pay", apay if form == "async" else pay)
    builder.add_node("file", lambda _: Workers.point("next node"))
    for name in gates:
        builder.add_node(name, gate(name)).add_edge(START, name)
    builder.add_edge(list(gates), "pay").add_edge("pay", "file").add_edge("file", END)
    return builder.compile(checkpointer=store.checkpointer)


def submit(graph):
    """Return a paused thread, whose id is also its invoice number, and its questions' ids."""
    config = new_thread("청구서/'a'")
    result = graph.invoke({"invoice": config["configurable"]["thread_id"]}, config, version="v2")
    return config, [question.id for question in result.interrupts]


@lru_cache(maxsize=1)
def store_with_points(location):
    """A worker keeps its store open between answers, as a service does."""
    store = open_store(location)
    add = store.trail.add

    def add_between_points(line):
        Workers.point("before the record")
        add(line)
        Workers.point("after the record")

    store.trail.add = add_between_points
    return store


def answer(location, mailbox, gates, config, question_id, decision, form="sync"):
    store = store_with_points(location)
    arguments = build(store, mailbox, gates, form), config, question_id, decision
    Workers.point("ready")
    if form == "invoke":
        try:
            guarded(arguments[0], store=store).invoke(
                Command(resume={question_id: decision}), config
            )
        except AnswerRefused as refusal:
            return refusal.outcome
        return Outcome(True, "It returned.", status=Status.ACCEPTED)
    if form == "async":
        return asyncio.run(aresume_once(*arguments, store=store))
    return resume_once(*arguments, store=store)
