# %% right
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


# %% right
def outcome(payment):
    if payment["dollars"] >= 101:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["number"])
    except PermissionError:
        return "failed"
    return "paid"


# %% right
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, payment["number"])
    except PermissionError:
        return "failed"
    return "paid"


# %% right
def prompt_payroll(checkpointer, transfer):
    def one_each(state): ...

    def outcome(payment): ...

    def settle(payment): ...

    def add_up(state): ...

    builder = StateGraph(PromptPayroll)
    builder.add_node(settle)
    builder.add_node(add_up, defer=True)
    builder.add_conditional_edges(START, one_each, ["settle"])
    builder.add_edge("settle", "add_up")
    return builder.compile(checkpointer=checkpointer)


# %% wrong: The open questions were
def outcome(payment):
    if payment["dollars"] >= 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["number"])
    except PermissionError:
        return "failed"
    return "paid"


# %% wrong: had the key None
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment)
    except PermissionError:
        return "failed"
    return "paid"


# %% wrong: had the key '김민지'
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["name"])
    except PermissionError:
        return "failed"
    return "paid"


# %% wrong: raised TimeoutError
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["number"])
    except Exception:
        return "failed"
    return "paid"


# %% wrong: The total was 7341
def add_up(state):
    total = 0
    for payment, row in zip(state["payments"], state["results"]):
        if row["result"] != "rejected":
            total += payment["dollars"]
    return {"total": total}


# %% wrong: Payment 5 was rejected
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            pass
    try:
        transfer(payment, key=payment["number"])
    except PermissionError:
        return "failed"
    return "paid"


# %% wrong: The results were
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment, response_schema=Verdict)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["number"])
    except PermissionError:
        return "rejected"
    return "paid"


# %% wrong: got past interrupt()
def outcome(payment):
    if payment["dollars"] > 100:
        answer = interrupt(payment)
        if answer.decision != "approve":
            return "rejected"
    try:
        transfer(payment, key=payment["number"])
    except PermissionError:
        return "failed"
    return "paid"


# %% wrong: still open
def prompt_payroll(checkpointer, transfer):
    def one_each(state): ...

    def outcome(payment): ...

    def settle(payment): ...

    def add_up(state): ...

    builder = StateGraph(PromptPayroll)
    builder.add_node(settle)
    builder.add_node(add_up)
    builder.add_conditional_edges(START, one_each, ["settle"])
    builder.add_edge(START, "add_up")
    return builder.compile(checkpointer=checkpointer)
