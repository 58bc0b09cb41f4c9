"""The predictions of lesson 14."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "14-tool-starts": Prediction("How many times does the tool start, for three answers?", 4),
    "14-busan-nights": Prediction("How many nights does the plan have for Busan?", 5),
    "14-desks-started": Prediction("How many desks start when she approves the hotel?", 2),
    "14-rooms-booked": Prediction("How many rooms are booked, one call at a time?", 3),
}
