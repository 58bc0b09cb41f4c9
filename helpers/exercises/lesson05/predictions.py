"""The predictions of lesson 05."""

from helpers.checking.definitions import Prediction

_NOTES = (
    "asking the model",
    "waiting for a reviewer",
    "posting to the status page",
)

PREDICTIONS = {
    "05-tokens": Prediction(
        "What arrives in the messages mode, when the node calls model.invoke?",
        "pieces",
        {
            "nothing": "Nothing",
            "whole": "The whole reply at once",
            "pieces": "Many small pieces",
        },
    ),
    "05-four-streams": Prediction("How many model calls do four streams on one thread make?", 4),
    "05-first-note": Prediction(
        "What is the first note after an approval?",
        _NOTES[1],
        {note: note for note in _NOTES},
    ),
    "05-leave-early": Prediction(
        "How far does a job get when its stream is closed after the first note?",
        "draft",
        {
            "nothing": "It stops before the draft",
            "draft": "It writes a draft, and asks nothing",
            "question": "It goes on to the question",
        },
    ),
}
