"""The predictions of lesson 00."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "00-fields-saved": Prediction("How many fields are saved when the graph stops to ask?", 2),
    "00-change-your-mind": Prediction(
        "What does a rejection do to a thread that was approved and has finished?",
        4,
        {
            0: "The order becomes 0",
            4: "The order stays at 4",
            "error": "It raises an error",
        },
    ),
    "00-unlisted-field": Prediction(
        "What becomes of a field that the state does not list?",
        "dropped",
        {
            "kept": "It is kept",
            "dropped": "It is dropped",
            "error": "It raises an error",
        },
    ),
}
