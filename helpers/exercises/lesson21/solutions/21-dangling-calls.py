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
