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
