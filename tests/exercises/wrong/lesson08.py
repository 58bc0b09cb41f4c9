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
        ("question_id not in open_ids", "not open_ids", "now waits on another question"),
        ("question_id: answer", 'question_id: "approve"', "the answer 'reject' never reached"),
    ],
    "08-build-ledger": [
        (
            'state["invoice"] not in ledger',
            'ledger.get(state["invoice"]) != "done"',
            "paid 2 times",
        ),
        ('state["invoice"] not in ledger', "True", "approved on a second thread"),
        ('state["invoice"] not in ledger', "not ledger", "raised KeyError"),
        ('] = "started"', '] = "done"', 'that the ledger calls "done"'),
        ('ledger[state["invoice"]] = "started"', "pass", "the ledger said None"),
        (', response_schema=Literal["arrived", "missing"]', "", "answered 'maybe'"),
        ('{"did the bank get": state["invoice"]}', '"Did it arrive?"', "does not name the invoice"),
        ('elif ledger.get(state["invoice"]) == "started"', "else", "Two threads asked"),
        ('add_edge("settle", "pay")', 'add_edge("settle", END)', "answered 'missing'"),
        ('else "settle"', "else END", "must now ask a person"),
        ('"review", after_review', '"review", lambda state: "pay"', "An invoice was rejected"),
        # The saved answer is used again when the node starts again.
        ('del ledger[state["invoice"]]', 'del ledger[state["invoice"]]; pay(state)', "killed too"),
    ],
}

OTHER_STYLES = {
    "08-payment-key": [(f"json.dumps({PARTS}, ensure_ascii=False)", f"repr({PARTS})")],
    "08-check-under-lock": [("{question_id: answer}", "answer")],
    "08-build-ledger": [
        ('del ledger[state["invoice"]]', 'ledger.pop(state["invoice"])'),
        ('{"did the bank get": state["invoice"]}', '"Ask about " + state["invoice"]'),
        (
            "            bank(state)\n",
            "            try:\n                bank(state)\n"
            "            except ConnectionError:\n                return\n",
        ),
    ],
}
