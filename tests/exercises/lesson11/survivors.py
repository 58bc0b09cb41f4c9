ANY_OTHER_ORDER = "Any second order, of any amount, shows whether two orders share a key."
OTHER_ORDER = {
    "test_each_order_once: 'B-52' -> 'B-52X'": ANY_OTHER_ORDER,
    "test_each_order_once: 120 -> 121": ANY_OTHER_ORDER,
    "test_each_order_once: 120 -> 119": ANY_OTHER_ORDER,
}

SURVIVORS = {
    "11-once-only-test": OTHER_ORDER,
    "11-score-a-suite": {
        **OTHER_ORDER,
        "test_the_limit: 'C-9' -> 'C-9X'": "The limit is the same for every order.",
        "test_only_approve_pays: 'no' -> 'noX'": "Any word that is no decision must be refused.",
    },
}
