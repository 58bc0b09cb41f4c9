# %% right
def claim_graph(checkpointer, pay):
    def review(state):
        args = {"customer": state["customer"], "dollars": state["dollars"]}
        answers = interrupt(inbox_request("refund", args), response_schema=OneAnswer)
        return {"decision": "approve" if answers[0].type == "accept" else "reject"}

    def after_review(state):
        return "payment" if state["decision"] == "approve" else END

    def payment(state):
        pay(state["customer"], state["dollars"])

    builder = StateGraph(Claim)
    builder.add_node(review)
    builder.add_node(payment)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", after_review, ["payment", END])
    return builder.compile(checkpointer=checkpointer)


# %% right
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(inbox_request("refund", args), response_schema=OneAnswer)
    return {"decision": "approve" if answers[0].type != "ignore" else "reject"}


# %% right
def claim_graph(checkpointer, pay):
    def review(state): ...

    def after_review(state): ...

    def payment(state): ...

    builder = StateGraph(Claim)
    builder.add_node(review)
    builder.add_node("payment", payment)
    builder.add_edge(START, "review")
    builder.add_conditional_edges("review", after_review, ["payment", END])
    return builder.compile(checkpointer=checkpointer)


# %% wrong: got past interrupt()
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(inbox_request("refund", args))
    return {"decision": "approve" if answers[0].type == "accept" else "reject"}


# %% wrong: took the answer
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(inbox_request("refund", args), response_schema=list[InboxAnswer])
    return {"decision": "approve" if answers[0].type == "accept" else "reject"}


# %% wrong: must be what inbox_request returns
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(args, response_schema=OneAnswer)
    return {"decision": "approve" if answers[0].type == "accept" else "reject"}


# %% wrong: The request shows
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(inbox_request("pay", args), response_schema=OneAnswer)
    return {"decision": "approve" if answers[0].type == "accept" else "reject"}


# %% wrong: decision is 'accept'
def review(state):
    args = {"customer": state["customer"], "dollars": state["dollars"]}
    answers = interrupt(inbox_request("refund", args), response_schema=OneAnswer)
    return {"decision": "accept" if answers[0].type == "accept" else "reject"}


# %% wrong: expected []
def after_review(state):
    return "payment" if state["decision"] == "approve" else "payment"


# %% wrong: before anyone had answered
def claim_graph(checkpointer, pay):
    def review(state): ...

    def after_review(state): ...

    def payment(state): ...

    builder = StateGraph(Claim)
    builder.add_node(review)
    builder.add_node(payment)
    builder.add_edge(START, "payment")
    builder.add_conditional_edges("review", after_review, ["payment", END])
    return builder.compile(checkpointer=checkpointer)
