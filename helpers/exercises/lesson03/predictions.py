"""The predictions of lesson 03."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "03-second-try": Prediction(
        translatable("How many notices are published after the corrected answer?"), 0
    ),
    "03-misspelt-field": Prediction(
        translatable("What do the customers get when edited_text is misspelt?"),
        "the draft",
        {
            "nothing": translatable("Nothing"),
            "her text": translatable("Her corrected text"),
            "the draft": translatable("The model's draft"),
        },
    ),
    "03-true-for-a-number": Prediction(
        translatable("What does the schema make of True as an amount?"),
        "1 USD",
        {
            "refused": translatable("It refuses it"),
            "1 USD": translatable("1 dollar"),
            "True USD": translatable("It keeps True"),
        },
    ),
    "03-reused-thread": Prediction(
        translatable("What is in final while the thread's second notice waits?"),
        "the old notice",
        {
            "nothing": translatable("Nothing"),
            "the old notice": translatable("The old notice"),
            "the new draft": translatable("The new draft"),
        },
    ),
}
