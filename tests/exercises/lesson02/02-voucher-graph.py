# %% right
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


# %% right
def ask(state):
    return {"decision": interrupt("Send " + state["code"] + "?")}


# %% right
def prepare(state):
    return {"code": issue(order=state["order"])}


# %% wrong: does not show 'GIFT-
def ask(state):
    return {"decision": interrupt("Send a voucher?")}


# %% wrong: Before the question, issue was
def ask(state):
    return {"decision": interrupt(issue(state["order"]))}


# %% wrong: issue had run 2 times
def act(state):
    if state["decision"] == "approve":
        deliver(issue(state["order"]))
    else:
        cancel(state["code"])


# %% wrong: called deliver('A-17')
def act(state):
    if state["decision"] == "approve":
        deliver(state["order"])
    else:
        cancel(state["code"])


# %% wrong: After 'no', the graph called nothing
def act(state):
    if state["decision"] == "approve":
        deliver(state["code"])
    elif state["decision"] == "reject":
        cancel(state["code"])


# %% wrong: After 'no', the graph called deliver
def act(state):
    if state["decision"] != "reject":
        deliver(state["code"])
    else:
        cancel(state["code"])


# %% wrong: before anyone answered
def ask(state):
    cancel("")
    return {"decision": interrupt({"voucher": state["code"]})}
