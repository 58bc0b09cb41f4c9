"""The predictions of lesson 08."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "08-two-approvals": Prediction(
        translatable('How many payments does the bank get, and how often does the log say "paid"?'),
        (2, 1),
        {
            (1, 1): translatable("1 payment, logged once"),
            (1, 2): translatable("1 payment, logged twice"),
            (2, 1): translatable("2 payments, logged once"),
            (2, 2): translatable("2 payments, logged twice"),
        },
    ),
    "08-approve-against-reject": Prediction(
        translatable("What does the bank get, and which decision does the state keep?"),
        (1, "reject"),
        {
            (1, "approve"): translatable("1 payment, approve"),
            (1, "reject"): translatable("1 payment, reject"),
            (0, "approve"): translatable("no payment, approve"),
            (0, "reject"): translatable("no payment, reject"),
        },
    ),
    "08-claim-then-crash": Prediction(
        translatable("How many payments does the bank have after recovery?"), 0
    ),
    "08-retried-timeout": Prediction(
        translatable("How many payments follow from a TimeoutError?"), 1
    ),
}
