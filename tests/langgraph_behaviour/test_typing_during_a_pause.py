"""What a chat's new message does to an agent that waits for an approval."""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tests.langgraph_behaviour.graphs import JOB, asked, ran, resume

REJECT = {"decisions": [{"type": "reject"}]}


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def refund():
    """Refund the order."""
    ran.append("refund")


def waiting():
    call = AIMessage("", tool_calls=[{"name": "refund", "args": {}, "id": "call"}])
    model = Model(messages=iter([call, "One.", "Two."]))
    gate = HumanInTheLoopMiddleware({"refund": True})
    agent = create_agent(model, [refund], middleware=[gate], checkpointer=InMemorySaver())
    agent.invoke({"messages": "Refund it."}, JOB)
    return agent


def speakers(agent):
    return [message.type for message in agent.get_state(JOB).values["messages"]]


def test_21_a_new_message_drops_the_question_and_leaves_the_call_with_no_result():
    agent = waiting()
    agent.invoke({"messages": "Wait."}, JOB)
    assert (asked(agent), ran) == ((), [])
    assert speakers(agent) == ["human", "ai", "human", "ai"]


def test_21_rejecting_first_gives_the_call_its_result_and_the_model_speaks_before_the_message():
    agent = waiting()
    resume(agent, {asked(agent)[0].id: REJECT})
    agent.invoke({"messages": "Wait."}, JOB)
    assert ran == []
    assert speakers(agent) == ["human", "ai", "tool", "ai", "human", "ai"]


def test_21_a_message_in_the_resumes_update_lands_between_the_call_and_its_result():
    agent = waiting()
    agent.invoke(Command(resume={asked(agent)[0].id: REJECT}, update={"messages": "Wait."}), JOB)
    assert speakers(agent)[:4] == ["human", "ai", "human", "tool"]
