# %% right
def dangling_calls(messages):
    answered = []
    for message in messages:
        if message.type == "tool":
            answered.append(message.tool_call_id)

    dangling = []
    for message in messages:
        if message.type == "ai":
            for call in message.tool_calls:
                if call["id"] not in answered:
                    dangling.append(call["id"])
    return dangling


# %% right: in one loop
def dangling_calls(messages):
    waiting = []
    for message in messages:
        if message.type == "tool":
            waiting.remove(message.tool_call_id)
        waiting += [call["id"] for call in getattr(message, "tool_calls", [])]
    return waiting


# %% wrong: Call 'a' has its result. It returned ['a']
def dangling_calls(messages):
    return [call["id"] for m in messages if m.type == "ai" for call in m.tool_calls]


# %% wrong: while call 'a' waited. It returned []
def dangling_calls(messages):
    return [call["id"] for call in getattr(messages[-1], "tool_calls", [])]


# %% wrong: Only 'b' has a result. It returned ['a', 'c']
def dangling_calls(messages):
    calls = {call["id"] for m in messages if m.type == "ai" for call in m.tool_calls}
    return sorted(calls - {m.tool_call_id for m in messages if m.type == "tool"})


# %% wrong: Only 'c' has a result. It returned []
def dangling_calls(messages):
    answered = [m.tool_call_id for m in messages if m.type == "tool"]
    last = [m for m in messages if m.type == "ai"][-1]
    return [call["id"] for call in last.tool_calls if call["id"] not in answered]
