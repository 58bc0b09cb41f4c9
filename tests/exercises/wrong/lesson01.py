WRONG = {
    "01-reviewer-payload": [
        ('mail["account"]["address"]', 'mail["account"]', "password"),
        ('mail["body"]', 'mail["body"][:200]', "the whole body"),
        ("path.name for", "path for", "not plain JSON"),
    ],
    "01-add-a-gate": [
        ('state["decision"] == "approve"', 'state["decision"]', "Given `reject`"),
        ('{"delete": state["path"]}', '"Delete the file?"', "no approved payload showed"),
        ('(START, "ask")', '(START, "ask").add_edge(START, "delete")', "before approval"),
    ],
    "01-strict-approval": [
        ('== "approve"', 'not in ("reject", "no")', "'Reject' sent the mail"),
        ('state["decision"] == "approve"', '"approve" in state["decision"]', "'do not approve'"),
        ('== "approve"', 'in ("approve", "yes")', "'yes' sent the mail"),
        ('"decision"]', '"decision"].strip().lower()', "' APPROVE' sent the mail"),
        ("return END", 'return "END"', "expected END"),
    ],
}
