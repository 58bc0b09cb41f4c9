WRONG = {
    "07-monday-report": [
        ("if state.interrupts:", "if state.tasks:", "failed in send was called 'waiting'"),
        (' if state.values else "unknown"', "", "never started was called 'finished'"),
        ("state = graph", "graph.invoke(None, config); state = graph", "must only read"),
        ("if state.tasks:", "if any(task.error for task in state.tasks):", "so has no error"),
    ],
    "07-finish-after-restart": [
        (
            "state.tasks and not state.interrupts:\n        graph.invoke(None",
            'state.next:\n        graph.invoke(Command(resume="approve")',
            "waiting for the manager was sent 1 time, expected 0",
        ),
        ("state.tasks and", 'state.next == ("send",) and', "the next node is file_away"),
        ("invoke(None", "invoke(state.values", "was sent 0 times, expected 1"),
        ("state.tasks and", "any(task.error for task in state.tasks) and", "was killed before"),
    ],
    "07-build-recovery": [
        ("state.tasks and", "state.next and", "an empty .next"),
        ("state.tasks and", "any(task.error for task in state.tasks) and", "after a kill"),
        (" and not state.interrupts", "", "was waiting for a person"),
        (', durability="sync"', "", "mail began before reserve was saved"),
        ("continue", "break", "The second must still finish"),
        ("except ConnectionError", "except KeyError", "stopped the whole service"),
        ("in threads:", "in threads[:1]:", "Two of six threads"),
        ('else "decline"', 'else "reserve"', "answered 'reject', with no crash"),
        ('add_edge("reserve", "mail")', 'add_edge(START, "mail")', "nobody has answered yet"),
        ('"mail", mail', '"mail", lambda state: reserve(state) or mail(state)', "reserve, reserve"),
        ("checkpointer=checkpointer", "checkpointer=InMemorySaver()", "that you were given"),
        ("return graph", "return builder", "must return a compiled graph"),
        ("in threads:", "in threads * 60:", "endless loop"),
    ],
}

OTHER_STYLES = {
    "07-monday-report": [("if state.tasks:", "if state.next:")],
    "07-finish-after-restart": [("state.tasks and not state.interrupts", "state.next")],
    "07-build-recovery": [
        ("except ConnectionError", "except Exception"),
        ('add_node("mail", mail)', "add_node(mail)"),
        (
            'graph.invoke(None, config, durability="sync")',
            'list(graph.stream(None, config, durability="sync"))',
        ),
    ],
}
