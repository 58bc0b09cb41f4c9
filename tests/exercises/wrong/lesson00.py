WRONG = {
    "00-plan-drinks": [
        ('{"drinks": 2 * state["people"]}', '2 * state["people"]', "expected a dictionary"),
        ('2 * state["people"]', "20", "For 3 people it planned 20"),
        ('{"drinks"', '{"pizzas": 0, "drinks"', "also changed 'pizzas'"),
    ],
}
