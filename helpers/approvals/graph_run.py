"""Driving a graph on from recorded decisions. The caller holds the thread's lock."""

from collections.abc import Callable
from contextlib import closing
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.errors import is_invalid_resume
from langgraph.types import Command

from .decisions import Decision, Trail
from .errors import Refused
from .questions import open_questions, read_state, thread_of

_MODES = ["updates", "values", "messages", "custom"]


class InvalidAnswer(Refused):
    """The node's `response_schema` turned the answer down, and its decision is void."""


@dataclass
class Run:
    graph: Any
    config: RunnableConfig
    trail: Trail
    on_part: Callable[[Any], None] | None
    remark: str = ""

    def send(self, decision: Decision) -> None:
        """Resume with one decision, so that an invalid answer can only be this one."""
        try:
            self.stream(Command(resume={decision.interrupt_id: deepcopy(decision.answer)}))
        except Exception as error:
            # A later node may have resumed some other graph badly. This answer was then used.
            if not is_invalid_resume(error) or decision.interrupt_id not in self._asked():
                raise
            reason = f"The answer is not valid, and the question is still open. {_faults(error)}"
            self.trail.void(replace(decision, refusal=reason))
            raise InvalidAnswer(reason) from None

    def send_recorded(self) -> None:
        """Send each recorded decision whose question the graph has just asked again.

        Call this only after a run that did not fail. Before that, LangGraph can still list a
        question whose answer it has saved, and it would give a second copy to the next question.
        """
        unsent = self.trail.decisions(thread_of(self.config))
        while due := [interrupt_id for interrupt_id in self._asked() if interrupt_id in unsent]:
            self.send(unsent.pop(due[0]))

    def stream(self, command: Command | None) -> None:
        """Run to the next pause or to the end, whatever `on_part` does."""
        parts = self.graph.stream(
            command,
            self.config,
            stream_mode=_MODES if self.on_part is not None else [],
            subgraphs=self.on_part is not None,
            durability="sync",
            version="v2",
        )
        with closing(parts):  # so that no node is left running when the lock is released
            for part in parts:
                self._show(part)

    def _asked(self) -> list[str]:
        return list(open_questions(self.graph, read_state(self.graph, self.config)))

    def _show(self, part: Any) -> None:
        try:
            if self.on_part is not None:
                self.on_part(part)
        except Exception as error:
            self.on_part = None
            self.remark = f" on_part raised {describe(error)}, and was not called again."


def describe(error: Exception) -> str:
    return f"{type(error).__name__}: {error}"


def _faults(error: Any) -> str:
    """Pydantic's own text repeats the input and links to its website. This keeps the causes."""
    return "; ".join(
        f"{'.'.join(map(str, fault['loc'])) or 'answer'}: "
        + fault["msg"].removeprefix("Value error, ")
        for fault in error.errors()
    )
