"""The predictions of lesson 19."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "19-two-at-once": Prediction("How many payments do Ana's and Ben's approvals make?", 1),
    "19-double-click": Prediction("How many payments does the manager's double click make?", 1),
    "19-stale-id": Prediction(
        "What is the status of the run with a stale id?",
        "success",
        {
            "error": "error",
            "interrupted": "interrupted",
            "success": "success",
        },
    ),
    "19-still-listed": Prediction("Does the search still find the refund?", False),
}
