"""The predictions of lesson 04."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "04-double-click": Prediction(
        translatable("How many postings are published by the editor's two clicks?"), 1
    ),
    "04-same-id": Prediction(
        translatable("Does a question keep its interrupt id after a revision?"), False
    ),
    "04-closed-id": Prediction(
        translatable("Does an answer to a closed question raise an error?"), False
    ),
    "04-one-node": Prediction(
        translatable("How many questions are open after two clicks with one id?"), 0
    ),
}
