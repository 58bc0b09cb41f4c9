ASKING = "interrupt(payload, response_schema=Permission)"
GATE = "def gate(state):"
BOOKING = "def book_it(state):"

WRONG = {
    "17-honest-replay": [
        ("<=", "<", "'dollars': 50}"),
        ('in ("reject", "edit")', '== "reject"', "'edit'}, the replay gave []"),
        ('in ("reject", "edit")', '!= "approve"', "'always'}"),
        ('!= "answer"', '== "expired"', "the kind 'vote'"),
        ('line.kind != "answer"', "False", "the kind 'expired'"),
        ('shown["reason"] == rule["reason"] and ', "", "'reason': 'other'"),
        ("continue", "break", "For a whole trail"),
        ("return orders", "return sorted(orders)", "gave ['A1', 'A7'"),
    ],
    "17-always-allow": [
        ("today() + 2", "today() + 3", "On day 18, sales wanted 20 dollars. No rule covers"),
        ("today() + 2", "today() + 1", "On day 17, sales wanted 30 dollars. A rule covers"),
        ('"up to": state["dollars"]', '"up to": 100', "46 dollars. No rule covers"),
        ("<=", "<", "On day 10, sales wanted 30 dollars. A rule covers"),
        ('("rules",), state["team"]', '("rules",), "all"', "design wanted 12 dollars. No rule"),
        ('("rules",)', '("allowed",)', "The Store has no item"),
        ('"approve": "book"', '"approve": "grant"', "approve. On day 10, sales wanted 30"),
        ('("grant", "book")', '("grant", END)', "was always. The graph then booked []"),
        (BOOKING, f"{BOOKING}\n        grant(state) if not state.get('decision') else 0", "45"),
        (
            GATE,
            f'{GATE}\n        if at_start(state) == "book":\n'
            '            return {"decision": "approve"}',
            "was reject. The graph then booked [('sales', 20)]",
        ),
        ("interrupt(payload", 'interrupt(state["team"]', "does not show both"),
        (ASKING, "Permission(**interrupt(payload))", "a good one was refused too"),
        (ASKING, "Permission.model_construct(**interrupt(payload))", "The gate accepted"),
    ],
}

OTHER_STYLES = {
    "17-honest-replay": [('in ("reject", "edit")', 'not in ("approve", "always")')],
    "17-always-allow": [
        (
            "def grant(state):",
            "def grant(state, runtime):\n        memory = runtime.store",
        ),
        ("interrupt(payload", "interrupt(f\"{state['dollars']} USD for {state['team']}?\""),
    ],
}
