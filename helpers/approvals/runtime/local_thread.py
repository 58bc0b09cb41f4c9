"""A thread on a checkpointer, read from its checkpoints."""

from collections.abc import Collection, Container, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.checkpoint.base import CheckpointTuple
from langgraph.constants import END
from langgraph.pregel import Pregel
from langgraph.types import Interrupt

from ..configs import AUTHORS, as_paused, in_doubt, thread_of
from ..errors import AnswerLost, Refused, StoreError, describe
from ..outcome import Status
from ..questions import Question
from ..sync_async import Steps
from . import langgraph_internals as internals
from . import tool_calls
from .checkpoints import Saver, Step, Task
from .node_parts import unwrapped
from .ownership import other_owner
from .question_notes import Notes, as_writes, read_notes
from .reopening import forget_answer
from .repairs import has_lost_edges, led_nowhere, repair
from .threads import MOST_CLEARINGS, UPDATED, Decided, Loop, Thread, unknown_thread


@dataclass(frozen=True)
class _Asker:
    task: Task
    is_open: bool


class LocalThread(Thread):
    def __init__(
        self,
        graph: Pregel,
        config: RunnableConfig,
        loop: Loop,
        saved: CheckpointTuple | None = None,
    ) -> None:
        saver = Saver(internals.saver_of(graph), loop)
        if (saved := saved or saver.newest(thread_of(config), "")) is None:
            raise unknown_thread(config)
        self.graph, self._loop = graph, loop
        self.root = Step(saver, saved, None, graph)
        self.notes = read_notes(saved.pending_writes)
        self._in_doubt = in_doubt(config, saved.metadata, graph)
        self.config = as_paused(config, saved.metadata)
        for key in self._in_doubt:
            del self.config["configurable"][key]
        self.since = _began(self.root)
        self._steps = list(self.root.walk())
        self.tasks = {task.id: task for step in self._steps for task in step.tasks}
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
        self.stuck = self._find_stuck()

    def _find_stuck(self) -> dict[str, Question]:
        if missing := self.root.missing_nodes:
            unnamed = [task for task in self.root.tasks if not (task.name or task.output)]
            gone = [q for task in unnamed if not _took_answer(task) for q in task.interrupts]
            if gone:
                found = (q for q in gone if q.id not in self.listed)
                return {q.id: Question(q, missing[0], self.since) for q in found}
        if not self.was_updated or self.is_finished:
            return {}
        if self.listed:  # the update was to a subgraph
            return {key: question for key, question in self.listed.items() if key not in self.open}
        if (step := self._before_updates()) is None:
            return {}
        before = LocalThread(self.graph, self.config, self._loop, step.saved)
        return before.open | before.stuck

    def _before_updates(self) -> Step | None:
        step: Step | None = self.root
        while step and step.saved.metadata.get("source") == "update":
            step = step.previous()
        return None if step is self.root else step

    def skipped_gates(self, decided: Decided) -> list[str]:
        """Return the nodes that `update_state` has moved the thread past, with no decision."""
        step = None if self.is_finished else self._before_updates()
        return [
            task.gate
            for task in (step.nodes if step else ())
            if task.gate not in self.next and set(_ids(task)) - set(decided(list(_ids(task))))
        ]

    @cached_property
    def values(self) -> Any:
        if self._state is not None:
            return self._state.values
        values = self.root.saved.checkpoint["channel_values"]
        return {name: value for name, value in values.items() if not internals.is_edge(name)}

    @cached_property
    def _state(self) -> Any:
        """The state, or None if its Pydantic model or a reducer raises, so no node can start."""
        try:
            return self.root.saver.call("get_state", self.config, on=self.graph)
        except (Refused, StoreError):
            raise
        except (ValueError, TypeError, LookupError, AttributeError, NotImplementedError):
            return None

    @property
    def is_finished(self) -> bool:
        return not (self.root.nodes or self.root.missing_nodes)

    def has_work(self, decided: Container[str]) -> bool:
        if any(map(has_lost_edges, self.tasks.values())):
            return True
        if any(map(_is_at_breakpoint, self._steps)):
            return False
        waiting = {key for key in self.open if key not in decided}
        unfinished = [task for task in self.root.nodes if not task.output]
        if not unfinished:  # it stopped between its last node's end and the next checkpoint
            return not self.is_finished
        return waiting != self.listed.keys() or any(not task.interrupts for task in unfinished)

    def may_go_on(self, decided: Decided) -> bool:
        """Return whether the thread may run on.

        A breakpoint passed to `invoke` looks like a crash.
        """
        return bool(self.failures) or self.follows_a_decision(decided)

    def follows_a_decision(self, decided: Decided) -> bool:
        """Return whether the last question since the newest input has a recorded decision."""
        *_, step = self._back_to_the_last_question()
        return bool(decided([asked.id for task in step.tasks for asked in task.interrupts]))

    def work_left(self, decided: Container[str]) -> tuple[str, ...]:
        return tuple(
            task.gate
            for task in self.tasks.values()
            if task.name
            and not (task.output or task.is_replaced or (task.is_subgraph and task.inner))
            and not (task.interrupts and all(self._waits(q.id, decided) for q in task.interrupts))
        )

    def _waits(self, interrupt_id: str, answered: Container[str]) -> bool:
        return interrupt_id in self.open and interrupt_id not in answered

    def failed_beside(self, answered: Collection[str]) -> set[str]:
        """Return the failed nodes that these answers are not for, and the tasks inside them."""
        failed = {
            task.id
            for task in (self.tasks.values() if answered else ())
            if task.name
            and task.error is not None
            and not (task.output or task.has_error_handler)
            # One that failed before it read an answer is left waiting, or is given its answer.
            and not any(key in self.open for key in _ids(task))
        }
        return {
            task.id for task in self.tasks.values() if failed & {outer.id for outer in task.path}
        }

    def asker_of(self, interrupt_id: str) -> str | None:
        return asker.id if (asker := self._askers.get(interrupt_id)) else None

    def tools_of(self, question: Question) -> list[str]:
        names, asker = super().tools_of(question), self._askers.get(question.interrupt.id)
        if asker and asker.node and hasattr(unwrapped(asker.node.bound), "tools_by_name"):
            state = asker.step.saved.checkpoint["channel_values"]
            given = asker.send.arg if asker.send else state if asker.step.caller else self.values
            names += tool_calls.called_by(given)
        return names

    def input_metadata(self) -> Mapping[str, Any]:
        step = self.root
        while (metadata := step.saved.metadata).get("source") != "input":
            if metadata.get("source") == "update" and AUTHORS in metadata:
                break
            before = step.previous()
            # With durability="exit" steps are missing, and an older input could be found instead.
            if not before or before.saved.metadata.get("step") != metadata.get("step", 0) - 1:
                return {}
            step = before
        return metadata

    def check_owner(self) -> None:
        own = [
            question.value
            for task in self.root.nodes
            for question in task.interrupts
            if task.number_of(question) is not None
        ]
        if self.was_updated:
            own += [question.value for question in self.stuck.values() if "/" not in question.gate]
        if difference := other_owner(self.graph, self.root, own):
            raise Refused(
                f"Another graph paused this thread: {difference}. Use that graph.",
                Status.UNSUPPORTED,
            )

    def check_whole(self) -> None:
        if self._in_doubt:
            raise Refused(
                f"The thread saved another value for {', '.join(self._in_doubt)} than the graph's "
                "with_config has, and it may have come from metadata. Put the right one in "
                'config["configurable"].',
                Status.UNSUPPORTED,
            )
        for step in self._steps:
            if missing := step.missing_nodes:
                raise Refused(
                    f"This thread waits at {', '.join(missing)}, which this graph does not have. "
                    "Use the graph that paused it, give the node its old name again, or withdraw "
                    "the request.",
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
        """Walk back from the newest checkpoint to the last question, new input or state update."""
        step: Step | None = self.root
        while step:
            yield step
            has_asked = any(task.interrupts for task in step.tasks)
            goes_back = not has_asked and step.saved.metadata.get("source") == "loop"
            step = step.previous() if goes_back else None

    def check_answerable(self, interrupt_id: str) -> None:
        if interrupt_id in self.stuck:
            raise Refused(UPDATED, Status.NOT_PENDING)
        if problem := self.notes.get(("problem", interrupt_id)):
            raise Refused(problem, Status.UNSUPPORTED)
        asker = self._askers[interrupt_id]
        for task in filter(_is_cached, asker.path):
            raise Refused(
                f"The node {task.gate} has a cache, so an earlier answer could overrule this one. "
                "Take the cache_policy off every node that asks.",
                Status.UNSUPPORTED,
            )
        is_its_own = asker.number_of(self.listed[interrupt_id].interrupt) is not None
        if not is_its_own and asker.has_stateless_subgraph:
            raise Refused(
                f"The subgraph in {asker.gate} was compiled with checkpointer=False, so it would "
                "ask again whatever the answer. Compile it without that, and submit the request "
                "again.",
                Status.UNSUPPORTED,
            )

    def make_ready(self, context: Any, answered: Collection[str]) -> Steps[RunnableConfig]:
        yield from repair(self._steps, self.config, context, self.failed_beside(answered))
        if all(task.node and not task.step.caller for task in self._askers.values()):
            return self.config
        # A cache on a subgraph's node or on an `@task` cannot be seen, and may hold an old answer.
        return merge_configs(self.config, {"configurable": internals.WITHOUT_CACHE})

    def check_run(self, answered: Collection[str]) -> None:
        for interrupt_id in answered:
            self._check_edges_followed(self._askers[interrupt_id])

    def _check_edges_followed(self, asker: Task) -> None:
        if not any(task.is_retried or not task.is_subgraph for task in asker.path[:-1]):
            return
        step = asker.step.read_again()
        if any(task.id == asker.id and led_nowhere(task) for task in (step.tasks if step else ())):
            raise AnswerLost(
                f"An edge from {asker.gate} failed, and the retry of its subgraph skipped the "
                "step after it. Take the retry_policy off its node, and submit again."
            )

    def add_notes(self, notes: Notes) -> None:
        for writes, task_id in as_writes(notes):
            self.root.save(task_id, writes)
        self.notes |= notes

    def note_breakpoints(self) -> None:
        """Save a note of subgraphs that paused at a breakpoint, which can look like a crash."""
        for step in self._steps:
            if not (step.graph or step.saved.pending_writes) and step.nodes:
                [(writes, task_id)] = as_writes({("breakpoint", ""): True})
                step.save(task_id, writes)

    def end(self) -> None:
        """End the thread. An update alone would still follow the edges of the finished nodes."""
        for _ in range(MOST_CLEARINGS):
            try:
                self.root.saver.call("update_state", self.config, None, END, on=self.graph)
            except ValueError as error:
                reason = f"The request is closed, but its state cannot be read: {describe(error)}"
                raise Refused(reason, Status.UNSUPPORTED) from None
            root = LocalThread(self.graph, self.config, self._loop).root
            if not root.nodes:
                break
        # A join that is half met would count for the thread's next request.
        checkpoint, cleared = internals.without_edges(root.saved.checkpoint, root.saver.owner)
        if cleared:
            metadata = {**root.saved.metadata, "step": root.saved.metadata["step"] + 1}
            root.saver.call("put", root.saved.config, checkpoint, metadata, cleared)

    def failed_question(self, interrupt_id: str) -> Question | None:
        return found[1] if (found := self._failed_asker(interrupt_id)) else None

    def ask_again(self, interrupt_id: str) -> None:
        if found := self._failed_asker(interrupt_id):
            forget_answer(found[0], found[1].interrupt)

    def _failed_asker(self, interrupt_id: str) -> tuple[Task, Question] | None:
        for task in (task for step in self._steps for task in self._failed_in(step)):
            for asked in (asked for asked in task.interrupts if asked.id == interrupt_id):
                is_innermost = self.asker_of(asked.id) == task.id and not task.inner
                if task.number_of(asked) is not None or is_innermost:
                    gate = self.listed[asked.id].gate if asked.id in self.listed else task.gate
                    return task, Question(asked, gate, _began(task.step))
        return None

    def _failed_in(self, step: Step) -> Iterator[Task]:
        """The tasks that failed, or that returned something with which the graph cannot go on."""
        is_broken = step.caller.error is not None if step.caller else self._state is None
        if is_broken and step.graph and step.nodes:
            if all(task.output for task in step.nodes):  # a reducer raised
                yield from step.nodes
            elif not step.saved_tasks() and (before := step.previous()):  # no node could start
                yield from before.nodes
        for task in (task for task in step.tasks if not task.has_error_handler):
            has_taken = task.answers and not any(key in self.open for key in _ids(task))
            if has_lost_edges(task) and step.graph if task.output else task.error or has_taken:
                yield task


def _is_cached(task: Task) -> bool:
    graphs = [outer.step.graph for outer in task.path if outer.step.graph]
    if not task.node or all(graph.cache is None for graph in graphs):
        return False
    return bool(task.node.cache_policy or graphs[-1].cache_policy)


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
    """Find the `@task`s, and nodes whose name is unknown, that saved in this task's step."""
    steps = [task.step, *task.inner] if task.name else task.inner
    return (other for step in steps for other in step.tasks if other.name is None)


def _took_answer(task: Task) -> bool:
    return task.error is not None and bool(task.answers)


def _gate(listing: Task, asker: Task) -> str:
    """Return the gate's name. An `@task` counts as part of the node that called it."""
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
    """Return whether the step waits at a breakpoint that its graph was compiled with."""
    graph, writes = step.graph, step.saved.pending_writes or ()
    if ("breakpoint", "") in read_notes(writes) and len(writes) == 1:
        return True
    if not graph or not step.nodes or step.saved.pending_writes:
        return False
    before, after = graph.interrupt_before_nodes, graph.interrupt_after_nodes
    if "*" in (*before, *after) or any(task.name in before for task in step.nodes):
        return True
    previous = step.previous() if after else None
    return bool(previous and any(task.name in after for task in previous.nodes))
