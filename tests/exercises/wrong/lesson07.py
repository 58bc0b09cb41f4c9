WRONG = {
    "07-monday-report": [
        ("if state.interrupts:", "if state.next:", "failed in send was called 'waiting'"),
        (' if state.values else "unknown"', "", "never started was called 'finished'"),
        ("state = graph", "graph.invoke(None, config); state = graph", "must only read"),
    ],
    "07-finish-after-restart": [
        (
            "state.next and not state.interrupts:\n        graph.invoke(None",
            'state.next:\n        graph.invoke(Command(resume="approve")',
            "waiting for the manager was sent 1 time, expected 0",
        ),
        ("state.next and", 'state.next == ("send",) and', "the next node is file_away"),
        ("invoke(None", "invoke(state.values", "was sent 0 times, expected 1"),
    ],
}
