"""A question that a thread asks."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from langgraph.types import Interrupt


@dataclass(frozen=True)
class Question:
    """An interrupt, with what the checkpoint says about it. A policy's functions receive this."""

    interrupt: Interrupt
    gate: str  # the node that asks; "outer/inner" for a node in a subgraph
    since: datetime  # when the step that asks began
    answer: Any = None  # for a policy: the answer that is being given
    tools: tuple[str, ...] = ()  # for a policy: the tools whose calls it is about

    @property
    def value(self) -> Any:
        """The payload that was passed to `interrupt`."""
        return self.interrupt.value
