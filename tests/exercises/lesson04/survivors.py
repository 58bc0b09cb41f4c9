SURVIVORS = {
    "04-button-keeps-its-id": {
        "make_handler: 0 -> -1": "One question is on the screen, so the first is also the last.",
    },
}
