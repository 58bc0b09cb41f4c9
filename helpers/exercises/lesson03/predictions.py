"""The predictions of lesson 03."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "03-second-try": Prediction("How many notices are published after the corrected answer?", 0),
    "03-misspelt-field": Prediction(
        "What do the customers get when edited_text is misspelt?",
        "the draft",
        {
            "nothing": "Nothing",
            "her text": "Her corrected text",
            "the draft": "The model's draft",
        },
    ),
    "03-true-for-a-number": Prediction(
        "What does the schema make of True as an amount?",
        "1 USD",
        {
            "refused": "It refuses it",
            "1 USD": "1 dollar",
            "True USD": "It keeps True",
        },
    ),
    "03-reused-thread": Prediction(
        "What is in final while the thread's second notice waits?",
        "the old notice",
        {
            "nothing": "Nothing",
            "the old notice": "The old notice",
            "the new draft": "The new draft",
        },
    ),
}
