WRONG = {
    "03-strict-schema": [
        ('extra="forbid", ', "", "does not list must be refused"),
        (", strict=True", "", "not be converted"),
        ("ge=5, le=240", "gt=5, lt=240", "which is valid"),
        (", le=240", "", "'minutes': 241}"),
        ("not self.reason.strip()", "not self.reason", "is not blank"),
        ('!= "edit" and', '== "approve" and', "go with edit only"),
        ('!= "reject" and', '== "approve" and', "goes with reject only"),
        ("return self", "pass", "return self"),
    ],
    "03-cap-is-not-approval": [
        ('== "approve"', 'not in ("reject", "revise")', "'aprove' led to 'publish'"),
        ("< 3", "<= 3", "After 3 revisions, 'revise' led to 'revise', expected END"),
        ('== "approve"', '== "approve" and state["revisions"] < 3', "expected 'publish'"),
        ('== "revise"', '!= "reject"', "'aprove' led to 'revise'"),
    ],
    "03-revision-loop": [
        ('("revise", "review")', '("revise", "print")', "raised KeyError"),
        ('("revise", "review")', '("revise", END)', "did not ask again"),
        ('("revise", "review")', '("revise", "write")', "had run 3 times, expected 2"),
        ('("revise", "review")', '("revise", "revise")', "round in a circle"),
        ("< 2", "< 3", "had run 4 times, expected 3"),
        ("< 2", "< 1", "had run 2 times, expected 3"),
        ("answer.edited_text", 'state["slogan"]', "After the answers ['edit'], the graph printed"),
        ('state["feedback"])', '"")', "expected ('green tea', 'shorter')"),
        ('interrupt(state["slogan"]', 'interrupt("Print it?"', "does not show the slogan"),
        (
            "    return builder",
            '    builder.add_edge("print", "review")\n    return builder',
            "asked again",
        ),
        (
            'interrupt(state["slogan"], response_schema=Review)',
            'Review(**interrupt(state["slogan"]))',
            "a good one was refused too",
        ),
        (
            'interrupt(state["slogan"], response_schema=Review)',
            'Review.model_construct(**interrupt(state["slogan"]))',
            "The gate accepted {'decision': 'aprove'}",
        ),
        ("(checkpointer=checkpointer)", "(checkpointer=InMemorySaver())", "that your function is"),
        (".compile(checkpointer=checkpointer)", "", "must end with"),
    ],
}

OTHER_STYLES = {
    "03-strict-schema": [
        ("int = Field(0,", "int | None = Field(None,"),
        ('reason: str = ""', 'reason: str = Field("", max_length=500)'),
    ],
    "03-cap-is-not-approval": [("< 3", "<= 2")],
    "03-revision-loop": [
        ('interrupt(state["slogan"]', 'interrupt({"slogan": state["slogan"], "ask": "Print it?"}'),
        (
            'state["product"], state["feedback"]',
            'feedback=state["feedback"], product=state["product"]',
        ),
        (
            '{"decision": answer.decision, "feedback": answer.feedback}',
            'answer.model_dump(include={"decision", "feedback"})',
        ),
        ('print_poster(state["final"])', 'print_poster(slogan=state["final"])'),
    ],
}
