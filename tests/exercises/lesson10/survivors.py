SAME_ANSWERS = "The one field is a Literal of texts, which takes the same answers either way."

SURVIVORS = {
    "10-gate-by-default": {
        "gates_for: drop {name}": "The specification does not give the error's words.",
    },
    "10-build-the-gate": {
        "Answer: drop strict=True": SAME_ANSWERS,
        "Answer: True -> False": SAME_ANSWERS,
    },
}
