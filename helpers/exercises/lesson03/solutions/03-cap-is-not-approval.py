def next_step(state):
    if state["decision"] == "approve":
        return "publish"
    if state["decision"] == "revise" and state["revisions"] < 3:
        return "revise"
    return END
