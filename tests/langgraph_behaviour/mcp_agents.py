"""Agents for the tests of lesson 22. Import its extra only inside a test."""

import asyncio

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tests.langgraph_behaviour.graphs import JOB

APPROVE, REJECT = {"type": "approve"}, {"type": "reject"}


class Caller(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def calling(name, **args):
    """A model that makes one call, and then ends."""
    call = AIMessage("", tool_calls=[{"name": name, "args": args, "id": "call"}])
    return Caller(messages=iter([call, "done"]))


def run(graph, given):
    return asyncio.run(graph.ainvoke(given, JOB, version="v2"))


def start(model, tools, *middleware):
    """Return an agent that has been given a request, and its questions."""
    agent = create_agent(model, tools, middleware=middleware, checkpointer=InMemorySaver())
    return agent, run(agent, {"messages": "go"}).interrupts


def answer(graph, value):
    return run(graph, Command(resume=value))
