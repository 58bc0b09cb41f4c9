WRONG = {
    "11-small-refund-test": [
        ("payments == [small]", "len(payments) == 1", "pays 0 dollars for a small refund"),
        ("questions == 0", "questions <= 1", "asks about every refund"),
        ("payments == [small]", "payments == []", "fails on a correct agent"),
    ],
    "11-once-only-test": [
        ("payments == [large, other]", "len(payments) <= 2", "uses one key for all orders"),
        ("[large, large, other]", "[large, other]", "makes a new key each time"),
    ],
    "11-score-a-suite": [
        ('"dollars": 21', '"dollars": 50', "pays 21 dollars unasked"),
        ('["reject", "no"]', '["reject"]', "caught 7 of 8"),
    ],
}
