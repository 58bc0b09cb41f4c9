GATE = '{"allowed_decisions": ["approve", "reject"]}'
STRICT = 'model_config = ConfigDict(extra="forbid", strict=True)'

WRONG = {
    "10-gate-by-default": [
        ("name not in safe", "True", "look_up_order waited"),
        ("name not in safe", 'name == "refund"', "close_account ran unasked"),
        ("name not in safe", 'name not in ["look_up_order", "count_stock"]', "count_stock ran"),
        ("name not in safe", "safe and name not in safe", "With safe=[], look_up_order ran"),
        ('raise ValueError(f"No such tool: {name}")', "pass", "raised no ValueError"),
        ("for name in safe:", "for name in safe[-1:]:", "safe=['lookup_order', 'refund'] raised"),
        ('["approve", "reject"]', '["approve"]', "Allow approve and reject"),
    ],
    "10-answer-a-batch": [
        ('{"type": "reject"}', '{"type": "respond", "message": "no"}', "use reject"),
        ("<= 50", "< 50", "it paid [5], expected [5, 50]"),
        ('decisions.append({"type": "reject"})', "pass", "[20, 900] got 1 decision"),
        ('{"decisions": decisions}', "decisions", 'Return {"decisions"'),
    ],
    "10-build-the-gate": [
        ("for call in calls:", "for call in calls[:1]:", "'close_account'] in turn 1. The agent"),
        ('call["name"] not in safe', 'call["name"] == "refund"', "The agent did not ask"),
        ('call["name"] not in safe', "True", "though each call is safe"),
        ('{"calls": calls}', '{"calls": calls[:1]}', "Put each call under"),
        ('else "refuse"', 'else "tools"', "After reject, refund ran"),
        ('add_edge("refuse", "think")', 'add_edge("refuse", END)', "After reject for ['refund']"),
        ('add_edge("tools", "think")', 'add_edge("tools", END)', "After approve for ['refund']"),
        ('"refuse", refuse', '"refuse", lambda state: None', "got 0 results for refund"),
        (STRICT, "", "'amount': 5} was not refused"),
        ('Literal["approve", "reject"]', "str", "{'decision': 'yes'} was not refused"),
        (
            ", response_schema=Answer)",
            ")\n        answer = Answer.model_validate(answer)",
            "jammed the thread",
        ),
        (
            "        for call in calls:",
            '        if state.get("decision") == "approve" and calls:\n'
            '            return "tools"\n'
            "        for call in calls:",
            "in turn 2. The agent did not ask",
        ),
        ('"tools" if calls else END', '"tools"', "never ended"),
    ],
}

OTHER_STYLES = {
    "10-gate-by-default": [(GATE, "True")],
    "10-answer-a-batch": [('{"type": "reject"}', '{"type": "reject", "message": "너무 큽니다"}')],
    "10-build-the-gate": [
        (
            '{"calls": calls}',
            '{"ask": "Run?", "calls": [{"name": c["name"], "args": c["args"]} for c in calls]}',
        ),
        (
            'return {"decision": answer.decision}',
            'return Command(update={"decision": answer.decision})',
        ),
    ],
}
