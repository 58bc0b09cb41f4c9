"""Predictions and exercises of lesson 00: start here."""

from typing import Any

from helpers.exercises.checking import Exercise, expect
from helpers.exercises.conversation import Conversation
from helpers.exercises.predictions import Prediction

PREDICTIONS = {
    "00-fields-saved": Prediction("How many fields are saved when the graph stops to ask?", 2),
    "00-change-your-mind": Prediction(
        "What does a rejection do to a thread that was approved and has finished?",
        4,
        {0: "The order becomes 0", 4: "The order stays at 4", "error": "It raises an error"},
    ),
    "00-unlisted-field": Prediction(
        "What becomes of a field that the state does not list?",
        "dropped",
        {"kept": "It is kept", "dropped": "It is dropped", "error": "It raises an error"},
    ),
}


def _plan_drinks(node: Any) -> str:
    for people in (10, 3, 1, 0):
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


def _add_a_step(graph: Any) -> str:
    expect(getattr(graph, "checkpointer", None), "Give check a graph compiled with a checkpointer.")
    for people, pizzas in ((10, 5), (3, 2), (22, 9)):
        for decision, ordered in (("approve", pizzas), ("reject", 0)):
            run = Conversation(graph, {"people": people})
            expect(run.questions, f"For {people} people, the graph ended without asking.")
            expect(
                run.shows(f" {pizzas} "),
                f"For {people} people the graph asked {run.questions[0]!r}, expected {pizzas} "
                "pizzas. The only edge into ask_first must come from add_spare.",
            )
            run.answer(decision)
            expect(not run.questions, f"After {decision!r}, the graph asked again. It must end.")
            expect(
                run.state.get("ordered") == ordered,
                f"For {people} people and the answer {decision!r}, it ordered "
                f"{run.state.get('ordered')!r} pizzas, expected {ordered}.",
            )
    return "For 10 people the agent asked for 5 pizzas, and ordered them only when approved."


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
    "00-add-a-step": Exercise(
        _add_a_step,
        hints=(
            "First add the node, as the two lines with add_node do.",
            "Take out the edge from plan to ask_first. Two new edges take its place.",
        ),
        solution="""
            def add_spare(state):
                return {"pizzas": state["pizzas"] + 1}


            hungry = StateGraph(Lunch)
            hungry.add_node("plan", plan)
            hungry.add_node("add_spare", add_spare)
            hungry.add_node("ask_first", ask_first)
            hungry.add_edge(START, "plan")
            hungry.add_edge("plan", "add_spare")
            hungry.add_edge("add_spare", "ask_first")
            hungry_graph = hungry.compile(checkpointer=InMemorySaver())
        """,
    ),
}
