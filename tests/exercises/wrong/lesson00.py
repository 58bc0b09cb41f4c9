WRONG = {
    "00-plan-drinks": [
        ('{"drinks": 2 * state["people"]}', '2 * state["people"]', "expected a dictionary"),
        ('2 * state["people"]', "20", "For 3 people it planned 20"),
        ('{"drinks"', '{"pizzas": 0, "drinks"', "also changed 'pizzas'"),
    ],
    "00-add-a-step": [
        ('("add_spare", "ask_first")', '("plan", "ask_first")', "'May I order 4 pizzas?'"),
        ('("add_spare", "ask_first")', '("add_spare", END)', "ended without asking"),
        ('("add_spare", "ask_first")', '("add_spare", "plan")', "round in a circle"),
        ('state["pizzas"] + 1', "5", "For 3 people"),
        ("checkpointer=InMemorySaver()", "", "compiled with a checkpointer"),
    ],
}

OTHER_STYLES = {
    "00-plan-drinks": [('{"drinks"', '{**state, "drinks"')],
    "00-add-a-step": [("hungry_graph =", 'hungry.add_edge("ask_first", END)\nhungry_graph =')],
}
