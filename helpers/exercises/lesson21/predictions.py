"""The predictions of lesson 21."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "21-open-after-typing": Prediction("How many questions are open after the new message?", 0),
    "21-reload": Prediction("Can she still approve after a reload?", True),
    "21-stale-tab": Prediction(
        "What does the click in the stale tab pay?",
        ("4000 dollars",),
        {(): "0 dollars", ("40 dollars",): "40 dollars", ("4000 dollars",): "4000 dollars"},
    ),
    "21-mails": Prediction("How many mails does Mina get about one refund?", 1),
}
