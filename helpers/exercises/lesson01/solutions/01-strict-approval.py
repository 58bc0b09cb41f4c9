def choose_next(state):
    if state["decision"] == "approve":
        return "send"
    return END
