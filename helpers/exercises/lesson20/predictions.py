"""The predictions of lesson 20."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "20-after-kill": Prediction("How many of the three orders are still waiting?", 0),
    "20-late-approval": Prediction(
        "What does the late approval do?",
        "KeyError",
        {
            "sent": "It sends the order",
            "nothing": "Nothing, and there is no error",
            "KeyError": "Our own node raises KeyError",
            "ResponseError": "Redis reports that the key has expired",
        },
    ),
    "20-full-memory": Prediction(
        "What happens to the pages, and to the order?",
        ("stored", False),
        {
            ("refused", True): "A page is refused; the order waits",
            ("stored", True): "No page is refused; the order waits",
            ("refused", False): "A page is refused; the order is gone",
            ("stored", False): "No page is refused; the order is gone",
        },
    ),
    "20-race": Prediction("How many mails does the supplier get?", 2),
}
