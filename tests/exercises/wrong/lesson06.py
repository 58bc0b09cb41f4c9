WRONG = {
    "06-small-bills": [
        ("<= 20", "< 20", "20) waited"),
        (' and args["to"] == "hosting@example.com"', "", "pay('team@example.com', 5) ran unasked"),
        ("return True", 'return name in ["pay", "send_email", "delete_file"]', "restart_server()"),
        ('name == "read_file"', 'name.startswith("read")', "read_and_erase"),
        ('== "hosting@example.com"', '!= "team@example.com"', "pay('stranger@example.com', 5)"),
        ('== "hosting@example.com"', '.startswith("hosting")', "example.org"),
    ],
    "06-stay-in-the-folder": [
        ("not target.is_relative_to(folder)", '".." in path', "A full path"),
        ("(folder / path).resolve()", "folder / path", "'../salaries.txt' was let through"),
        ("not target.is_relative_to(folder)", "target.parent != folder", "inside the folder"),
    ],
    "06-three-tiers": [
        ('"edited": "sort"', '"edited": "payment"', "edited to 90. It was paid before"),
        ("<= 20", "< 20", "The bill was 20 to hosting@example.com. It needs no question."),
        ('not 1 <= state["amount"] <= 1000', 'state["amount"] > 1000', "The bill was 0 to"),
        ('state["to"] != "hosting@example.com" or ', "", "to team@example.com. It must be refused"),
        (', "amount": answer.amount}', "}", "expected a dictionary with"),
        ('extra="forbid", ', "", "'to': 'stranger@example.com'}. Its response_schema"),
        (", strict=True", "", "took the answer {'decision': 'edit', 'amount': True}"),
        ('"approved_by": "rule"', '"approved_by": "reviewer"', "was 'reviewer', expected 'rule'"),
        (
            '{"status": "rejected"}',
            '{"status": "approved"}',
            "The answer was {'decision': 'reject'}",
        ),
        ("le=1000", "le=120", "refused the valid answer"),
    ],
}

OTHER_STYLES = {
    "06-small-bills": [("<= 20", "in range(21)")],
    "06-stay-in-the-folder": [
        ("not target.is_relative_to(folder)", "folder not in target.parents")
    ],
    "06-three-tiers": [
        ("amount: int = Field(ge=1, le=1000)", "amount: int"),
        ('payload = {"to": state["to"], "amount": state["amount"]}', "payload = dict(state)"),
    ],
}
