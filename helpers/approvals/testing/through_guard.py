"""Send answers through the guard, and return or raise what a plain `invoke` would."""

from dataclasses import dataclass, field
from typing import Any

from langgraph.types import GraphOutput, Interrupt

from .. import Outcome, Status, Waiting, ainbox, arecover, aresume_many, inbox, recover, resume_many


class GuardRefusal(Exception):
    """The guard did not deliver an answer. The message is its status and its reason."""


@dataclass
class GuardCall:
    """One call of the guard: `resume_many` with these answers, or `recover` if there are none."""

    answers: dict[str, Any] = field(default_factory=dict)
    shown: dict[str, Interrupt] = field(default_factory=dict)
    outcomes: dict[str, Outcome] = field(default_factory=dict)

    def send(self, graph: Any, config: Any, context: Any) -> GraphOutput:
        """Make the call, and return the state and the questions that wait after it."""
        if self.answers:
            self.outcomes = resume_many(
                graph, config, self.answers, shown=self.shown, context=context
            )
            self._raise_any_failure()
        elif error := recover(graph, config, context=context).error:
            raise error
        rows = inbox(graph, prefix=config["configurable"]["thread_id"])
        return _output(graph.get_state(config).values, rows)

    async def asend(self, graph: Any, config: Any, context: Any) -> GraphOutput:
        """The async form of `send`."""
        if self.answers:
            self.outcomes = await aresume_many(
                graph, config, self.answers, shown=self.shown, context=context
            )
            self._raise_any_failure()
        elif error := (await arecover(graph, config, context=context)).error:
            raise error
        rows = await ainbox(graph, prefix=config["configurable"]["thread_id"])
        return _output((await graph.aget_state(config)).values, rows)

    def has_settled(self, interrupt_id: str | None) -> bool:
        """Whether the guard accepted the answer to this question, and its run got through."""
        outcome = self.outcomes.get(interrupt_id or "")
        return outcome is not None and outcome.status is Status.ACCEPTED

    def _raise_any_failure(self) -> None:
        for outcome in self.outcomes.values():
            if outcome.status is not Status.ACCEPTED:
                raise outcome.error or GuardRefusal(f"{outcome.status}: {outcome.reason}")


def _output(values: Any, rows: list[Waiting]) -> GraphOutput:
    return GraphOutput(values, tuple(question for row in rows for question in row.interrupts))
