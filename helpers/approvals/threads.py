"""Where a thread stands: what it asks, what has had its answer, and what is left to run."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Container, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.pregel import Pregel
from langgraph.types import Interrupt

from . import langgraph_internals as internals
from .checkpoints import Saver, Step, Task
from .configs import as_paused, thread_of
from .errors import AnswerLost, Refused
from .hazards import check_hazards
from .outcome import Status
from .questions import Question
from .repairs import has_lost_edges, led_nowhere, repair
from .steps import Steps

Loop = asyncio.AbstractEventLoop | None
Decided = Callable[[Collection[str]], Collection[str]]  # which of these ids have a decision


class Thread(ABC):
    """One reading of a thread, on a checkpointer or on a server."""

    config: RunnableConfig  # to resume it with
    since: datetime  # when its newest step began
    listed: dict[str, Question]  # by id: every question that LangGraph lists
    # Those that can take an answer. LangGraph goes on listing a question whose node took its
    # answer and then failed, and it would replay that answer whatever is sent next.
    open: dict[str, Question]
    next: tuple[str, ...]  # the nodes that have not finished
    failures: list[str]
    was_updated = False  # by `update_state`, with no run since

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
        """Whether that work failed, or follows from a recorded decision."""

    @abstractmethod
    def check_whole(self) -> None:
        """Refuse a thread that would lose a step by running on."""

    @abstractmethod
    def check_ending(self) -> None:
        """Refuse to call a thread finished if it may have lost a step on the way."""

    @abstractmethod
    def check_answerable(self, interrupt_id: str) -> None:
        """Refuse a question whose answer could go elsewhere."""

    @abstractmethod
    def make_ready(self, context: Any) -> Steps[RunnableConfig]:
        """Mend what would send a run wrong, and return the config for it."""

    @abstractmethod
    def check_used(self, interrupt_id: str) -> None:
        """After a run that did not fail: raise `AnswerLost` if this answer came to nothing."""

    def is_stalled(self, decided: Decided) -> bool:
        return self.has_work(decided(self.listed)) and self.may_go_on(decided)


def unknown_thread(config: RunnableConfig) -> Refused:
    return Refused(
        f"The thread {thread_of(config)!r} is unknown to this graph's checkpointer. "
        "Check the thread id, and that the checkpointer is the one that saved the pause.",
        Status.NOT_PENDING,
    )


@dataclass(frozen=True)
class _Asker:
    task: Task
    is_open: bool


class LocalThread(Thread):
    def __init__(self, graph: Pregel, config: RunnableConfig, loop: Loop) -> None:
        saver = Saver(internals.saver_of(graph), loop)
        if (saved := saver.newest(thread_of(config), "")) is None:
            raise unknown_thread(config)
        self.root = Step(saver, saved, None, graph)
        self.config = as_paused(config, saved.metadata)
        self.since = _began(self.root)
        self._steps = list(self.root.walk())
        self._tasks = [task for step in self._steps for task in step.tasks]
        self._askers: dict[str, Task] = {}
        self.listed, self.open = {}, {}
        for task in self.root.nodes:
            for interrupt in () if task.output else task.interrupts:
                asker = _find_asker(task, interrupt)
                question = Question(interrupt, _gate(task, asker.task), _began(asker.task.step))
                self._askers[interrupt.id], self.listed[interrupt.id] = asker.task, question
                if asker.is_open:
                    self.open[interrupt.id] = question
        self.next = tuple(task.gate for task in self.root.nodes if not task.output)
        self.failures = [
            f"{task.name}: {task.error}"
            for task in self.root.tasks
            if task.name and task.error is not None and (not task.output or has_lost_edges(task))
        ]
        self.was_updated = any(
            step.saved.metadata.get("source") == "update" and not step.saved.pending_writes
            for step in self._steps
        )
        self._started: set[str] = set()  # the ids of the tasks that the run has begun

    @cached_property
    def values(self) -> Any:
        try:
            return self.root.saver.call("get_state", self.config, on=self.root.graph).values
        except ValueError:  # the state no longer fits its Pydantic model
            values = self.root.saved.checkpoint["channel_values"]
            return {name: value for name, value in values.items() if not internals.is_edge(name)}

    @property
    def is_finished(self) -> bool:
        return not self.root.nodes

    def has_work(self, decided: Container[str]) -> bool:
        if any(map(has_lost_edges, self._tasks)):
            return True
        if any(map(_is_at_breakpoint, self._steps)):
            return False
        waiting = {key for key in self.open if key not in decided}
        unfinished = [task for task in self.root.nodes if not task.output]
        if not unfinished:  # it stopped between its last node's end and the next checkpoint
            return not self.is_finished
        return waiting != self.listed.keys() or any(not task.interrupts for task in unfinished)

    def may_go_on(self, decided: Decided) -> bool:
        """A breakpoint that was passed to `invoke` leaves the same checkpoint as a crash."""
        if self.failures:
            return True
        *_, step = self._back_to_the_last_question()
        return bool(decided([asked.id for task in step.tasks for asked in task.interrupts]))

    def check_whole(self) -> None:
        for step in self._steps:
            if missing := step.missing_nodes:
                raise Refused(
                    f"This thread waits at {', '.join(missing)}, which this graph does not have. "
                    "Use the graph that paused it, or give the node its old name again.",
                    Status.UNSUPPORTED,
                )

    def check_ending(self) -> None:
        for task in (task for step in self._back_to_the_last_question() for task in step.nodes):
            if led_nowhere(task):
                raise Refused(
                    f"An edge from {task.gate} failed, and a plain invoke then ended the run, so "
                    "the step after it may never have run. Check that. To follow the edge again, "
                    f'call update_state(config, {{}}, as_node="{task.name}"), then invoke(None).',
                    Status.UNSUPPORTED,
                )

    def _back_to_the_last_question(self) -> Iterator[Step]:
        """Newest first. New input or an update ends the way too: no decision covers it."""
        step: Step | None = self.root
        while step:
            yield step
            has_asked = any(task.interrupts for task in step.tasks)
            goes_back = not has_asked and step.saved.metadata.get("source") == "loop"
            step = step.previous() if goes_back else None

    def check_answerable(self, interrupt_id: str) -> None:
        check_hazards(self._askers[interrupt_id], self.listed[interrupt_id].interrupt)

    def make_ready(self, context: Any) -> Steps[RunnableConfig]:
        yield from repair(self._steps, self.config, context)
        if all(task.node and not task.step.caller for task in self._askers.values()):
            return self.config
        # A cache on a subgraph's node or on an `@task` cannot be seen, and may hold an old answer.
        more: RunnableConfig = {"configurable": internals.WITHOUT_CACHE}
        if any(map(_can_be_passed_by, self._askers.values())):
            more["callbacks"] = [_StartNotes(self._started)]
        return merge_configs(self.config, more)

    def check_used(self, interrupt_id: str) -> None:
        asker = self._askers[interrupt_id]
        if not _can_be_passed_by(asker):
            return
        step = asker.step.read_again()
        for now in (task for task in (step.tasks if step else ()) if task.id == asker.id):
            if led_nowhere(now):
                raise AnswerLost(
                    f"An edge from {asker.gate} failed, and the retry of its subgraph skipped the "
                    "step after it. Take the retry_policy off its node, and submit again."
                )
            # A node saves nothing if it leaves by Command.PARENT, or under durability="exit".
            has_run = now.output or (asker.id in self._started and now.error is None)
            if not has_run and len(now.answers) <= len(asker.answers):
                raise AnswerLost(
                    f"The graph ran on without asking at {asker.gate} again, so the answer was "
                    "not used. Was that node renamed, or its subgraph not called?"
                )


class _StartNotes(BaseCallbackHandler):
    """Notes each task that begins."""

    run_inline = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, task_ids: set[str]) -> None:
        self._task_ids = task_ids

    def on_chain_start(self, *_: Any, metadata: Any = None, **__: Any) -> None:
        self._task_ids.add(internals.task_id_in(metadata or {}))


def _can_be_passed_by(asker: Task) -> bool:
    """A subgraph that a node calls, or that is retried, can run on and hide what it lost."""
    return not all(task.is_subgraph and not task.is_retried for task in asker.path[:-1])


def _find_asker(task: Task, interrupt: Interrupt) -> _Asker:
    """Follow a question down from the task that lists it to the one that called `interrupt`."""
    if (number := task.number_of(interrupt)) is not None:
        return _Asker(task, not task.output and number == len(task.answers))
    below = [inner for step in task.inner for inner in step.nodes] + list(_unnamed_below(task))
    for inner in below:
        for asked in inner.interrupts:
            if asked.id == interrupt.id:
                return _find_asker(inner, asked) if not inner.output else _Asker(inner, False)
    # Its subgraph has moved on. Or else it is the task's own, and the task's name is not known.
    return _Asker(task, not task.inner and not task.output and not _took_answer(task))


def _unnamed_below(task: Task) -> Iterator[Task]:
    """An `@task` saves in its caller's step. So does a node that could not be named."""
    steps = [task.step, *task.inner] if task.name else task.inner
    return (other for step in steps for other in step.tasks if other.name is None)


def _took_answer(task: Task) -> bool:
    return task.error is not None and bool(task.answers)


def _gate(listing: Task, asker: Task) -> str:
    """An `@task` has no name in a gate, and counts as part of the node that called it."""
    names = []
    for task in asker.path:
        callers = (node.name for node in task.step.nodes if set(_ids(node)) & set(_ids(task)))
        names.append(task.name or next(callers, None))
    return "/".join(filter(None, names)) or listing.gate


def _ids(task: Task) -> Iterator[str]:
    return (interrupt.id for interrupt in task.interrupts)


def _began(step: Step) -> datetime:
    return datetime.fromisoformat(step.saved.checkpoint["ts"])


def _is_at_breakpoint(step: Step) -> bool:
    """Whether the step waits at a breakpoint that its graph was compiled with."""
    graph = step.graph
    if not graph or not step.nodes or step.saved.pending_writes:
        return False
    before, after = graph.interrupt_before_nodes, graph.interrupt_after_nodes
    if "*" in (*before, *after) or any(task.name in before for task in step.nodes):
        return True
    previous = step.previous() if after else None
    return bool(previous and any(task.name in after for task in previous.nodes))
