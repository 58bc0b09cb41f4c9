"""The predictions of lesson 17."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "17-edits-left": Prediction(
        translatable("How many drafts does she edit when every sentence is kept?"), 5
    ),
    "17-replay-small": Prediction(
        translatable("How many of the 9 small refunds did she approve unchanged?"), 2
    ),
    "17-always-then-reject": Prediction(
        translatable("How many refunds are paid after always and reject?"), 2
    ),
    "17-search": Prediction(translatable("How many of 25 rules does search return?"), 10),
}
