"""The predictions of lesson 02."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "02-mails-sent": Prediction("How many mails does the manager get for one job?", 2),
    "02-marks-made": Prediction("How many entries do the three marks make in all?", 4),
    "02-asks-again": Prediction("Does the graph pause again when the payload has changed?", False),
    "02-loop-in-a-node": Prediction("How many mails go out for four customers?", 10),
}
