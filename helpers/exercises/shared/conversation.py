"""One run of a student's graph, which a judge answers step by step."""

from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphRecursionError
from langgraph.pregel import Pregel
from langgraph.types import Command

from helpers.checking.exercise import NotYet, expect
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr
from helpers.views.tables import as_text

# Near misses and other ways to say no. A gate that waits for "approve" takes none of them as yes.
NOT_APPROVALS = (
    "reject",
    "no",
    "Reject",
    "거절",
    "do not approve",
    "",
    "yes",
    " APPROVE",
    "Approve",
)
_MAX_STEPS = 30


def built(build: Any, checkpointer: BaseCheckpointSaver[Any], *tools: Any) -> Any:
    """The graph that the student's function makes from a checkpointer and the exercise's tools."""
    expect(callable(build), tr("Give check the function itself, and do not call it."))
    graph = build(checkpointer, *tools)
    expect(
        isinstance(graph, Pregel),
        tr("Your function must end with: return builder.compile(checkpointer=checkpointer)"),
    )
    expect(
        graph.checkpointer is checkpointer,
        tr("Compile the graph with the checkpointer that your function is given."),
    )
    return graph


class Conversation:
    """Starts `graph` on a new thread. `questions` holds the payloads that are waiting now."""

    def __init__(self, graph: Any, request: dict[str, Any]) -> None:
        self._graph, self._config = graph, {**new_thread(), "recursion_limit": _MAX_STEPS}
        self._run(dict(request))

    def answer(self, answer: Any) -> None:
        """Resume the run. What the graph raises is raised here."""
        self._run(Command(resume=answer))

    def shows(self, text: str) -> bool:
        """Whether the reviewer can read `text` in a waiting question."""
        return text in as_text(self.questions)

    def _run(self, given: Any) -> None:
        try:
            result = self._graph.invoke(given, self._config, version="v2")
        except GraphRecursionError:
            raise NotYet(
                tr(
                    "The graph ran {steps} steps with no pause and no end. "
                    "Look for edges that go round in a circle.",
                    steps=_MAX_STEPS,
                )
            ) from None
        self.state = result.value
        self.questions = [question.value for question in result.interrupts]
        expect(
            len(self.questions) <= 1,
            tr(
                "The graph asked {count} questions at once, expected one at a time.",
                count=len(self.questions),
            ),
        )
