"""The predictions of lesson 10."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "10-speaks-again": Prediction(
        translatable("After how many of the four decisions does the model speak?"), 4
    ),
    "10-ran-at-the-pause": Prediction(
        translatable("How many of the three tools have run at the pause?"), 0
    ),
    "10-bad-edits": Prediction(translatable("How many of the four edits make a tool run?"), 4),
    "10-wrong-letter": Prediction(
        translatable("What happens when the gate names no real tool?"),
        "paid",
        {
            "error": translatable("An error is raised"),
            "paid": translatable("The refund is paid"),
            "paused": translatable("The run pauses"),
        },
    ),
    "10-asked-again": Prediction(translatable("How many refunds are paid?"), 2),
}
