ONLY_TEXTS = "Both fields are texts, and Pydantic makes a text of no other JSON value either way."

SURVIVORS = {
    "12-shop-refunds": {
        "Answer: drop strict=True": ONLY_TEXTS,
        "Answer: True -> False": ONLY_TEXTS,
        "review: always answer.decision == 'revise'": (
            "Approve and reject end the loop, so nothing reads the count after them."
        ),
    },
}
