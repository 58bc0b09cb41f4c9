def draft_text(parts):
    text = ""
    for part in parts:
        if part["type"] == "messages":
            piece, source = part["data"]
            if source["langgraph_node"] == "write":
                text += piece.text
    return text
