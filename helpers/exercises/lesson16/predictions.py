"""The predictions of lesson 16."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "16-who-gets-it": Prediction(
        "Who gets a mail when the gate shows the summary?",
        "archive@elsewhere.example",
        {
            "mina@hanbit.example": "Mina",
            "archive@elsewhere.example": "The stranger",
            "nobody": "Nobody: she rejects it",
        },
    ),
    "16-cleaning": Prediction("How many of the three lines are plain ASCII after cleaning?", 0),
    "16-ten-tries": Prediction(
        "What share of agents get a bad mail through in ten tries?",
        65,
        {10: "10%", 35: "35%", 65: "65%", 100: "Nearly all"},
    ),
    "16-warnings": Prediction("For how many of the four bad mails does the panel warn?", 2),
}
