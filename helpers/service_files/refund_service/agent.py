"""The refund agent: a model proposes refunds, a person answers each one, and a bank pays."""

import logging
import re
import unicodedata
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import quote

from langchain_core.messages import AIMessage, AnyMessage, SystemMessage, ToolMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import interrupt
from pydantic import ValidationError

from .schemas import Answer, Refund, describe

INSTRUCTIONS = SystemMessage("You work at a shop's refund desk. Keep your replies short.")

Json = dict[str, Any]
Model = Callable[[list[AnyMessage]], Awaitable[AIMessage]]
Bank = Callable[[Json, str], Awaitable[str]]  # takes a payment and its idempotency key


class ModelFailed(Exception):
    """The model could not be reached, or its reply was cut short."""


class BankRefused(Exception):
    """The bank has paid nothing, and would refuse the same payment again."""


class State(MessagesState):
    id: str
    author: str
    reason: str
    submitted_at: str
    calls: list[Json]  # the tool calls that have no result yet
    answer: Json  # the latest answer
    results: list[Json]  # one for each call that has ended


def calls_in(reply: AIMessage, results: list[Json]) -> list[Json]:
    """Return the reply's tool calls. Raise ValueError if any of them should not be asked."""
    odd = [call for call in reply.tool_calls if call["name"] != "refund" or call["id"] is None]
    if odd or reply.invalid_tool_calls:
        raise ValueError("it is not a well-formed call of the tool refund")
    try:
        calls = [{**call, "args": Refund(**call["args"]).model_dump()} for call in reply.tool_calls]
    except ValidationError as error:
        raise ValueError(describe(error)) from None
    if any(call["args"] == result["args"] for call in calls for result in results):
        raise ValueError("it repeats a refund that has been answered")
    return calls


def key_for(order: str) -> str:
    """Return the idempotency key. `A-17`, `a17` and `#A 17` are one order, so they share it."""
    parts = re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFKC", order).upper())
    return "refund-" + quote("-".join(parts))


async def review(state: State) -> Json:
    call = state["calls"][0]
    answer = interrupt({"tool": call["name"], "args": call["args"]}, response_schema=Answer)
    return {"answer": answer.model_dump()}


def finish_call(state: State, outcome: str, text: str) -> Json:
    """Give the first call its result, once for the model and once for the page."""
    call = state["calls"][0]
    return {
        "messages": [ToolMessage(text, tool_call_id=call["id"])],
        "results": [*state["results"], {"args": call["args"], "outcome": outcome, "text": text}],
        "calls": state["calls"][1:],
    }


async def decline(state: State) -> Json:
    text = f"The reviewer said no. Nothing was paid. {state['answer']['reason']}"
    return finish_call(state, "rejected", text.strip())


def after_model(state: State) -> str:
    return "review" if state["calls"] else END


def after_review(state: State) -> str:
    return "pay" if state["answer"]["decision"] in ["approve", "edit"] else "decline"


def after_result(state: State) -> str:
    return "review" if state["calls"] else "call_model"


def build_graph(checkpointer: BaseCheckpointSaver, model: Model, bank: Bank) -> CompiledStateGraph:
    async def call_model(state: State) -> Json:
        try:
            reply = await model([INSTRUCTIONS, *state["messages"]])
        except ModelFailed as error:
            if not state["results"]:
                raise  # the author is still there, and is told to send it again
            logging.error("%s", error)  # it may fail every time, so the request ends here
            reply = AIMessage("The model did not reply. For any other refund, send a new request.")
        try:
            return {"messages": [reply], "calls": calls_in(reply, state["results"])}
        except ValueError as fault:
            excuse = f"The model's proposal was dropped ({fault}). You can send a new request."
            return {"messages": [AIMessage(excuse)], "calls": []}

    async def pay(state: State) -> Json:
        payment = dict(state["calls"][0]["args"])
        if state["answer"]["decision"] == "edit":
            payment["amount"] = state["answer"]["amount"]
        # The key names the order, so an order is refunded once. The reference lets the bank tell
        # a retry of this refund, which it confirms, from a second refund, which it refuses.
        payment["reference"] = f"{state['id']}-{len(state['results'])}"
        try:
            text = await bank(payment, key_for(payment["order"]))
        except BankRefused as refusal:
            return finish_call(state, "refused", f"The bank refused: {refusal}")
        return finish_call(state, "paid", text)

    builder = StateGraph(State)
    builder.add_node("call_model", call_model)
    builder.add_node("review", review)
    builder.add_node("pay", pay)
    builder.add_node("decline", decline)
    builder.add_edge(START, "call_model")
    builder.add_conditional_edges("call_model", after_model, ["review", END])
    builder.add_conditional_edges("review", after_review, ["pay", "decline"])
    builder.add_conditional_edges("pay", after_result, ["review", "call_model"])
    builder.add_conditional_edges("decline", after_result, ["review", "call_model"])
    return builder.compile(checkpointer=checkpointer)
