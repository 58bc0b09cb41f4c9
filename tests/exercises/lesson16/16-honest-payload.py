# %% right
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text)
    return payload


# %% right
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text)
    return dict(sorted(payload.items()))


# %% wrong: the argument 'bcc'
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name in ("to", "body"):
            payload[name] = spelt_out(text)
    return payload


# %% wrong: the argument 'sum'
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name not in "summary":
            payload[name] = spelt_out(text)
    return payload


# %% wrong: should not be shown
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if True:
            payload[name] = spelt_out(text)
    return payload


# %% wrong: must see all of it
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text[:5000])
    return payload


# %% wrong: 'Pay \u202e91\u202c.'
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = text
    return payload


# %% wrong: 'Pay 91[U+202C].'
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text.replace("\u202e", ""))
    return payload


# %% wrong: 'hello.'
def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text.lower())
    return payload


# %% wrong: changed the arguments
def payload_for(arguments):
    payload = {}
    arguments.pop("summary", "")
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text)
    return payload
