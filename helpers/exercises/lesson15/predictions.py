"""The predictions of lesson 15."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "15-open-after-update": Prediction("How many questions are open after update_state?", 0),
    "15-withdrawn": Prediction("How many orders follow the withdrawal and the late approval?", 1),
    "15-releases": Prediction("How many of the four releases raise an error?", 1),
    "15-fork": Prediction("How many orders do a purchase and its fork make?", 2),
}
