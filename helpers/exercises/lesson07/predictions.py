"""The predictions of lesson 07."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "07-monday-lookup": Prediction(
        "What does Monday's look-up of the thread give?",
        False,
        {
            True: "The waiting order",
            "error": "An error",
            False: "An empty state",
        },
    ),
    "07-mails-after-kill": Prediction("How many mails does the supplier have in the end?", 2),
    "07-mails-after-replay": Prediction("How many mails are there after both calls?", 2),
    "07-changed-answer": Prediction(
        "What is the decision now, and how many mails are there?",
        ("approve", 2),
        {
            ("reject", 1): "reject, and 1 mail",
            ("approve", 1): "approve, and 1 mail",
            ("reject", 2): "reject, and 2 mails",
            ("approve", 2): "approve, and 2 mails",
        },
    ),
}
