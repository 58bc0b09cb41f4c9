"""LangChain agents on a stand-in model, which pays each number in the request."""

from uuid import uuid4

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import StructuredTool

APPROVE = {"batched": {"decisions": [{"type": "approve"}]}, "per_call": {"type": "approve"}}
REJECT = {"batched": {"decisions": [{"type": "reject"}]}, "per_call": {"type": "reject"}}


def calling(name, *arguments):
    calls = [{"name": name, "args": args, "id": uuid4().hex} for args in arguments]
    return AIMessage("Done." * (not calls), tool_calls=calls)


class Payer(BaseChatModel):
    tool_name: str = "pay"

    @property
    def _llm_type(self):
        return "stand-in"

    def bind_tools(self, tools, **options):
        return self

    def calls_for(self, request):
        return calling(self.tool_name, *({"won": int(word)} for word in request.split()))

    def _generate(self, messages, *args, **options):
        last = messages[-1]
        reply = AIMessage("Done.") if last.type == "tool" else self.calls_for(last.text)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def pay_tool(pay, name="pay"):
    def run(won: int) -> str:
        pay(won)
        return "paid"

    return StructuredTool.from_function(run, name=name, description="Pay.")


def agent(saver, paid, mode, *, when=None, outside=(), tool_name="pay", **options):
    """`paid` is a list, or a function that pays. `outside` is middleware around the gate."""
    rule = {"allowed_decisions": ["approve", "reject"], "when": when} if when else True
    gate = HumanInTheLoopMiddleware({tool_name: rule}, interrupt_mode=mode)
    tools = [pay_tool(getattr(paid, "append", paid), tool_name)]
    model = Payer(tool_name=tool_name)
    return create_agent(model, tools, middleware=[*outside, gate], checkpointer=saver, **options)
