class PromptPayroll(TypedDict):
    payments: list
    results: Annotated[list, operator.add]
    total: int


def prompt_payroll(checkpointer, transfer):
    def one_each(state):
        return [Send("settle", payment) for payment in state["payments"]]

    def outcome(payment):
        if payment["dollars"] > 100:
            answer = interrupt(payment, response_schema=Verdict)
            if answer.decision != "approve":
                return "rejected"
        try:
            transfer(payment, key=payment["number"])
        except PermissionError:
            return "failed"
        return "paid"

    def settle(payment):
        return {"results": [{"number": payment["number"], "result": outcome(payment)}]}

    def add_up(state):
        total = 0
        for payment, row in zip(state["payments"], state["results"]):
            if row["result"] == "paid":
                total += payment["dollars"]
        return {"total": total}

    builder = StateGraph(PromptPayroll)
    builder.add_node(settle)
    builder.add_node(add_up)
    builder.add_conditional_edges(START, one_each, ["settle"])
    builder.add_edge("settle", "add_up")
    return builder.compile(checkpointer=checkpointer)
