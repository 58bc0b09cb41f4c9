"""The predictions of lesson 12."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "12-revise-pays": Prediction("How many payments follow the request for a revision?", 1),
    "12-four-more": Prediction("How many of those four checks does the hasty agent pass?", 1),
    "12-assert-report": Prediction("Does `assert report` pass with checks left undone?", True),
    "12-wrong-limit": Prediction("How many checks fail with the wrong limit?", 0),
}
