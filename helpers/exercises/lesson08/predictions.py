"""The predictions of lesson 08."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "08-two-approvals": Prediction(
        'How many payments does the bank get, and how often does the log say "paid"?',
        (2, 1),
        {
            (1, 1): "1 payment, logged once",
            (1, 2): "1 payment, logged twice",
            (2, 1): "2 payments, logged once",
            (2, 2): "2 payments, logged twice",
        },
    ),
    "08-approve-against-reject": Prediction(
        "What does the bank get, and which decision does the state keep?",
        (1, "reject"),
        {
            (1, "approve"): "1 payment, approve",
            (1, "reject"): "1 payment, reject",
            (0, "approve"): "no payment, approve",
            (0, "reject"): "no payment, reject",
        },
    ),
    "08-claim-then-crash": Prediction("How many payments does the bank have after recovery?", 0),
    "08-retried-timeout": Prediction("How many payments follow from a TimeoutError?", 1),
}
