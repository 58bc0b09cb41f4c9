WRONG = {
    "03-window-schema": [
        ("ge=5, le=240", "gt=5, lt=240", "which is valid"),
        ("Field(120, ", "Field(", "leaves out minutes"),
        ('"reject"]', '"reject"] = "approve"', "accepted {'minutes': 60}"),
    ],
    "03-cap-is-not-approval": [
        ('== "approve"', 'not in ("reject", "revise")', "'aprove' led to 'publish'"),
        ("< 3", "<= 3", "After 3 revisions, 'revise' led to 'revise', expected END"),
        ('== "approve"', '== "approve" and state["revisions"] < 3', "expected 'publish'"),
    ],
}
