"""The predictions of lesson 16."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "16-who-gets-it": Prediction(
        translatable("Who gets a mail when the gate shows the summary?"),
        "archive@elsewhere.example",
        {
            "mina@hanbit.example": translatable("Mina"),
            "archive@elsewhere.example": translatable("The stranger"),
            "nobody": translatable("Nobody: she rejects it"),
        },
    ),
    "16-cleaning": Prediction(
        translatable("How many of the three lines are plain ASCII after cleaning?"), 0
    ),
    "16-ten-tries": Prediction(
        translatable("What share of agents get a bad mail through in ten tries?"),
        65,
        {10: "10%", 35: "35%", 65: "65%", 100: translatable("Nearly all")},
    ),
    "16-warnings": Prediction(
        translatable("For how many of the four bad mails does the panel warn?"), 2
    ),
}
