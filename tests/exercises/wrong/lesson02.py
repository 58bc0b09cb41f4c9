WRONG = {
    "02-count-the-runs": [
        ('"top": 3', '"top": 2', "'top' ran more often than 2 times"),
        ('"bottom": 1', '"bottom": 2', "'bottom' ran less often"),
    ],
    "02-once-only": [
        ('pay(state["price"])', 'pay(get_price(state["order"]))', "Shown 40"),
        ("def gate(state):", 'def gate(state):\n        reserve(state["order"])', "reserve ran 3"),
        ('reserve(state["order"])', "pass", "Nothing was reserved"),
    ],
}
