"""The predictions of lesson 19."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "19-two-at-once": Prediction(
        translatable("How many payments do Ana's and Ben's approvals make?"), 1
    ),
    "19-double-click": Prediction(
        translatable("How many payments does the manager's double click make?"), 1
    ),
    "19-stale-id": Prediction(
        translatable("What is the status of the run with a stale id?"),
        "success",
        {
            "error": translatable("error"),
            "interrupted": translatable("interrupted"),
            "success": translatable("success"),
        },
    ),
    "19-still-listed": Prediction(translatable("Does the search still find the refund?"), False),
}
