_SEND = '        send_order(state["item"])\n'
_MARK = '        register[state["item"]] = "sent"\n'

WRONG = {
    "20-tidy-up": [
        ("state.tasks", "state.next", "with an empty .next"),
        ("not state.tasks", "state.values", "waits for the manager"),
        (
            "not state.tasks",
            "not state.interrupts and not any(task.error for task in state.tasks)",
            "so has no error",
        ),
        (
            "not state.tasks",
            'not state.tasks and state.values["decision"] == "approve"',
            "was rejected is finished",
        ),
        ("state = graph", "graph.invoke(None, job); state = graph", "must run no node"),
    ],
    "20-register": [
        ("answer = interrupt", "enter(state); answer = interrupt", "Before any answer"),
        (_SEND + _MARK, _MARK + _SEND, "With the answer {'decision': 'approve'}"),
        ('else "decline"', 'else "send"', "With the answer {'decision': 'reject'}"),
        (", response_schema=Verdict", "", "got past interrupt()"),
        (
            _SEND + _MARK,
            f"        try:\n    {_SEND}        finally:\n    {_MARK}",
            "When send_order raised",
        ),
    ],
}

OTHER_STYLES = {
    "20-tidy-up": [("not state.tasks", "len(state.tasks) == 0")],
    "20-register": [
        ('register[state["item"]] = "waiting"', 'register.update({state["item"]: "waiting"})'),
        ('register[state["item"]] = "waiting"', 'register.setdefault(state["item"], "waiting")'),
    ],
}
