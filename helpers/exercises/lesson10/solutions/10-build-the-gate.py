from typing import Literal

from langgraph.types import interrupt


class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    decision: Literal["approve", "reject"]


def hand_made_agent(model, tools, safe):
    def think(state):
        return {"messages": [model.bind_tools(tools).invoke(state["messages"])]}

    def after_think(state):
        calls = state["messages"][-1].tool_calls
        for call in calls:
            if call["name"] not in safe:
                return "review"
        return "tools" if calls else END

    def review(state):
        calls = state["messages"][-1].tool_calls
        answer = interrupt({"calls": calls}, response_schema=Answer)
        return {"decision": answer.decision}

    def after_review(state):
        return "tools" if state["decision"] == "approve" else "refuse"

    builder = StateGraph(Desk)
    builder.add_node("think", think)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", refuse)
    builder.add_edge(START, "think")
    builder.add_conditional_edges("think", after_think, ["review", "tools", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", "think")
    builder.add_edge("refuse", "think")
    return builder.compile(checkpointer=InMemorySaver())
