WRONG = {
    "01-reviewer-payload": [
        ('mail["account"]["address"]', 'mail["account"]', "password"),
        ('mail["body"]', 'mail["body"][:200]', "the whole body"),
        ("path.name for", "path for", "not plain JSON"),
        ('in mail["attachments"]', 'in mail["attachments"][:2]', "the attachment 6월.pdf"),
        ('mail["account"]["address"]', '"billing@example.com"', "In the mail to ben@"),
    ],
    "01-add-a-gate": [
        ('state["decision"] == "approve"', 'state["decision"]', "After the answer 'reject'"),
        ('== "approve"', '!= "reject"', "After the answer 'no'"),
        ('delete_file(state["path"])', "pass", "deleted [], expected"),
        (
            "    return builder",
            '    builder.add_edge("delete", "ask")\n    return builder',
            "asked again",
        ),
        ('{"delete": state["path"]}', '"Delete the file?"', "does not show"),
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

OTHER_STYLES = {
    "01-reviewer-payload": [("path.name for", "str(path) for"), ('"account":', '"from":')],
    "01-add-a-gate": [
        ('{"delete": state["path"]}', '"Delete " + state["path"] + "?"'),
        (', ["delete", END])', ")"),
    ],
    "01-strict-approval": [('== "approve"', 'in ["approve"]')],
}
