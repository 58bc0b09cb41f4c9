"""Exercises of lesson 04: two-stage approval."""

from collections.abc import Callable
from typing import Any

from langgraph.types import interrupt

from helpers.exercises.checking import Exercise, expect
from helpers.exercises.small_graph import chain
from helpers.experiments.threads import new_thread


def _paused_job(parallel: bool = False) -> tuple[Any, Any, dict[str, Any]]:
    """A graph with two stages, its waiting thread, and the answers that its gates receive."""
    received: dict[str, Any] = {}

    def gate(stage: str) -> Callable[[Any], None]:
        def node(state: Any) -> None:
            received[stage] = interrupt(stage)

        node.__name__ = stage
        return node

    first, second = gate("content"), gate("publish")
    graph, job = chain(first, beside=second) if parallel else chain(first, second), new_thread()
    graph.invoke({}, job)
    return graph, job, received


def _expect_only_stage_one(received: dict[str, Any]) -> None:
    expect("publish" not in received, "The second click answered the second stage too.")
    expect(received, "The question was open, but your code did not answer it.")
    expect(received == {"content": "approve"}, f"The gates received {received}, not one 'approve'.")


def _answer_by_id(answer_if_open: Any) -> str:
    graph, job, received = _paused_job()
    shown = graph.get_state(job).interrupts[0].id
    first, second = (answer_if_open(graph, job, shown, "approve") for _ in range(2))
    _expect_only_stage_one(received)
    expect(first is True, f"For an open question it returned {first!r}, expected True.")
    expect(second is False, f"For a closed question it returned {second!r}, expected False.")

    graph, job, received = _paused_job(parallel=True)
    for question in reversed(graph.get_state(job).interrupts):
        answer_if_open(graph, job, question.id, "reject")
        expect(question.value in received, "With two open questions, one could not be answered.")
    late = answer_if_open(graph, job, question.id, "approve")
    expect(late is False, f"For a finished thread it returned {late!r}, expected False.")
    return "It answered each open question, and refused a closed one."


def _button_keeps_its_id(make_handler: Any) -> str:
    graph, job, received = _paused_job()
    first_button, other_window = make_handler(graph, job), make_handler(graph, job)
    first_button("approve")
    first_button("approve")
    _expect_only_stage_one(received)
    other_window("approve")
    expect("publish" not in received, "A second window's button for stage one answered stage two.")
    second_button = make_handler(graph, job)
    first_button("approve")
    expect("publish" not in received, "The old button answered the new question.")
    second_button("reject")
    expect(received.get("publish") == "reject", "The second stage's own button did not answer it.")
    return "A double click answered one stage, and the next button answered the next."


EXERCISES = {
    "04-answer-by-id": Exercise(
        _answer_by_id,
        hints=(
            "graph.get_state(config).interrupts holds the open questions. Each has an .id.",
            "Resume with an id map: Command(resume={interrupt_id: answer}).",
        ),
        solution="""
            def answer_if_open(graph, config, interrupt_id, answer):
                open_ids = [question.id for question in graph.get_state(config).interrupts]
                if interrupt_id not in open_ids:
                    return False
                graph.invoke(Command(resume={interrupt_id: answer}), config)
                return True
        """,
    ),
    "04-button-keeps-its-id": Exercise(
        _button_keeps_its_id,
        hints=(
            "When is the id read: as the question is shown, or at each click?",
            "Read the question once, in make_handler, before on_click is defined.",
        ),
        solution="""
            def make_handler(graph, config):
                question = graph.get_state(config).interrupts[0]

                def on_click(answer):
                    graph.invoke(Command(resume={question.id: answer}), config)

                return on_click
        """,
    ),
}
