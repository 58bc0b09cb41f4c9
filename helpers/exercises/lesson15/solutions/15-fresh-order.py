class Order(TypedDict):
    item: str
    price: int
    asked: int
    result: str


def fresh_order(checkpointer, price_of, order):
    def quote(state):
        price = price_of(state["item"])
        if price is None:
            return {"result": "sold out"}
        return {"price": price, "asked": 0}

    def review(state):
        payload = {"item": state["item"], "price": state["price"]}
        if interrupt(payload, response_schema=Verdict).decision != "approve":
            return {"result": "rejected"}
        return {"asked": state["asked"] + 1}

    def buy(state):
        price = price_of(state["item"])
        if price is None:
            return {"result": "sold out"}
        if price <= state["price"]:
            order(state["item"], price)
            return {"result": "ordered"}
        if state["asked"] == 3:
            return {"result": "gave up"}
        return {"price": price}

    def to_review(state):
        return END if state.get("result") else "review"

    def to_buy(state):
        return END if state.get("result") else "buy"

    builder = StateGraph(Order)
    builder.add_node(quote)
    builder.add_node(review)
    builder.add_node(buy)
    builder.add_edge(START, "quote")
    builder.add_conditional_edges("quote", to_review, ["review", END])
    builder.add_conditional_edges("review", to_buy, ["buy", END])
    builder.add_conditional_edges("buy", to_review, ["review", END])
    return builder.compile(checkpointer=checkpointer)
