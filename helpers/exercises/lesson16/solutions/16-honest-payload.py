def payload_for(arguments):
    payload = {}
    for name, text in arguments.items():
        if name != "summary":
            payload[name] = spelt_out(text)
    return payload
