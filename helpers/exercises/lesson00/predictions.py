"""The predictions of lesson 00."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "00-fields-saved": Prediction(
        translatable("How many fields are saved when the graph stops to ask?"), 2
    ),
    "00-change-your-mind": Prediction(
        translatable("What does a rejection do to a thread that was approved and has finished?"),
        4,
        {
            0: translatable("The order becomes 0"),
            4: translatable("The order stays at 4"),
            "error": translatable("It raises an error"),
        },
    ),
    "00-unlisted-field": Prediction(
        translatable("What becomes of a field that the state does not list?"),
        "dropped",
        {
            "kept": translatable("It is kept"),
            "dropped": translatable("It is dropped"),
            "error": translatable("It raises an error"),
        },
    ),
}
