"""Exercises of lesson 05: stream modes."""

from typing import Any

from langgraph.config import get_stream_writer
from langgraph.types import interrupt

from helpers.exercises.checking import Exercise, expect, times
from helpers.exercises.small_graph import chain
from helpers.experiments.threads import new_thread
from helpers.model.chat import chat_model


def _draft_tokens(draft_text: Any) -> str:
    model = chat_model(faults=[])  # always the scripted one: a check must cost nothing

    def classify(state: Any) -> None:
        get_stream_writer()("classifying")
        model.invoke("Facts:\nthis customer is difficult")

    def write(state: Any) -> dict[str, str]:
        return {"draft": model.invoke("Write an email.\nFacts:\n환불 is on its way").text}

    graph, job = chain(classify, write), new_thread()
    modes = ["updates", "values", "messages", "custom"]
    parts = list(graph.stream({}, job, stream_mode=modes, version="v2"))
    text = draft_text(list(parts))
    draft = graph.get_state(job).values["draft"]
    expect(isinstance(text, str), f"It returned a {type(text).__name__}, expected one string.")
    expect("difficult" not in text, "The text includes the private notes from classify.")
    expect(text == draft, f"It returned {text!r}, but the draft is {draft!r}.")
    last_token = max(n for n, part in enumerate(parts) if part["type"] == "messages")
    early = draft_text(parts[: last_token + 1])
    expect(early == draft, "It gave no text until write had finished. Read the tokens.")
    return "It returned the draft, and none of the private notes."


def _run_once(notes_and_state: Any) -> str:
    drafts: list[str] = []

    def write(state: Any) -> dict[str, str]:
        get_stream_writer()("asking the model")
        drafts.append(f"Draft {len(drafts) + 1}")
        return {"draft": drafts[-1]}

    def review(state: Any) -> None:
        interrupt(state["draft"])

    notes, state = notes_and_state(chain(write, review), {"facts": "slow"}, new_thread())
    expect(len(drafts) == 1, f"The model was called {times(len(drafts))}, expected 1.")
    expect(notes == ["asking the model"], f"The notes are {notes!r}, expected the one custom note.")
    expect(isinstance(state, dict), f"The state is a {type(state).__name__}, expected its values.")
    expect(state.get("draft") == drafts[0], f"The state is {state!r}, without the draft.")
    return "The model was called 1 time, and both results came from that run."


EXERCISES = {
    "05-draft-tokens": Exercise(
        _draft_tokens,
        hints=(
            'Keep only the parts whose "type" is "messages". The data of each is a pair.',
            'The second half of the pair names the node, under "langgraph_node".',
        ),
        solution="""
            def draft_text(parts):
                pairs = [part["data"] for part in parts if part["type"] == "messages"]
                mine = [piece for piece, source in pairs if source["langgraph_node"] == "write"]
                return "".join(piece.text for piece in mine)
        """,
    ),
    "05-run-once": Exercise(
        _run_once,
        hints=(
            "How many lines of this function run the graph?",
            "One method of the graph reads a thread and runs nothing.",
        ),
        solution="""
            def notes_and_state(graph, request, config):
                parts = graph.stream(request, config, stream_mode="custom", version="v2")
                notes = [part["data"] for part in parts]
                state = graph.get_state(config).values
                return notes, state
        """,
    ),
}
