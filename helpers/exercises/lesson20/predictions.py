"""The predictions of lesson 20."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "20-after-kill": Prediction(translatable("How many of the three orders are still waiting?"), 0),
    "20-late-approval": Prediction(
        translatable("What does the late approval do?"),
        "KeyError",
        {
            "sent": translatable("It sends the order"),
            "nothing": translatable("Nothing, and there is no error"),
            "KeyError": translatable("Our own node raises KeyError"),
            "ResponseError": translatable("Redis reports that the key has expired"),
        },
    ),
    "20-full-memory": Prediction(
        translatable("What happens to the pages, and to the order?"),
        ("stored", False),
        {
            ("refused", True): translatable("A page is refused; the order waits"),
            ("stored", True): translatable("No page is refused; the order waits"),
            ("refused", False): translatable("A page is refused; the order is gone"),
            ("stored", False): translatable("No page is refused; the order is gone"),
        },
    ),
    "20-race": Prediction(translatable("How many mails does the supplier get?"), 2),
}
