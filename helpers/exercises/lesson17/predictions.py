"""The predictions of lesson 17."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "17-edits-left": Prediction("How many drafts does she edit when every sentence is kept?", 5),
    "17-replay-small": Prediction("How many of the 9 small refunds did she approve unchanged?", 2),
    "17-always-then-reject": Prediction("How many refunds are paid after always and reject?", 2),
    "17-search": Prediction("How many of 25 rules does search return?", 10),
}
