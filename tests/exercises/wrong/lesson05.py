WRONG = {
    "05-draft-tokens": [
        (' if source["langgraph_node"] == "write"', "", "private notes"),
        ('"".join', '" ".join', "but the draft is"),
    ],
    "05-run-once": [
        ("get_state(config).values", "get_state(config)", "expected its values"),
        ('[part["data"] for part in parts]', '(part["data"] for part in parts)', "called 0 times"),
    ],
}
