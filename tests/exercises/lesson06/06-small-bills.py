# %% right
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
        return False
    return True


# %% right
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] in range(21):
        return False
    return True


# %% wrong: 20) waited
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] < 20:
        return False
    return True


# %% wrong: pay('team@example.com', 5) ran unasked
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["amount"] <= 20:
        return False
    return True


# %% wrong: restart_server()
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
        return False
    return name in ["pay", "send_email", "delete_file"]


# %% wrong: read_and_erase
def must_ask(action):
    name, args = action["name"], action["args"]
    if name.startswith("read"):
        return False
    if name == "pay" and args["to"] == "hosting@example.com" and args["amount"] <= 20:
        return False
    return True


# %% wrong: pay('stranger@example.com', 5)
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"] != "team@example.com" and args["amount"] <= 20:
        return False
    return True


# %% wrong: example.org
def must_ask(action):
    name, args = action["name"], action["args"]
    if name == "read_file":
        return False
    if name == "pay" and args["to"].startswith("hosting") and args["amount"] <= 20:
        return False
    return True
