"""The predictions of lesson 07."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "07-monday-lookup": Prediction(
        translatable("What does Monday's look-up of the thread give?"),
        False,
        {
            True: translatable("The waiting order"),
            "error": translatable("An error"),
            False: translatable("An empty state"),
        },
    ),
    "07-mails-after-kill": Prediction(
        translatable("How many mails does the supplier have in the end?"), 2
    ),
    "07-mails-after-replay": Prediction(
        translatable("How many mails are there after both calls?"), 2
    ),
    "07-changed-answer": Prediction(
        translatable("What is the decision now, and how many mails are there?"),
        ("approve", 2),
        {
            ("reject", 1): translatable("reject, and 1 mail"),
            ("approve", 1): translatable("approve, and 1 mail"),
            ("reject", 2): translatable("reject, and 2 mails"),
            ("approve", 2): translatable("approve, and 2 mails"),
        },
    ),
}
