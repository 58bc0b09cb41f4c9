"""The predictions of lesson 11."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "11-exit-code": Prediction("What is pytest's exit code?", 0),
    "11-paid-once": Prediction("How many of the two customers are paid exactly once?", 0),
    "11-faults-caught": Prediction("How many of the five faults does the suite catch?", 1),
    "11-bugs-caught": Prediction("How many of the four bugs are caught?", 3),
}
