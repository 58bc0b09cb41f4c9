"""The predictions of lesson 01."""

from helpers.checking.definitions import Prediction
from helpers.language import translatable

PREDICTIONS = {
    "01-nobody-answers": Prediction(
        translatable("What does the graph do when it is told to go on with no answer?"),
        "asks",
        {
            "sends": translatable("It sends the mail"),
            "ends": translatable("It ends, with no mail"),
            "asks": translatable("It asks again"),
            "raises": translatable("It raises an error"),
        },
    ),
    "01-wrong-thread": Prediction(
        translatable("What does LangGraph do with an answer for a thread that never ran?"),
        "starts",
        {
            "sends": translatable("It sends the waiting mail"),
            "refuses": translatable("It says: no such thread"),
            "starts": translatable("It starts from the top"),
            "ignores": translatable("It does nothing"),
        },
    ),
    "01-if-interrupt": Prediction(translatable("How many mails go out after the rejection?"), 1),
    "01-no-checkpointer": Prediction(
        translatable("With no checkpointer, which step is the first to fail?"),
        "approve",
        {
            "compile": translatable("Compiling"),
            "start": translatable("Starting"),
            "approve": translatable("Approving"),
            "none": translatable("No step"),
        },
    ),
}
