ONLY_A_LITERAL = "The only field is a Literal of strings, which converts nothing in either mode."

SURVIVORS = {
    "05-streaming-node": {
        "Outage: drop decision: str": "Only the edge after the gate reads it, from its result.",
        "Verdict: drop strict=True": ONLY_A_LITERAL,
        "Verdict: True -> False": ONLY_A_LITERAL,
    },
}
