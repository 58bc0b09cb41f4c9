FINANCE_EDGE = 'builder.add_conditional_edges("finance", after_finance, ["payment", END])'
ASKS_AND_PAYS = """def both(state):
        decided = finance(state)
        if after_finance(decided) == "payment":
            payment(state)
        return decided

    builder.add_node("finance", both)
    builder.add_edge(START, "manager")
    builder.add_conditional_edges("manager", after_manager, ["finance", "payment", END])
    builder.add_node(payment)
    return builder.compile(checkpointer=checkpointer)"""

WRONG = {
    "04-answer-by-id": [
        ("interrupt_id not in open_ids", "not open_ids", "closed question it returned True"),
        ("not in open_ids", "not in open_ids[:1]", "two open questions"),
        ("question.id for", "question for", "did not answer it"),
        ("{interrupt_id: answer}", "answer", "multiple pending interrupts"),
        ("return False", "return graph.invoke(None, config) is False", "still ran the graph"),
        ("{interrupt_id: answer}", "dict.fromkeys(open_ids, answer)", "two open questions"),
        ("not in open_ids", 'not in "".join(open_ids)', "an empty id"),
    ],
    "04-button-keeps-its-id": [
        ("{question.id: answer}", "answer", "second stage too"),
        ("{question.id: answer}", '{question.id: "approve"}', "The click was 'reject'"),
        ("return on_click", 'return on_click("approve")', "must return the function"),
    ],
    "04-second-stage": [
        ("> 500", ">= 500", "approved 500 dollars. The graph then still asked"),
        ("> 500", "> 501", "501 dollars were paid before the finance stage"),
        (FINANCE_EDGE, 'builder.add_edge("finance", "payment")', "finance stage rejected 1400"),
        ('ask("finance", state)', 'ask("manager", state)', "'stage': 'finance'"),
        (", response_schema=Verdict).decision", ')["decision"]', "took the answer"),
        (
            '{"finance_decision": ask("finance", state)}',
            'dict.fromkeys(["finance_decision", "manager_decision"], ask("finance", state))',
            "manager_decision was 'reject'",
        ),
        ("builder.add_node(finance)", ASKS_AND_PAYS, "a node of its own"),
    ],
}

OTHER_STYLES = {
    "04-answer-by-id": [
        (
            "graph.invoke(Command(resume={interrupt_id: answer}), config)",
            "list(graph.stream(Command(resume={interrupt_id: answer}), config))",
        ),
    ],
    "04-button-keeps-its-id": [
        ("return on_click", "return lambda answer: on_click(answer)"),
    ],
    "04-second-stage": [
        ('{"stage": stage,', '{"question": "Pay this?", "stage": stage,'),
        (
            '"finance" if state["dollars"] > 500 else "payment"',
            '"payment" if state["dollars"] <= 500 else "finance"',
        ),
    ],
}
