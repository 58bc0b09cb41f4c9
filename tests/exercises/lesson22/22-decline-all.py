# %% right
def decline_all(payload):
    responses = {}
    for request in payload["requests"]:
        responses[request["key"]] = {"action": "decline"}
    return {"responses": responses}


# %% right: in one line
def decline_all(payload):
    return {"responses": {one["key"]: {"action": "decline"} for one in payload["requests"]}}


# %% wrong: but the responses had ['colour']
def decline_all(payload):
    return {"responses": {payload["requests"][0]["key"]: {"action": "decline"}}}


# %% wrong: Return {"responses": ...}
def decline_all(payload):
    return {one["key"]: {"action": "decline"} for one in payload["requests"]}


# %% wrong: was {'action': 'reject'}, expected {'action': 'decline'}
def decline_all(payload):
    return {"responses": {one["key"]: {"action": "reject"} for one in payload["requests"]}}


# %% wrong: was {'action': 'cancel'}
def decline_all(payload):
    return {"responses": {one["key"]: {"action": "cancel"} for one in payload["requests"]}}
