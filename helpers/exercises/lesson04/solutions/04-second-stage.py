class Expense(TypedDict):
    item: str
    dollars: int
    manager_decision: str
    finance_decision: str


def expense_graph(checkpointer, pay):
    def ask(stage, state):
        payload = {"stage": stage, "item": state["item"], "dollars": state["dollars"]}
        return interrupt(payload, response_schema=Verdict).decision

    def manager(state):
        return {"manager_decision": ask("manager", state)}

    def after_manager(state):
        if state["manager_decision"] != "approve":
            return END
        return "finance" if state["dollars"] > 500 else "payment"

    def finance(state):
        return {"finance_decision": ask("finance", state)}

    def after_finance(state):
        return "payment" if state["finance_decision"] == "approve" else END

    def payment(state):
        pay(state["item"], state["dollars"])

    builder = StateGraph(Expense)
    builder.add_node(manager)
    builder.add_node(finance)
    builder.add_node(payment)
    builder.add_edge(START, "manager")
    builder.add_conditional_edges("manager", after_manager, ["finance", "payment", END])
    builder.add_conditional_edges("finance", after_finance, ["payment", END])
    return builder.compile(checkpointer=checkpointer)
