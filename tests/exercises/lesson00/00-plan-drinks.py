# %% right
def plan_drinks(state):
    return {"drinks": 2 * state["people"]}


# %% right
def plan_drinks(state):
    return {**state, "drinks": 2 * state["people"]}


# %% wrong: expected a dictionary
def plan_drinks(state):
    return 2 * state["people"]


# %% wrong: For 3 people it planned 20
def plan_drinks(state):
    return {"drinks": 20}


# %% wrong: also changed 'pizzas'
def plan_drinks(state):
    return {"pizzas": 0, "drinks": 2 * state["people"]}
