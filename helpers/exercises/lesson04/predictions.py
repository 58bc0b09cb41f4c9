"""The predictions of lesson 04."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "04-double-click": Prediction("How many postings are published by the editor's two clicks?", 1),
    "04-same-id": Prediction("Does a question keep its interrupt id after a revision?", False),
    "04-closed-id": Prediction("Does an answer to a closed question raise an error?", False),
    "04-one-node": Prediction("How many questions are open after two clicks with one id?", 0),
}
