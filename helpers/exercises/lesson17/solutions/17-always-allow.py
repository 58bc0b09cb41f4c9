class Ride(TypedDict):
    team: str
    dollars: int
    decision: str


def taxi_graph(checkpointer, memory, today, book):
    def at_start(state):
        item = memory.get(("rules",), state["team"])
        if item is None or today() > item.value["last day"]:
            return "gate"
        return "book" if state["dollars"] <= item.value["up to"] else "gate"

    def gate(state):
        payload = {"team": state["team"], "dollars": state["dollars"]}
        answer = interrupt(payload, response_schema=Permission)
        return {"decision": answer.decision}

    def after_gate(state):
        return {"approve": "book", "always": "grant"}.get(state["decision"], END)

    def grant(state):
        rule = {"up to": state["dollars"], "last day": today() + 2}
        memory.put(("rules",), state["team"], rule)

    def book_it(state):
        book(state["team"], state["dollars"])

    builder = StateGraph(Ride)
    builder.add_node("gate", gate)
    builder.add_node("grant", grant)
    builder.add_node("book", book_it)
    builder.add_conditional_edges(START, at_start, ["gate", "book"])
    builder.add_conditional_edges("gate", after_gate, ["book", "grant", END])
    builder.add_edge("grant", "book")
    return builder.compile(checkpointer=checkpointer, store=memory)
