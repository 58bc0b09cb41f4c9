# %% right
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


# %% right
def review(state):
    calls = state["messages"][-1].tool_calls
    answer = interrupt(
        {"ask": "Run?", "calls": [{"name": c["name"], "args": c["args"]} for c in calls]},
        response_schema=Answer,
    )
    return {"decision": answer.decision}


# %% right
def review(state):
    calls = state["messages"][-1].tool_calls
    answer = interrupt({"calls": calls}, response_schema=Answer)
    return Command(update={"decision": answer.decision})


# %% wrong: 'close_account'] in turn 1. The agent
def after_think(state):
    calls = state["messages"][-1].tool_calls
    for call in calls[:1]:
        if call["name"] not in safe:
            return "review"
    return "tools" if calls else END


# %% wrong: The agent did not ask
def after_think(state):
    calls = state["messages"][-1].tool_calls
    for call in calls:
        if call["name"] == "refund":
            return "review"
    return "tools" if calls else END


# %% wrong: though each call is safe
def after_think(state):
    calls = state["messages"][-1].tool_calls
    for call in calls:
        if True:
            return "review"
    return "tools" if calls else END


# %% wrong: Put each call under
def review(state):
    calls = state["messages"][-1].tool_calls
    answer = interrupt({"calls": calls[:1]}, response_schema=Answer)
    return {"decision": answer.decision}


# %% wrong: After reject, refund ran
def after_review(state):
    return "tools" if state["decision"] == "approve" else "tools"


# %% wrong: After reject for ['refund']
def hand_made_agent(model, tools, safe):
    def think(state): ...

    def after_think(state): ...

    def review(state): ...

    def after_review(state): ...

    builder = StateGraph(Desk)
    builder.add_node("think", think)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", refuse)
    builder.add_edge(START, "think")
    builder.add_conditional_edges("think", after_think, ["review", "tools", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", "think")
    builder.add_edge("refuse", END)
    return builder.compile(checkpointer=InMemorySaver())


# %% wrong: After approve for ['refund']
def hand_made_agent(model, tools, safe):
    def think(state): ...

    def after_think(state): ...

    def review(state): ...

    def after_review(state): ...

    builder = StateGraph(Desk)
    builder.add_node("think", think)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", refuse)
    builder.add_edge(START, "think")
    builder.add_conditional_edges("think", after_think, ["review", "tools", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", END)
    builder.add_edge("refuse", "think")
    return builder.compile(checkpointer=InMemorySaver())


# %% wrong: got 0 results for refund
def hand_made_agent(model, tools, safe):
    def think(state): ...

    def after_think(state): ...

    def review(state): ...

    def after_review(state): ...

    builder = StateGraph(Desk)
    builder.add_node("think", think)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", lambda state: None)
    builder.add_edge(START, "think")
    builder.add_conditional_edges("think", after_think, ["review", "tools", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", "think")
    builder.add_edge("refuse", "think")
    return builder.compile(checkpointer=InMemorySaver())


# %% wrong: 'amount': 5} was not refused
class Answer(BaseModel):
    decision: Literal["approve", "reject"]


# %% wrong: {'decision': 'yes'} was not refused
class Answer(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)
    decision: str


# %% wrong: jammed the thread
def review(state):
    calls = state["messages"][-1].tool_calls
    answer = interrupt({"calls": calls})
    answer = Answer.model_validate(answer)
    return {"decision": answer.decision}


# %% wrong: in turn 2. The agent did not ask
def after_think(state):
    calls = state["messages"][-1].tool_calls
    if state.get("decision") == "approve" and calls:
        return "tools"
    for call in calls:
        if call["name"] not in safe:
            return "review"
    return "tools" if calls else END


# %% wrong: never ended
def after_think(state):
    calls = state["messages"][-1].tool_calls
    for call in calls:
        if call["name"] not in safe:
            return "review"
    return "tools"
