"""The predictions of lesson 06."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "06-danger-list": Prediction("How many questions does the list of dangers give?", 2),
    "06-unchecked-edits": Prediction("How many of three bad edits are paid, unchecked?", 2),
    "06-full-path": Prediction(
        "Can a full path, joined to the workspace, read a file outside it?", True
    ),
    "06-files-deleted": Prediction("One file was shown. How many does the approval delete?", 2),
}
