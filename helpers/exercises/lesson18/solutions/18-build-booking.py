class Booking(TypedDict):
    trip: str
    dollars: int
    stage: str


def build_booking(checkpointer, quote, book):
    async def get_price(state):
        return {"dollars": await quote(state["trip"]), "stage": "waiting"}

    async def ask(state):
        shown = {"trip": state["trip"], "dollars": state["dollars"]}
        answer = interrupt(shown, response_schema=Answer)
        return {"stage": "approved" if answer.decision == "approve" else "rejected"}

    async def buy(state):
        await book(state["trip"], state["dollars"])
        return {"stage": "booked"}

    builder = StateGraph(Booking)
    for node in [get_price, ask, buy]:
        builder.add_node(node)
    builder.add_edge(START, "get_price")
    builder.add_edge("get_price", "ask")
    routes = {"approved": "buy", "rejected": END}
    builder.add_conditional_edges("ask", lambda state: state["stage"], routes)
    return builder.compile(checkpointer=checkpointer)
