class Claim(TypedDict):
    order: str
    price: int
    decision: str


def claim_graph(checkpointer, reserve, get_price, pay):
    def prepare(state):
        reserve(state["order"])
        return {"price": get_price(state["order"])}

    def gate(state):
        return {"decision": interrupt({"price": state["price"]})}

    def settle(state):
        if state["decision"] == "approve":
            pay(state["price"])

    builder = StateGraph(Claim)
    builder.add_sequence([prepare, gate, settle])
    builder.add_edge(START, "prepare")
    return builder.compile(checkpointer=checkpointer)
