"""The predictions of lesson 09."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "09-tokens-accepted": Prediction("How many of the five tokens are accepted?", 1),
    "09-token-saved": Prediction("Can a reader of the checkpoints find the token?", True),
    "09-still-waiting": Prediction("Is the question still open in LangGraph after 25 hours?", True),
    "09-plain-invoke": Prediction(
        "What comes of a plain invoke?",
        (1, 0),
        {
            (0, 0): "No mail, and no line in the trail",
            (0, 2): "No mail, and two refusals in the trail",
            (1, 2): "A mail, and two lines in the trail",
            (1, 0): "A mail, and no line in the trail",
        },
    ),
}
