"""A conversation with a student's gate that must turn down each malformed answer."""

from typing import Any

from langgraph.errors import is_invalid_resume

from helpers.checking.exercise import NotYet, expect
from helpers.exercises.shared.conversation import Conversation
from helpers.language import tr

APPROVE, REJECT = {"decision": "approve"}, {"decision": "reject"}
NOT_VERDICTS: tuple[Any, ...] = (
    {"decision": "aprove"},
    {"decision": "revise"},
    {"decision": "approve", "note": "only half of it"},
    {"decision": True},
    {"approved": True},
    "approve",
)


class StrictGate(Conversation):
    """Adds what a judge asks about the gate at which the run is waiting."""

    def node(self) -> str:
        """The name of the node that is asking."""
        return str(self._graph.get_state(self._config).next[0])

    def expect_payload(self, fields: dict[str, Any]) -> None:
        """The payload must have these fields. It may have more."""
        payload = self.questions[0]
        expect(
            isinstance(payload, dict) and all(payload.get(k) == v for k, v in fields.items()),
            tr(
                "The gate showed {payload!r}, expected a dictionary with {fields}.",
                payload=payload,
                fields=fields,
            ),
        )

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
