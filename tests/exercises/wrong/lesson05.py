NOTE = 'writer({"done": done, "of": len(state["servers"])})'

WRONG = {
    "05-draft-tokens": [
        ('source["langgraph_node"] == "write"', "True", "from the node classify"),
        ('== "write"', '!= "classify"', "from the node write_remark"),
        ("text += piece.text", 'text += piece.text + " "', "but the draft is"),
        ("return text", 'return text if text.endswith("team") else ""', "had got as far as"),
    ],
    "05-run-once": [
        ("get_state(config).values", "get_state(config)", "expected its values"),
        ('[part["data"] for part in parts]', '(part["data"] for part in parts)', "called 0 times"),
        ("return notes, state", "return notes[:1], state", "but the job sent"),
        ("graph.get_state(config).values", "request", "expected {'facts': 'slow', 'draft'"),
        ("get_state(config).values", 'invoke(Command(resume="ok"), config)', "not waiting"),
    ],
    "05-streaming-node": [
        ("done = [], 0", "done = [], -1", "the notes were [{'done': 0"),
        (
            NOTE,
            'if done == len(state["servers"]):\n'
            '                [writer({"done": n + 1, "of": done}) for n in range(done)]',
            "The notes came late",
        ),
        ("if not is_up(server)", "if not is_up(server) and not is_up(server)", "It tested the"),
        ("if not is_up(server)", "if is_up(server)", "The gate showed"),
        ('"ask" if state["down"] else END', '"ask"', "Every server was up"),
        ('Literal["approve", "reject"]', 'Literal["approve", "revise", "reject"]', "'revise'"),
        ('extra="forbid", ', "", "only half of it"),
        ('state["decision"] == "approve"', 'state["decision"]', "After {'decision': 'reject'}"),
        ('post(state["down"])', 'post(state["servers"])', "the posts were [['seoul'"),
        ('post(state["down"])', 'post(probe(state)["down"])', "tested the servers again"),
    ],
}

OTHER_STYLES = {
    "05-draft-tokens": [("piece.text", "piece.content")],
    "05-run-once": [("return notes, state", "return [notes, dict(state)]")],
    "05-streaming-node": [
        (NOTE, 'get_stream_writer()(dict(of=len(state["servers"]), done=done))'),
        ('interrupt({"down"', 'interrupt({"question": "Post it?", "down"'),
    ],
}
