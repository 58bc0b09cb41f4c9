# %% right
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


# %% right
def ask(state):
    return {"decision": interrupt("Delete " + state["path"] + "?")}


# %% right
def cleanup_graph(checkpointer, delete_file):
    def ask(state): ...

    def after_ask(state): ...

    def delete(state): ...

    builder = StateGraph(Cleanup)
    builder.add_node("ask", ask)
    builder.add_node("delete", delete)
    builder.add_edge(START, "ask")
    builder.add_conditional_edges("ask", after_ask)
    return builder.compile(checkpointer=checkpointer)


# %% wrong: After the answer 'reject'
def after_ask(state):
    return "delete" if state["decision"] else END


# %% wrong: After the answer 'no'
def after_ask(state):
    return "delete" if state["decision"] != "reject" else END


# %% wrong: deleted [], expected
def delete(state):
    pass


# %% wrong: asked again
def cleanup_graph(checkpointer, delete_file):
    def ask(state): ...

    def after_ask(state): ...

    def delete(state): ...

    builder = StateGraph(Cleanup)
    builder.add_node("ask", ask)
    builder.add_node("delete", delete)
    builder.add_edge(START, "ask")
    builder.add_conditional_edges("ask", after_ask, ["delete", END])
    builder.add_edge("delete", "ask")
    return builder.compile(checkpointer=checkpointer)


# %% wrong: does not show
def ask(state):
    return {"decision": interrupt("Delete the file?")}


# %% wrong: before approval
def cleanup_graph(checkpointer, delete_file):
    def ask(state): ...

    def after_ask(state): ...

    def delete(state): ...

    builder = StateGraph(Cleanup)
    builder.add_node("ask", ask)
    builder.add_node("delete", delete)
    builder.add_edge(START, "ask").add_edge(START, "delete")
    builder.add_conditional_edges("ask", after_ask, ["delete", END])
    return builder.compile(checkpointer=checkpointer)
