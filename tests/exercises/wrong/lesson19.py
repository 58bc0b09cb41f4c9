_ASKS = 'client.threads.get_state(thread["thread_id"])["interrupts"]'

WRONG = {
    "19-find-every-question": [
        (', "error"]', "]", "was sent an invalid answer still has an open question"),
        ('"interrupted", ', "", "waiting for its first answer still has"),
        (_ASKS, "True", "failed in its payment was listed"),
        (", limit=100", "", "Of 100 threads with a question, you found 10"),
        ('"error"]', '"error", "error"]', "was listed 2 times"),
        ('append(thread["thread_id"])', "append(thread)", "a list of thread ids"),
        ('"error"', '"failed"', "and not 'failed'"),
    ],
    "19-agent-inbox-gate": [
        (", response_schema=OneAnswer", "", "got past interrupt()"),
        ("=OneAnswer", "=list[InboxAnswer]", "took the answer"),
        ('inbox_request("refund", args)', "args", "must be what inbox_request returns"),
        ('"refund"', '"pay"', "The request shows"),
        ('"approve" if answers', '"accept" if answers', "decision is 'accept'"),
        ("else END", 'else "payment"', "expected []"),
        ('add_edge(START, "review")', 'add_edge(START, "payment")', "before anyone had answered"),
    ],
}

OTHER_STYLES = {
    "19-find-every-question": [
        ("return found", "return set(found)"),
        (_ASKS, f'status == "interrupted" or {_ASKS}'),
        ("limit=100", "limit=1000"),
    ],
    "19-agent-inbox-gate": [
        ('answers[0].type == "accept"', 'answers[0].type != "ignore"'),
        ("add_node(payment)", 'add_node("payment", payment)'),
    ],
}
