_ESCAPED = "A key with escaped Hangul is as stable and as distinct."
_NO_CRASH = "The specification is about a race. Every durability has saved when invoke returns."

SURVIVORS = {
    "08-payment-key": {
        "payment_key: drop ensure_ascii=False": _ESCAPED,
        "payment_key: False -> True": _ESCAPED,
    },
    "08-check-under-lock": {
        "answer_once: drop durability='sync'": _NO_CRASH,
        "answer_once: 'sync' -> 'syncX'": _NO_CRASH,
    },
}
