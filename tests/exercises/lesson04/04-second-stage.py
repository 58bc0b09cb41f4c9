# %% right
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


# %% right
def ask(stage, state):
    payload = {
        "question": "Pay this?",
        "stage": stage,
        "item": state["item"],
        "dollars": state["dollars"],
    }
    return interrupt(payload, response_schema=Verdict).decision


# %% right
def after_manager(state):
    if state["manager_decision"] != "approve":
        return END
    return "payment" if state["dollars"] <= 500 else "finance"


# %% wrong: approved 500 dollars. The graph then still asked
def after_manager(state):
    if state["manager_decision"] != "approve":
        return END
    return "finance" if state["dollars"] >= 500 else "payment"


# %% wrong: 501 dollars were paid before the finance stage
def after_manager(state):
    if state["manager_decision"] != "approve":
        return END
    return "finance" if state["dollars"] > 501 else "payment"


# %% wrong: finance stage rejected 1400
def expense_graph(checkpointer, pay):
    def ask(stage, state): ...

    def manager(state): ...

    def after_manager(state): ...

    def finance(state): ...

    def after_finance(state): ...

    def payment(state): ...

    builder = StateGraph(Expense)
    builder.add_node(manager)
    builder.add_node(finance)
    builder.add_node(payment)
    builder.add_edge(START, "manager")
    builder.add_conditional_edges("manager", after_manager, ["finance", "payment", END])
    builder.add_edge("finance", "payment")
    return builder.compile(checkpointer=checkpointer)


# %% wrong: 'stage': 'finance'
def finance(state):
    return {"finance_decision": ask("manager", state)}


# %% wrong: took the answer
def ask(stage, state):
    payload = {"stage": stage, "item": state["item"], "dollars": state["dollars"]}
    return interrupt(payload)["decision"]


# %% wrong: manager_decision was 'reject'
def finance(state):
    return dict.fromkeys(["finance_decision", "manager_decision"], ask("finance", state))


# %% wrong: a node of its own
def expense_graph(checkpointer, pay):
    def ask(stage, state): ...

    def manager(state): ...

    def after_manager(state): ...

    def finance(state): ...

    def after_finance(state): ...

    def payment(state): ...

    builder = StateGraph(Expense)
    builder.add_node(manager)

    def both(state):
        decided = finance(state)
        if after_finance(decided) == "payment":
            payment(state)
        return decided

    builder.add_node("finance", both)
    builder.add_edge(START, "manager")
    builder.add_conditional_edges("manager", after_manager, ["finance", "payment", END])
    builder.add_node(payment)
    return builder.compile(checkpointer=checkpointer)
    builder.add_node(payment)
    builder.add_edge(START, "manager")
    builder.add_conditional_edges("manager", after_manager, ["finance", "payment", END])
    builder.add_conditional_edges("finance", after_finance, ["payment", END])
    return builder.compile(checkpointer=checkpointer)
