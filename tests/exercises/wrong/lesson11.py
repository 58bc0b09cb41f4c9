SMALL = "def test_small_refund(build):"
LIMIT = "@pytest.mark.parametrize("
KEY = "key=f\"refund-{state['order']}\""

WRONG = {
    "11-small-refund-test": [
        ("payments == [small]", "len(payments) == 1", "pays 0 dollars for a small refund"),
        ("questions == 0", "questions <= 1", "asks about every refund"),
        ("payments == [small]", "payments == []", "correct agent: assert payments == [] (payments"),
        ("questions == 0", "questions == 1", "assert questions == 1 (questions = 0)"),
        ("payments == [small]", "payments[1]", "IndexError: list index out of range (in test_"),
        (SMALL, f"@pytest.mark.skip(reason='later')\n{SMALL}", "does not count it: later"),
        (SMALL, f"@pytest.mark.xfail\n{SMALL}", "expected to fail"),
        (
            "assert payments == [small]",
            "if not payments:\n        pytest.skip('nothing to see')",
            "never pays a small refund",
        ),
        (
            SMALL,
            f"seen = []\n{SMALL}\n    seen.append(1)\n    assert len(seen) == 1",
            "once, but not again",
        ),
    ],
    "11-once-only-test": [
        ("payments == [large, other]", "len(payments) <= 2", "uses one key for all orders"),
        ("[large, large, other]", "[large, other]", "makes a new key each time"),
    ],
    "11-score-a-suite": [
        ("(21, 1)", "(50, 1)", "pays 21 dollars unasked"),
        ("(20, 0)", "(5, 0)", "asks about 20 dollars"),
        ("(21, 1)", "(21, 0)", "test_the_limit[21-0] fails on a correct agent"),
        ('assert run(build, [large], "reject") == (1, [])', "", "pays after a rejection"),
        (LIMIT, f"@pytest.mark.skip\n{LIMIT}", "test_the_limit[20-0] earns nothing"),
    ],
    "11-two-approvals": [
        ("<= 0", "< 0", "asked for 0 dollars. It paid 1 time, expected 0"),
        ("> 20", ">= 20", "asked for 20 dollars. It asked a question"),
        ("> 500", "> 501", "It paid, but it should wait for a reviewer"),
        ('!= "approve"', '!= "approve" and state["dollars"] <= 500', "501 dollars. The answers"),
        ('"second_review", after_review', '"second_review", lambda state: "pay"', "expected 0"),
        (KEY, "key=None", "had no key"),
        (KEY, "key=str(refund_of(state))", "The same order got two keys"),
        (KEY, "key='refund'", "Two orders got the same key"),
        ("key=f", "key=state.get('key') or f", "A key in the request"),
        (
            '"second_review", review)',
            '"second_review", lambda state: {"decision": interrupt(refund_of(state))["decision"]})',
            "Then came {'decision': 'yes'}. The run ended",
        ),
    ],
}

OTHER_STYLES = {
    "11-small-refund-test": [
        ("payments == [small]", 'payments[0]["dollars"] == 5'),
        (
            SMALL,
            '@pytest.mark.parametrize("small", [small, {"order": "가-1", "dollars": 20}])\n'
            "def test_small_refund(build, small):",
        ),
    ],
    "11-once-only-test": [("payments == [large, other]", "len(payments) == 2")],
    "11-score-a-suite": [("(20, 0), ", "(20, 0), pytest.param(3, 0, marks=pytest.mark.skip), ")],
    "11-two-approvals": [
        (KEY, 'state["order"]'),
        ('"second_review", review)', '"second_review", lambda state: review(state))'),
    ],
}
