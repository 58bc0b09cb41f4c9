"""The predictions of lesson 18."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "18-link": Prediction(
        translatable("How many payments are made after Sora clicks the reject link?"), 1
    ),
    "18-hang-up": Prediction(
        translatable("Which refunds are paid after Sora hangs up?"),
        (0, 1),
        {
            (1, 1): translatable("Both"),
            (1, 0): translatable("Only the shortcut's"),
            (0, 1): translatable("Only the answer route's"),
            (0, 0): translatable("Neither"),
        },
    ),
    "18-restart": Prediction(
        translatable("How many times is the refund paid after the restart?"), 1
    ),
    "18-blocking": Prediction(
        translatable("Does the second call begin before the first has ended?"), False
    ),
}
