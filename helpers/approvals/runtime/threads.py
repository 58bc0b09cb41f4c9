"""The interface for reading a thread: its questions, its answers and the work that is left."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Mapping
from datetime import datetime
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..configs import thread_of
from ..errors import Refused
from ..outcome import Status
from ..questions import Question
from ..sync_async import Steps
from . import tool_calls
from .question_notes import Notes

Loop = asyncio.AbstractEventLoop | None
Decided = Callable[[Collection[str]], Collection[str]]  # which of these ids have a decision
MOST_CLEARINGS = 25  # updates to end a thread, each of which can bring on a deferred node
UPDATED = (
    "This question is not pending, because update_state has changed the thread. "
    "Call invoke(None, config) to run on, and answer what it then asks."
)


class Thread(ABC):
    """A snapshot of a thread, on a checkpointer or on a server."""

    config: RunnableConfig  # to resume it with
    since: datetime  # when its newest step began
    listed: dict[str, Question]  # by id: every question that LangGraph lists
    # Those that can take an answer. LangGraph goes on listing a question whose node took its
    # answer and then failed, and it would replay that answer whatever is sent next.
    open: dict[str, Question]
    next: tuple[str, ...]  # the nodes that have not finished
    failures: list[str]
    was_updated = False  # by `update_state`, with no run since
    # Unanswered questions that LangGraph no longer lists, after an update or a renamed node.
    stuck: dict[str, Question]
    notes: Notes

    @property
    @abstractmethod
    def values(self) -> Any: ...

    @property
    @abstractmethod
    def is_finished(self) -> bool: ...

    @abstractmethod
    def has_work(self, decided: Container[str]) -> bool:
        """Whether something is left to run that waits neither for an answer nor at a breakpoint."""

    @abstractmethod
    def may_go_on(self, decided: Decided) -> bool:
        """Return whether the remaining work had failed, or follows from a recorded decision."""

    @abstractmethod
    def work_left(self, decided: Container[str]) -> tuple[str, ...]:
        """Return the nodes that would run again from their start if the thread continued."""

    @abstractmethod
    def check_owner(self) -> None:
        """Refuse a thread that another graph paused."""

    @abstractmethod
    def check_whole(self) -> None:
        """Refuse a thread that would skip a step if it continued."""

    @abstractmethod
    def check_ending(self) -> None:
        """Refuse to call a thread finished if it may have lost a step on the way."""

    @abstractmethod
    def check_answerable(self, interrupt_id: str) -> None:
        """Refuse a question whose answer could reach another `interrupt()` call."""

    @abstractmethod
    def make_ready(self, context: Any, answered: Collection[str]) -> Steps[RunnableConfig]:
        """Repair the checkpoint if it needs that, and return the config for the run."""

    @abstractmethod
    def check_run(self, answered: Collection[str]) -> None:
        """Raise if a run that reported no error did not reach a pause or its end."""

    @abstractmethod
    def add_notes(self, notes: Notes) -> None: ...

    @abstractmethod
    def end(self) -> None:
        """Leave the thread with nothing to run."""

    @abstractmethod
    def failed_question(self, interrupt_id: str) -> Question | None:
        """Return the question, if its node failed and no later step has run."""

    def ask_again(self, interrupt_id: str) -> None:
        """Make the failed question wait for an answer again."""
        raise NotImplementedError

    def tools_of(self, question: Question) -> list[str]:
        """Return the tools whose calls the question is about, as far as they can be seen."""
        return tool_calls.named_in(question.value)

    def input_metadata(self) -> Mapping[str, Any]:
        """Return the metadata of the checkpoint that names the newest input's author."""
        return {}

    def is_stalled(self, decided: Decided) -> bool:
        return self.has_work(decided(self.listed)) and self.may_go_on(decided)


def unknown_thread(config: RunnableConfig) -> Refused:
    return Refused(
        f"The thread {thread_of(config)!r} is unknown to this graph's checkpointer. "
        "Check the thread id, and that the checkpointer is the one that saved the pause.",
        Status.NOT_PENDING,
    )
