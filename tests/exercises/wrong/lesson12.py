WRONG = {
    "12-refund-agent": [
        ("<= 20", "< 20", "20 dollars asked"),
        ("['order']}", "['order']}-{state['dollars']}", "With another amount"),
        ("['order']}", "['order']}-{state['message']}", "With a revision"),
        ("<= 3", "< 3", "asked 3 times, expected 4"),
        ("interrupt(action_of(state)", "interrupt(dict(state)", "showed secrets[0]"),
        ('"feedback": answer.feedback', '"feedback": ""', "no new message"),
    ],
    "12-second-account": [
        ("f\"close-{state['account']}\"", "None", "had no key"),
        ("f\"close-{state['account']}\"", "new_thread()", "The key changed"),
    ],
}
