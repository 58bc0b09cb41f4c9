def plan_drinks(state):
    return {"drinks": 2 * state["people"]}
