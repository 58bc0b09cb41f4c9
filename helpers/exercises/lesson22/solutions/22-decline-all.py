def decline_all(payload):
    responses = {}
    for request in payload["requests"]:
        responses[request["key"]] = {"action": "decline"}
    return {"responses": responses}
