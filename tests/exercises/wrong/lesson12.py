KEY = "key=f\"refund-{state['order']}\""
ACCOUNT_KEY = "f\"close-{state['account']}\""
RISK = 'return "review" if state["dollars"] > 20 else "pay"'

WRONG = {
    "12-shop-refunds": [
        ("> 20", ">= 20", "20 dollars. It asked a question, but it should pay now"),
        ("> 20", "> 21", "21 dollars. It paid, but it should wait"),
        (RISK, f'if state["dollars"] == 20:\n        return []\n    {RISK}', "It paid 0 times"),
        (KEY, f'{KEY} if state["dollars"] > 20 else None', "5 dollars. The payment had no key"),
        ("['order']}", "['order']}-{state['dollars']}", "The same order got two keys"),
        ("['order']}", "['order']}-{state['customer']}", "The same order got two keys"),
        ("['order']}", "['order']}-{state.get('revisions', 0)}", "Mention ticket"),
        ("['order']}", "['customer']}", "Two orders got the same key"),
        ("effect(action_of(state)", "effect(dict(state)", "payment held the bank's key"),
        ("effect(action_of(state)", "effect(action_of(state) | {'fee': 1}", "also had ['fee']"),
        ("interrupt(action_of(state)", "interrupt(dict(state)", "saw the bank's key"),
        ("interrupt(action_of(state)", 'interrupt(state["message"]', 'see the state\'s "order"'),
        ("<= 3", "< 3", "The run ended, but it should wait"),
        ("<= 3", "<= 4", "ticket 73.'}]. It asked a question"),
        ('state["decision"] == "revise"', 'state["decision"] != "approve"', "'reject'}]. It asked"),
        ('state["decision"] == "approve"', 'state["decision"] != "reject"', "expected 0"),
        ('"feedback": answer.feedback', '"feedback": ""', "no new message"),
        (": answer.feedback", ': state.get("feedback") or answer.feedback', "ignores the last"),
        ('extra="forbid", ', "", "'dollars': 5}. It paid"),
        ("self.feedback.strip()", "self.feedback", "' \\n'}. It asked another question"),
        ('raise ValueError("feedback goes with revise only")', "pass", "pay less.'}. It paid"),
        ("> 0", ">= 0", "asked for 0 dollars. It paid"),
        ('state["order"].strip()', 'state["order"]', "Order ' \\t' asked"),
    ],
    "12-second-account": [
        (ACCOUNT_KEY, "None", "had no key"),
        (ACCOUNT_KEY, "new_thread()", "The key changed"),
        (ACCOUNT_KEY, 'state["account"][:5]', "same key"),
        (", response_schema=StrictBool", "", "the effect ran 1 time"),
    ],
}

OTHER_STYLES = {
    "12-shop-refunds": [
        ("key=f", "f"),
        (
            "interrupt(action_of(state)",
            'interrupt({"ask": "환불할까요?", "refund": action_of(state)}',
        ),
    ],
    "12-second-account": [(ACCOUNT_KEY, 'state["account"]')],
}
