WRONG = {
    "04-answer-by-id": [
        ("interrupt_id not in open_ids", "not open_ids", "closed question it returned True"),
        ("not in open_ids", "not in open_ids[:1]", "two open questions"),
        ("question.id for", "question for", "did not answer it"),
        ("{interrupt_id: answer}", "answer", "multiple pending interrupts"),
    ],
    "04-button-keeps-its-id": [
        ("{question.id: answer}", "answer", "second stage too"),
        ("{question.id: answer}", '{question.id: "approve"}', "own button did not answer"),
    ],
}
