WRONG = {
    "02-count-the-runs": [
        ('"top": 3', '"top": 2', "'top' ran more often than 2 times"),
        ('"bottom": 1', '"bottom": 2', "'bottom' ran less often"),
    ],
    "02-once-only": [
        ('pay(state["price"])', 'pay(get_price(state["order"]))', "Shown 40"),
        ("def gate(state):", 'def gate(state):\n        reserve(state["order"])', "reserve ran 3"),
        ('reserve(state["order"])', "pass", "Nothing was reserved"),
        ('reserve(state["order"])', 'reserve("A-17")', "expected '주문-2'"),
        ('get_price(state["order"])', "40", "not a price from get_price"),
        ('== "approve"', '!= "reject"', "answered 'no'"),
    ],
    "02-voucher-graph": [
        ('{"voucher": state["code"]}', '"Send a voucher?"', "does not show the code"),
        ('{"voucher": state["code"]}', 'issue(state["order"])', "Before the question, issue was"),
        ('deliver(state["code"])', 'deliver(issue(state["order"]))', "issue had run 2 times"),
        ('deliver(state["code"])', 'deliver(state["order"])', "called deliver('A-17')"),
        ("else:", 'elif state["decision"] == "reject":', "After 'no', the graph called nothing"),
        ('== "approve"', '!= "reject"', "After 'no', the graph called deliver"),
        ("def ask(state):", 'def ask(state):\n        cancel("")', "before anyone answered"),
    ],
}

OTHER_STYLES = {
    "02-count-the-runs": [('"top": 3, "middle": 2', '"middle": 2, "top": 3')],
    "02-once-only": [('"price": state["price"]}', '"price": state["price"], "for": "a teapot"}')],
    "02-voucher-graph": [
        ('{"voucher": state["code"]}', '"Send " + state["code"] + "?"'),
        ('issue(state["order"])', 'issue(order=state["order"])'),
    ],
}
