# %% right
def chat_agent(checkpointer, think, tools):
    def call_model(state):
        return {"messages": [think(state["messages"])]}

    def review(state):
        payload = {"calls": state["messages"][-1].tool_calls}
        verdict = interrupt(payload, response_schema=Verdict)
        return {"decision": verdict.decision, "typed": verdict.message}

    def refuse(state):
        results = []
        for call in state["messages"][-1].tool_calls:
            results.append(ToolMessage("Rejected.", tool_call_id=call["id"], status="error"))
        return {"messages": results}

    def add_typed(state):
        if state["typed"]:
            return {"messages": [HumanMessage(state["typed"])]}
        return {}

    def after_model(state):
        if state["messages"][-1].tool_calls:
            return "review"
        return END

    def after_review(state):
        if state["decision"] == "approve":
            return "tools"
        return "refuse"

    builder = StateGraph(Chat)
    builder.add_node("model", call_model)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", refuse)
    builder.add_node("add_typed", add_typed)
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", after_model, ["review", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", "add_typed")
    builder.add_edge("refuse", "add_typed")
    builder.add_edge("add_typed", "model")
    return builder.compile(checkpointer=checkpointer)


# %% right: it empties the field, and a plain text becomes a HumanMessage
def add_typed(state):
    return {"messages": state["typed"] or [], "typed": ""}


# %% wrong: then read ['calls: A1, B2', 'result of A1: error', 'result of B2: error'], expected
def add_typed(state):
    return {}


# %% wrong: 'result of E5: error', 'human: '], expected
def add_typed(state):
    return {"messages": [HumanMessage(state["typed"])]}


# %% wrong: 'result of E5: error', 'human: 네
def review(state):
    verdict = interrupt({"calls": state["messages"][-1].tool_calls}, response_schema=Verdict)
    if verdict.message:
        return {"decision": verdict.decision, "typed": verdict.message}
    return {"decision": verdict.decision}


# %% wrong: then read ['calls: A1, B2', 'human: Not those. Try C3 and D4.', 'result of A1
def refuse(state):
    results = [HumanMessage(state["typed"])]
    for call in state["messages"][-1].tool_calls:
        results.append(ToolMessage("Rejected.", tool_call_id=call["id"], status="error"))
    return {"messages": results, "typed": ""}


# %% wrong: then read ['calls: A1, B2', 'result of A1: error', 'human
def refuse(state):
    call = state["messages"][-1].tool_calls[0]
    return {"messages": [ToolMessage("Rejected.", tool_call_id=call["id"], status="error")]}


# %% wrong: refunded lacks 'C3'
def after_review(state):
    if state["decision"] == "approve" and not state["typed"]:
        return "tools"
    return "refuse"


# %% wrong: took the answer
def review(state):
    answer = interrupt({"calls": state["messages"][-1].tool_calls})
    return {"decision": answer["decision"], "typed": answer.get("message", "")}


# %% wrong: reply number 2 had calls, but nobody was asked
def after_model(state):
    if state["messages"][-1].tool_calls and "decision" not in state:
        return "review"
    return END


# %% wrong: One call of think raised
def call_model(state):
    try:
        return {"messages": [think(state["messages"])]}
    except ConnectionError:
        return {"messages": [("ai", "Sorry.")]}


# %% wrong: The program was restarted
def chat_agent(checkpointer, think, tools):
    conversations = {}

    def call_model(state):
        first, *_ = state["messages"]
        heard = conversations.setdefault(first.id, [first])
        replies = [m for m in state["messages"] if m.type == "ai"]
        start = state["messages"].index(replies[-1]) if replies else 1
        reply = think(heard + state["messages"][start:])
        heard += state["messages"][start:]
        return {"messages": [reply]}

    def review(state): ...

    def refuse(state): ...

    def add_typed(state): ...

    def after_model(state): ...

    def after_review(state): ...

    builder = StateGraph(Chat)
    builder.add_node("model", call_model)
    builder.add_node("review", review)
    builder.add_node("tools", ToolNode(tools))
    builder.add_node("refuse", refuse)
    builder.add_node("add_typed", add_typed)
    builder.add_edge(START, "model")
    builder.add_conditional_edges("model", after_model, ["review", END])
    builder.add_conditional_edges("review", after_review, ["tools", "refuse"])
    builder.add_edge("tools", "add_typed")
    builder.add_edge("refuse", "add_typed")
    builder.add_edge("add_typed", "model")
    return builder.compile(checkpointer=checkpointer)
