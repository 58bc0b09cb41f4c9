"""One run of a student's graph, which a checker answers step by step."""

from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.errors import GraphRecursionError, is_invalid_resume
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
    "approve later",
    "approve ",
)
APPROVE, REJECT = {"decision": "approve"}, {"decision": "reject"}
# Malformed answers, which a strict schema for APPROVE and REJECT refuses.
NOT_VERDICTS: tuple[Any, ...] = (
    {"decision": "aprove"},
    {"decision": "revise"},
    {"decision": "approve", "note": "only half of it"},
    {"decision": True},
    {"approved": True},
    "approve",
)
_MAX_STEPS = 30


def expect_fields(payload: Any, fields: dict[str, Any]) -> None:
    """The payload must have these fields. It may have more."""
    expect(
        isinstance(payload, dict) and all(payload.get(k) == v for k, v in fields.items()),
        tr(
            "The gate showed {payload!r}, expected a dictionary with {fields}.",
            payload=payload,
            fields=fields,
        ),
    )


def built(build: Any, checkpointer: BaseCheckpointSaver[Any], *tools: Any) -> Any:
    """Call the student's `build(checkpointer, *tools)`, and return the graph that it made."""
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
        self._last_answer = answer
        self._run(Command(resume=answer))

    def shows(self, text: str) -> bool:
        """Whether the reviewer can read `text` in a waiting question."""
        return text in as_text(self.questions)

    def node(self) -> str:
        """The name of the node that is asking."""
        return str(self._graph.get_state(self._config).next[0])

    def expect_shown(self, text: str) -> None:
        """A question must be waiting, and the reviewer must be able to read `text` in it."""
        expect(self.questions, tr("The graph ended without asking anything."))
        expect(
            self.shows(text),
            tr(
                "The question {question!r} does not show {text!r}.",
                question=self.questions[0],
                text=text,
            ),
        )

    def expect_ended(self) -> None:
        """The last answer must have ended the run."""
        expect(
            not self.questions,
            tr("After {answer!r}, the graph asked again. It must end.", answer=self._last_answer),
        )

    def expect_no_question(self, story: str) -> None:
        """No question may be waiting. `story` says what has happened so far."""
        expect(
            not self.questions,
            tr(
                "{story} The graph then still asked {questions}.",
                story=story,
                questions=self.questions,
            ),
        )

    def expect_payload(self, fields: dict[str, Any]) -> None:
        expect_fields(self.questions[0], fields)

    def expect_refusal_of(self, *answers: Any) -> None:
        """Each answer must be refused by the response schema, which leaves the question open."""
        asked = self.questions
        for answer in answers:
            try:
                self.answer(answer)
            except Exception as error:
                if is_invalid_resume(error):
                    continue
                raise NotYet(
                    tr(
                        "The answer {answer!r} got past interrupt(), and your code then raised "
                        "{error}. The gate's response_schema must refuse that answer.",
                        answer=answer,
                        error=type(error).__name__,
                    )
                ) from None
            raise NotYet(
                tr(
                    "The gate that shows {question!r} took the answer {answer!r}. "
                    "Its response_schema must refuse that answer.",
                    question=asked[0],
                    answer=answer,
                )
            )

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
