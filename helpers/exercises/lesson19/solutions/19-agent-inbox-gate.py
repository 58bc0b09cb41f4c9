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
