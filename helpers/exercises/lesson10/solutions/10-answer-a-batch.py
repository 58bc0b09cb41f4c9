def answer_batch(request):
    decisions = []
    for call in request["action_requests"]:
        if call["args"]["amount"] <= 50:
            decisions.append({"type": "approve"})
        else:
            decisions.append({"type": "reject"})
    return {"decisions": decisions}
