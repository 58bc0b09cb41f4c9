"""The predictions of lesson 13."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "13-paid-by-lunch": Prediction("How many transfers follow ten approvals out of forty?", 0),
    "13-one-by-one": Prediction("How many times does the gate start for ten single answers?", 55),
    "13-closed-account": Prediction("How many transfers follow a failure and a retry?", 46),
    "13-late-arrival": Prediction("How many transfers does the approval of the list make?", 41),
    "13-other-branch": Prediction("Does the approval of a sound payment raise an error?", True),
}
