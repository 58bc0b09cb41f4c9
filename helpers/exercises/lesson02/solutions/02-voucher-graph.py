class Voucher(TypedDict):
    order: str
    code: str
    decision: str


def voucher_graph(checkpointer, issue, deliver, cancel):
    def prepare(state):
        return {"code": issue(state["order"])}

    def ask(state):
        return {"decision": interrupt({"voucher": state["code"]})}

    def act(state):
        if state["decision"] == "approve":
            deliver(state["code"])
        else:
            cancel(state["code"])

    builder = StateGraph(Voucher)
    builder.add_sequence([prepare, ask, act])
    builder.add_edge(START, "prepare")
    return builder.compile(checkpointer=checkpointer)
