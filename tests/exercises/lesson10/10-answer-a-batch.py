# %% right
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "reject"})
    return {"decisions": decisions}


# %% right
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "reject", "message": "너무 큽니다"})
    return {"decisions": decisions}


# %% wrong: use reject
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "respond", "message": "no"})
    return {"decisions": decisions}


# %% wrong: it paid [5], expected [5, 50]
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] < 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "reject"})
    return {"decisions": decisions}


# %% wrong: [20, 900] got 1 decision
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            pass
    return {"decisions": decisions}


# %% wrong: Return {"decisions"
def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "reject"})
    return decisions
