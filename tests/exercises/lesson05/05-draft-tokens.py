# %% right
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] == "write":
                text += piece.text
    return text


# %% right
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] == "write":
                text += piece.content
    return text


# %% wrong: from the node classify
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if True:
                text += piece.text
    return text


# %% wrong: from the node write_remark
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] != "classify":
                text += piece.text
    return text


# %% wrong: but the draft is
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] == "write":
                text += piece.text + " "
    return text


# %% wrong: had got as far as
def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] == "write":
                text += piece.text
    return text if text.endswith("team") else ""
