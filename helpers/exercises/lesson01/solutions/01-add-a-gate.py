class Cleanup(TypedDict):
    path: str
    decision: str


def cleanup_graph(checkpointer, delete_file):
    def ask(state):
        return {"decision": interrupt({"delete": state["path"]})}

    def after_ask(state):
        return "delete" if state["decision"] == "approve" else END

    def delete(state):
        delete_file(state["path"])

    builder = StateGraph(Cleanup)
    builder.add_node("ask", ask)
    builder.add_node("delete", delete)
    builder.add_edge(START, "ask")
    builder.add_conditional_edges("ask", after_ask, ["delete", END])
    return builder.compile(checkpointer=checkpointer)
