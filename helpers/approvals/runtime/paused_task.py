"""The state of a paused task during one guarded run, and the reasons for stopping it."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from langgraph.errors import GraphBubbleUp
from langgraph.types import Interrupt

from ..errors import Refused
from ..outcome import Status
from .checkpoints import Task
from .question_notes import Notes

_AGAIN = "Withdraw this request, and submit it again."
NOT_READ = (
    "The node {0} went on without asking this question again, so it was stopped and its step was "
    "not saved. Restore what made it ask and then answer again, or withdraw the request."
)
GATED = NOT_READ + (
    " If it is the tool itself that asks, take the call's id out of the payload, and give its "
    "arguments as fields of their own."
)
ASKED_ANOTHER = (
    "The node {0} asked another question and did not read this answer. A subgraph does that if it "
    "is retried, or was compiled with checkpointer=False."
)
SEVERAL_TOOLS = (
    "The node {0} runs several tool calls at once, and each answer would run them all again. "
    'Give each call its own task, with Send("{0}", [call]). ' + _AGAIN
)
SIDE_BY_SIDE = (
    "The node {0} asks from work that it runs side by side, and each answer would run all of it "
    "again. Give each piece of work its own task, with Send or @task. " + _AGAIN
)
TOOL_AGAIN = (
    "The node {0} called a tool after one answer and then asked again, so this answer would call "
    "that tool a second time. Call the tool in an @task or in a node of its own, and retry only "
    "the work that follows the question. " + _AGAIN
)
CANNOT_CHECK = (
    "The guard cannot check what {0} asks on this version of LangGraph, so it gave the node no "
    "answer. Install the version that this package requires."
)


class Stopped(GraphBubbleUp):
    """Ends a task. LangGraph saves nothing for it, and neither retries nor handles it."""

    def __init__(self, refusal: Refused) -> None:
        super().__init__(str(refusal))
        self.refusal = refusal


@dataclass(eq=False)
class PausedTask:
    """An unfinished task that has asked, by itself or through a subgraph or an `@task`."""

    saved: Task
    name: str
    own: list[Interrupt]  # the questions that it asked by itself
    sent: set[str]  # the ids of all its questions that this run has an answer for
    only_waits: bool  # its own question is open, and the run is for a neighbour's answer
    read: set[str]  # shared by the run: the ids of the answers that have been delivered
    answers: list[Any]  # the saved ones, and then any that this run has given it

    attempts: int = 0  # in a retry, LangGraph gives its subgraphs and `@task`s new ids
    given: Any = None  # its input
    thread: int | None = None  # where its own code runs, unless that is on an event loop
    asked: int = 0  # how often this attempt has called `interrupt()`
    checked: int = 0  # how many of the answers this attempt has read
    lost_answers: bool = False  # some were refused, so it must ask again
    has_unseen_past: bool = False  # it took an earlier answer in a run that was not guarded
    tools: set[str] = field(default_factory=set)  # the ids of the calls that it has started
    repeats_work: str = ""  # why any further answer would
    stopped: Refused | None = None
    notes: Notes = field(default_factory=dict)  # to be saved if it does not finish

    @property
    def unread(self) -> set[str]:
        return self.sent - self.read

    @property
    def must_ask(self) -> bool:
        """Whether the task has not yet reached its own `interrupt()` call again."""
        if self.lost_answers or any(question.id in self.unread for question in self.own):
            return True
        has_not_asked = self.only_waits and self.asked <= len(self.answers)
        return self.attempts > 0 and (has_not_asked or self.checked < len(self.answers))

    @property
    def may_end(self) -> bool:
        """Whether it has read every answer, and so have its subgraphs and `@task`s."""
        return not (self.must_ask or self.unread)

    @property
    def may_begin_work(self) -> bool:
        """Whether the task may have passed the place where it paused."""
        return not (self.must_ask or (self.sent and self.unread == self.sent))

    def check_running(self) -> None:
        """Raise again if the task was stopped, since its code may have caught the exception."""
        if self.stopped:
            raise Stopped(self.stopped)

    def stop(self, words: str) -> NoReturn:
        status = Status.CHANGED if words.startswith(NOT_READ) else Status.UNSUPPORTED
        self.stopped = Refused(words.format(self.name), status)
        self.repeats_work = words if words in (SEVERAL_TOOLS, SIDE_BY_SIDE, TOOL_AGAIN) else ""
        raise Stopped(self.stopped)
