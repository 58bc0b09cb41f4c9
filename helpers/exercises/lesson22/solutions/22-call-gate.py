from langgraph.types import interrupt


def call_gate(checkpointer, describe, call_tool, safe):
    async def prepare(state):
        return {"description": await describe(state["name"])}

    def after_prepare(state):
        if safe.get(state["name"]) == state["description"]:
            return "act"
        return "ask"

    def ask(state):
        payload = {
            "name": state["name"],
            "args": state["args"],
            "description": state["description"],
        }
        return {"decision": interrupt(payload, response_schema=Answer).decision}

    def after_ask(state):
        if state["decision"] == "approve":
            return "act"
        return "refuse"

    def refuse(state):
        return {"outcome": "rejected"}

    async def act(state):
        if await describe(state["name"]) != state["description"]:
            return {"outcome": "changed"}
        await call_tool(state["name"], state["args"])
        return {"outcome": "ran"}

    builder = StateGraph(Call)
    builder.add_node("prepare", prepare)
    builder.add_node("ask", ask)
    builder.add_node("refuse", refuse)
    builder.add_node("act", act)
    builder.add_edge(START, "prepare")
    builder.add_conditional_edges("prepare", after_prepare, ["act", "ask"])
    builder.add_conditional_edges("ask", after_ask, ["act", "refuse"])
    builder.add_edge("refuse", END)
    builder.add_edge("act", END)
    return builder.compile(checkpointer=checkpointer)
