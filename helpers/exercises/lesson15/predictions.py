"""The predictions of lesson 15."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "15-open-after-update": Prediction(
        translatable("How many questions are open after update_state?"), 0
    ),
    "15-withdrawn": Prediction(
        translatable("How many orders follow the withdrawal and the late approval?"), 1
    ),
    "15-releases": Prediction(translatable("How many of the four releases raise an error?"), 1),
    "15-fork": Prediction(translatable("How many orders do a purchase and its fork make?"), 2),
}
