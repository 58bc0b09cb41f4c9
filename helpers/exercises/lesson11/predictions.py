"""The predictions of lesson 11."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "11-exit-code": Prediction(translatable("What is pytest's exit code?"), 0),
    "11-paid-once": Prediction(
        translatable("How many of the two customers are paid exactly once?"), 0
    ),
    "11-faults-caught": Prediction(
        translatable("How many of the five faults does the suite catch?"), 1
    ),
    "11-bugs-caught": Prediction(translatable("How many of the four bugs are caught?"), 3),
}
