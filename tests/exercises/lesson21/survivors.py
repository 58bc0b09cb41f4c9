CALLBACK_HOLDS_IT = "The callback's args hold the question that was shown, whatever the key is."

SURVIVORS = {
    "21-draw-the-question": {
        "draw_question: go round once in for question in graph.get_state(config).interrupts:": (
            "The graph asks one question at a time."
        ),
        "draw_question: drop key=decision + question.id": CALLBACK_HOLDS_IT,
        "draw_question: decision + question.id -> decision": CALLBACK_HOLDS_IT,
    },
    "21-gate-with-a-message": {
        "refuse: 'Rejected.' -> 'Rejected.X'": "The task leaves the wording of a rejection open.",
        "add_typed: drop return {}": "A node that returns None changes nothing either.",
    },
}
