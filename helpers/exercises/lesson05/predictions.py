"""The predictions of lesson 05."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

_NOTES = (
    translatable("asking the model"),
    translatable("waiting for a reviewer"),
    translatable("posting to the status page"),
)

PREDICTIONS = {
    "05-tokens": Prediction(
        translatable("What arrives in the messages mode, when the node calls model.invoke?"),
        "pieces",
        {
            "nothing": translatable("Nothing"),
            "whole": translatable("The whole reply at once"),
            "pieces": translatable("Many small pieces"),
        },
    ),
    "05-four-streams": Prediction(
        translatable("How many model calls do four streams on one thread make?"), 4
    ),
    "05-first-note": Prediction(
        translatable("What is the first note after an approval?"),
        _NOTES[1],
        {note: note for note in _NOTES},
    ),
    "05-leave-early": Prediction(
        translatable("How far does a job get when its stream is closed after the first note?"),
        "draft",
        {
            "nothing": translatable("It stops before the draft"),
            "draft": translatable("It saves a draft, and asks nothing"),
            "question": translatable("It goes on to the question"),
        },
    ),
}
