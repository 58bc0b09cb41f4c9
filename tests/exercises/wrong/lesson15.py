UPDATE = 'new_graph.update_state(job, {"department": department}, as_node="quote")'
COUNTED = 'return {"asked": state["asked"] + 1}'
READ_IN_THE_GATE = 'return {"asked": state["asked"] + 1, "price": price_of(state["item"])}'

WRONG = {
    "15-migrate": [
        ("old_graph.get_state", "new_graph.get_state", "left it there"),
        ("if saved.interrupts:", "if saved.values:", "had ended, but your code changed it"),
        ("new_graph.invoke(None, job)", "pass", "has asked no question"),
        ('{"department": department}', '{"department": "general"}', "'연구소'"),
        ('as_node="quote"', 'as_node="manager"', "is not the new gate"),
        (UPDATE, 'new_graph.invoke({"department": department}, job)', "'price': 1250"),
        ("return moved", "return len(jobs)", "returned 5"),
    ],
    "15-fresh-order": [
        (COUNTED, READ_IN_THE_GATE, "before she had approved that price"),
        ("price <= state", "price == state", "[900, 899]. Her last answer was approve. The graph"),
        ('order(state["item"], price)', 'order(state["item"], state["price"])', "The orders were"),
        ("if price is None:", "if not price:", "[900, 0]"),
        ("== 3", "== 2", "without question 3"),
        ("== 3", "== 4", "[900, 950, 990, 999]"),
        ('return {"price": price}', "return {}", "'price': 901"),
        (", response_schema=Verdict).decision", ')["decision"]', "took the answer"),
        ('"result": "gave up"', '"result": "rejected"', "The result was 'rejected'"),
    ],
}

OTHER_STYLES = {
    "15-migrate": [
        ("if saved.interrupts:", 'if saved.next == ("review",):'),
        ('{"department": department}', '{"department": "general", **saved.values}'),
    ],
    "15-fresh-order": [
        ("== 3", ">= 3"),
        ('payload = {"item"', 'payload = {"question": "Buy it?", "item"'),
    ],
}
