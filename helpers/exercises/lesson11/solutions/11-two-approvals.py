def my_agent(checkpointer, effect):
    def pay(state):
        effect(refund_of(state), key=f"refund-{state['order']}")

    def by_amount(state):
        if state["dollars"] <= 0:
            return END
        return "review" if state["dollars"] > 20 else "pay"

    def after_first(state):
        if state["decision"] != "approve":
            return END
        return "second_review" if state["dollars"] > 500 else "pay"

    builder = StateGraph(Refund)
    builder.add_node("review", review)
    builder.add_node("second_review", review)
    builder.add_node("pay", pay)
    builder.add_conditional_edges(START, by_amount, ["review", "pay", END])
    builder.add_conditional_edges("review", after_first, ["second_review", "pay", END])
    builder.add_conditional_edges("second_review", after_review, ["pay", END])
    return builder.compile(checkpointer=checkpointer)
