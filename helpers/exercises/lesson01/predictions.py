"""The predictions of lesson 01."""

from helpers.checking.definitions import Prediction

PREDICTIONS = {
    "01-nobody-answers": Prediction(
        "What does the graph do when it is told to go on with no answer?",
        "asks",
        {
            "sends": "It sends the mail",
            "ends": "It ends, with no mail",
            "asks": "It asks again",
            "raises": "It raises an error",
        },
    ),
    "01-wrong-thread": Prediction(
        "What does LangGraph do with an answer for a thread that never ran?",
        "starts",
        {
            "sends": "It sends the waiting mail",
            "refuses": "It says: no such thread",
            "starts": "It starts from the top",
            "ignores": "It does nothing",
        },
    ),
    "01-if-interrupt": Prediction("How many mails go out after the rejection?", 1),
    "01-no-checkpointer": Prediction(
        "With no checkpointer, which step is the first to fail?",
        "approve",
        {
            "compile": "Compiling",
            "start": "Starting",
            "approve": "Approving",
            "none": "No step",
        },
    ),
}
