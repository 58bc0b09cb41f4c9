"""Predictions and exercises of lesson 00: start here."""

from typing import Any

from helpers.checking.exercise import Exercise, expect
from helpers.checking.predictions import Prediction
from helpers.exercises.conversation import Conversation
from helpers.language import tr, translatable

PREDICTIONS = {
    "00-fields-saved": Prediction(
        translatable("How many fields are saved when the graph stops to ask?"), 2
    ),
    "00-change-your-mind": Prediction(
        translatable("What does a rejection do to a thread that was approved and has finished?"),
        4,
        {
            0: translatable("The order becomes 0"),
            4: translatable("The order stays at 4"),
            "error": translatable("It raises an error"),
        },
    ),
    "00-unlisted-field": Prediction(
        translatable("What becomes of a field that the state does not list?"),
        "dropped",
        {
            "kept": translatable("It is kept"),
            "dropped": translatable("It is dropped"),
            "error": translatable("It raises an error"),
        },
    ),
}


def _plan_drinks(node: Any) -> str:
    for people in (10, 3, 1, 0):
        state = {"people": people, "pizzas": 4}
        update = node(dict(state))
        expect(
            isinstance(update, dict),
            tr("The node returned {update!r}, expected a dictionary.", update=update),
        )
        expect(
            "drinks" in update,
            tr("The node returned {update!r}, which has no 'drinks'.", update=update),
        )
        expect(
            update["drinks"] == 2 * people,
            tr(
                "For {people} people it planned {drinks!r} drinks, expected {wanted}.",
                people=people,
                drinks=update["drinks"],
                wanted=2 * people,
            ),
        )
        changed = [key for key in update if key != "drinks" and update[key] != state.get(key)]
        expect(
            not changed, tr("The node also changed {fields}.", fields=", ".join(map(repr, changed)))
        )
    return tr("10 people get 20 drinks, and 3 people get 6.")


def _add_a_step(graph: Any) -> str:
    expect(
        getattr(graph, "checkpointer", None), tr("Give check a graph compiled with a checkpointer.")
    )
    for people, pizzas in ((10, 5), (3, 2), (22, 9)):
        for decision, ordered in (("approve", pizzas), ("reject", 0)):
            run = Conversation(graph, {"people": people})
            expect(
                run.questions,
                tr("For {people} people, the graph ended without asking.", people=people),
            )
            expect(
                run.shows(f" {pizzas} "),
                tr(
                    "For {people} people the graph asked {question!r}, expected {pizzas} pizzas. "
                    "The only edge into ask_first must come from add_spare.",
                    people=people,
                    question=run.questions[0],
                    pizzas=pizzas,
                ),
            )
            run.answer(decision)
            expect(
                not run.questions,
                tr("After {decision!r}, the graph asked again. It must end.", decision=decision),
            )
            expect(
                run.state.get("ordered") == ordered,
                tr(
                    "For {people} people and the answer {decision!r}, it ordered {got!r} pizzas, "
                    "expected {ordered}.",
                    people=people,
                    decision=decision,
                    got=run.state.get("ordered"),
                    ordered=ordered,
                ),
            )
    return tr("For 10 people the agent asked for 5 pizzas, and ordered them only when approved.")


EXERCISES = {
    "00-plan-drinks": Exercise(
        _plan_drinks,
        hints=(
            translatable('The number of people is state["people"].'),
            translatable("Look at the node plan above: it returns a dictionary with one field."),
        ),
        solution="""
            def plan_drinks(state):
                return {"drinks": 2 * state["people"]}
        """,
    ),
    "00-add-a-step": Exercise(
        _add_a_step,
        hints=(
            translatable("First add the node, as the two lines with add_node do."),
            translatable("Take out the edge from plan to ask_first. Two new edges take its place."),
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
