WRONG = {
    "10-gate-by-default": [
        ("name not in safe", "True", "look_up_order waited"),
        ("name not in safe", 'name == "refund"', "close_account ran unasked"),
        ("name not in safe", 'name not in ["look_up_order", "count_stock"]', "count_stock ran"),
        ('raise ValueError(f"No such tool: {unknown}")', "pass", "raised no ValueError"),
    ],
    "10-answer-a-batch": [
        ('{"type": "reject"}', '{"type": "respond", "message": "no"}', "use reject"),
        ("<= 50", "< 50", "it paid [5], expected [5, 50]"),
        ('decisions.append({"type": "reject"})', "pass", "2 calls got 1 decision"),
        ('{"decisions": decisions}', "decisions", 'Return {"decisions"'),
    ],
}
