"""The warm-up exercise of lesson 00."""

from typing import Any

from helpers.exercises.checking import Exercise, expect


def _plan_drinks(node: Any) -> str:
    for people in (10, 3):
        state = {"people": people, "pizzas": 4}
        update = node(dict(state))
        expect(isinstance(update, dict), f"The node returned {update!r}, expected a dictionary.")
        expect("drinks" in update, f"The node returned {update!r}, which has no 'drinks'.")
        expect(
            update["drinks"] == 2 * people,
            f"For {people} people it planned {update['drinks']!r} drinks, expected {2 * people}.",
        )
        changed = [key for key in update if key != "drinks" and update[key] != state.get(key)]
        expect(not changed, f"The node also changed {', '.join(map(repr, changed))}.")
    return "10 people get 20 drinks, and 3 people get 6."


EXERCISES = {
    "00-plan-drinks": Exercise(
        _plan_drinks,
        hints=(
            'The number of people is state["people"].',
            "Look at the node plan above: it returns a dictionary with one field.",
        ),
        solution="""
            def plan_drinks(state):
                return {"drinks": 2 * state["people"]}
        """,
    ),
}
