PARTS = '[request["supplier"], request["invoice"]]'

WRONG = {
    "08-payment-key": [
        (PARTS, f"hash(tuple({PARTS}))", "differs in each process"),
        (PARTS, "request", "again on Tuesday, got a new key"),
        (PARTS, 'request["invoice"]', "Another supplier's invoice 2041 got the same key"),
        (PARTS, 'request["supplier"] + request["invoice"]', "Keep the parts apart"),
        ('request["invoice"]', 'request["invoice"], request["dollars"]', "another amount"),
    ],
    "08-check-under-lock": [
        ("        graph.invoke", "    graph.invoke", "resumed without the lock"),
        ("question_id not in open_ids", "not question_id", "a rival approved the payment"),
        ("        graph.invoke", "    with lock:\n        graph.invoke", "the lock again"),
        ("with lock:", "if lock.acquire():", "never released"),
        ("not in open_ids", "in open_ids", "no rival was told 'too late'"),
    ],
}
