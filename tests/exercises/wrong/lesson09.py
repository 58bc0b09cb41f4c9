WRONG = {
    "09-may-answer": [
        ("reviewer.subject == author", "False", "The author, who is an editor, was let through"),
        ("in earlier:", "in earlier[-1:]:", "first of two editors"),
        (" and earlier_gate != gate", "", "back at his own gate was refused"),
        ("roles.get(gate) not in", "gate in roles and roles[gate] not in", "gate that has no role"),
        ("in earlier:", "in earlier[:1]:", "second of two editors"),
        ("== author", '== "minji"', "author='sora'"),
        ("== author", "in author", "author='dana-kim'"),
    ],
    "09-trust-the-token": [
        ('audience="press"', 'options={"verify_aud": False}', "for another audience"),
        ('issuer="company-login",', "", "names another issuer"),
        ('audience="press"', 'audience="press", leeway=3600', "five minutes ago"),
        ('contents["sub"]', '"sora"', "expected 'junho'"),
    ],
    "09-build-expiry": [
        (">=", ">", "came after 30 seconds"),
        ("+ 30", "+ 24", '"deadline" must be 5030.0'),
        ('"timer": "review"', '"timer": "set_deadline"', "'timer' came after 29.999 seconds"),
        ('"timer": "review"', '"timer": "publish"', "'timer' came after 0 seconds"),
        ('"timer": "review", ', "", "must be waiting on 1 question"),
        ("if clock()", 'if decision == "timer" and clock()', "'approve' came after 9000 seconds"),
        ("if clock()", 'if decision != "reject" and clock()', "'reject' came after 9000 seconds"),
        (", response_schema=answers", "", "'yes' must be refused"),
        ('"reject", "timer"]', '"reject", "timer", "expired"]', "'expired' must be refused"),
        (
            '"publish", publish',
            '"publish", lambda state: publish(state) if clock() < state["deadline"] else None',
            "a crash delayed its run",
        ),
    ],
}

OTHER_STYLES = {
    "09-may-answer": [("roles.get(gate) not in", "gate not in roles or roles[gate] not in")],
    "09-trust-the-token": [('audience="press"', 'audience=["press"], leeway=5')],
    "09-build-expiry": [
        ('clock() >= state["deadline"]', 'not clock() < state["deadline"]'),
        ('{"text": state["text"], "deadline": state["deadline"]}', "dict(state)"),
    ],
}
