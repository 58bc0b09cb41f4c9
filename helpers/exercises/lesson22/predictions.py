"""The predictions of lesson 22."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "22-stock": Prediction(
        "What happens when the agent that trusts hints checks the stock?",
        "bought",
        {
            "paused": "The run pauses",
            "refused": "FastMCP refuses the call",
            "bought": "Teapots are bought",
        },
    ),
    "22-version": Prediction(
        "Which version of refund runs after the update?",
        "new",
        {"old": "Version 1", "new": "Version 2", "neither": "Neither version"},
    ),
    "22-compared": Prediction("With refuse_changed after the gate, does version 2 run?", False),
    "22-clerk": Prediction(
        "What happens when a subagent with no interrupt_on calls refund?",
        "asked",
        {"asked": "The reviewer is asked", "paid unasked": "The refund is paid unasked"},
    ),
    "22-counts": Prediction("How many times does the server count the drafts?", 3),
    "22-shipping": Prediction("With add_shipping before the gate, how much is refunded?", 45),
}
