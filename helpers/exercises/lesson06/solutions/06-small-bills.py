def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
        return False
    return True
