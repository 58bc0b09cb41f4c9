"""The rules that are checked while a guarded run happens. `watching.py` reports its events.

1. An answer goes only to an `interrupt()` call whose payload is the one that was shown.
2. A task that goes on without reading its answer is stopped, and nothing of it is saved.
3. Approved work is not run again for the sake of another answer.
4. No answer is delivered except by the check of rule 1.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NoReturn

from langgraph.errors import GraphBubbleUp, GraphInterrupt
from langgraph.types import Interrupt

from . import langgraph_internals as internals
from . import tool_calls
from .answers import check_schema
from .checkpoints import Task
from .decisions import Decision
from .errors import Refused
from .interrupt_call import Call
from .local_thread import LocalThread
from .node_parts import has_own_code, unwrapped
from .notes import Notes
from .outcome import Status
from .payloads import changed, changes
from .steps import has_loop
from .tool_calls import ToolCall
from .values import flatten

_AGAIN = "Withdraw this request, and submit it again."
_NOT_READ = (
    "The node {0} went on without asking this question again, so it was stopped and its step was "
    "not saved. Put back what made it ask and answer again, or withdraw the request."
)
_GATED = _NOT_READ + (
    " If it is the tool itself that asks, take the call's id out of the payload, and give its "
    "arguments as fields of their own."
)
_ASKED_ANOTHER = (
    "The node {0} asked another question and did not read this answer. A subgraph does that if it "
    "is retried, or was compiled with checkpointer=False."
)
_SEVERAL_TOOLS = (
    "The node {0} runs several tool calls at once, and each answer would run them all again. "
    'Give each call its own task, with Send("{0}", [call]). ' + _AGAIN
)
_SIDE_BY_SIDE = (
    "The node {0} asks from work that it runs side by side, and each answer would run all of it "
    "again. Give each piece of work its own task, with Send or @task. " + _AGAIN
)
_TOOL_AGAIN = (
    "The node {0} called a tool after one answer and then asked again, so this answer would call "
    "that tool a second time. Call the tool in an @task or in a node of its own, and keep any "
    "retry inside the question. " + _AGAIN
)
_CANNOT_CHECK = (
    "The guard cannot check what {0} asks on this version of LangGraph, so it gave the node no "
    "answer. Install the version that this package requires."
)
# The task that last asked in this context, and how often it had asked. Work that runs side by side
# has a context for each piece, so one piece does not see that another has asked.
_LAST_ASKED: ContextVar[tuple[str, int]] = ContextVar("last_asked", default=("", 0))
Decided = Callable[[Collection[str]], dict[str, Decision]]


class Stopped(GraphBubbleUp):
    """Ends a task. LangGraph saves nothing for it, and neither retries nor handles it."""

    def __init__(self, refusal: Refused) -> None:
        super().__init__(str(refusal))
        self.refusal = refusal


@dataclass(eq=False)
class Watched:
    """An unfinished task that has asked, by itself or through a subgraph or an `@task`."""

    task: Task
    answers: list[Any]  # the saved ones, and then any that this run has given it
    name: str = ""  # known once it has started
    given: Any = None  # its input
    checked: int = 0  # how many of the answers it has read
    is_retry: bool = False  # in which LangGraph gives its subgraphs and `@task`s new ids
    thread: int | None = None  # where its own code runs, unless that is on an event loop
    asked: int = 0  # how often it has called `interrupt()`
    lost_answers: bool = False
    has_unseen_past: bool = False  # it took an earlier answer in a run that was not watched
    tools: set[str] = field(default_factory=set)  # the calls that it has started
    hazard: str = ""  # why a further answer would repeat its work
    stopped: Refused | None = None
    notes: Notes = field(default_factory=dict)  # to be saved if it does not finish


class Delivery:
    """One run of a thread, with the answers that it is to be given, by interrupt id."""

    def __init__(self, thread: LocalThread, answers: dict[str, Any], decided: Decided) -> None:
        self.thread, self.answers, self._decided = thread, answers, decided
        self._waiting = thread.open.keys() - answers.keys()
        # LangGraph starts every waiting task again. These must not be passed by, or repeat work.
        self._left_alone = {key for key in self._waiting if ("problem", key) in thread.notes}
        self._left_alone.update(decided(self._waiting))
        self.refusals: dict[str, Refused] = {}  # by interrupt id: answers that do not stand
        self.held = thread.failed_beside(answers)  # task ids, which only `recover` runs again
        self.replaced: set[str] = set()  # those of the refused that an earlier run had used
        self.met_breakpoint = False  # in a subgraph
        self._read: set[str] = set()
        self._asked_again: set[str] = set()
        self._watched: dict[str, Watched] = {}
        self._known: set[str] = set()  # tasks that have saved something
        self._turn = threading.RLock()

    # Events of the checkpointer.

    def loaded(self, tasks: Iterable[Task]) -> dict[str, Watched]:
        """Begin to watch those tasks of a step that have asked and will run again."""
        found = {}
        for task in tasks:
            self._known.add(task.id)
            if task.interrupts and not (task.output or task.has_error_handler):
                new = Watched(task, list(task.answers))
                found[task.id] = self._watched.setdefault(task.id, new)
        return found

    def starts_subgraph(self, task_id: str) -> None:
        """The task calls a subgraph that it had not called when it asked."""
        watched = self._watched.get(task_id)
        if watched and not watched.is_retry and self._own_unread(watched):
            self._stop(watched, _NOT_READ)
        self.returned_to(task_id)

    def saving(self, task_id: str, writes: Any) -> tuple[Notes, list[tuple[str, Any]]]:
        """Return the notes to save first, and those of the task's writes that may be saved."""
        writes = [(c, list(value) if c == internals.RESUME else value) for c, value in writes]
        if (watched := self._watched.get(task_id)) is None:
            return {}, writes
        saved = dict(writes)
        with self._turn:
            try:
                if not saved.keys() <= {internals.INTERRUPT, internals.RESUME, internals.ERROR}:
                    self.ends(task_id)  # from a cache, by Command.PARENT, or to an error handler
                    return {}, writes
                asked = [question.id for question in saved.get(internals.INTERRUPT, ())]
                self._check_was_heard(watched, asked)
            except Stopped:
                return {}, []
            self._asked_again.update(asked)
            if watched.hazard:
                problem = watched.hazard.format(watched.name)
                watched.notes.update({("problem", key): problem for key in asked})
            if watched.lost_answers:
                writes = [write for write in writes if write[0] != internals.RESUME]
                writes.append((internals.RESUME, list(watched.answers)))
            return dict(watched.notes), writes

    def leaves(self, checkpoint_id: str | None) -> None:
        """The step that began at this checkpoint is about to be saved."""
        for watched in list(self._watched.values()):
            if watched.task.step.saved.checkpoint["id"] == checkpoint_id:
                self.ends(watched.task.id)

    # Events of a task.

    def starts(self, task_id: str, name: str, given: Any, caller_id: str, is_call: bool) -> None:
        """A node or an `@task` starts. `is_call` is for an `@task`."""
        if caller := self._watched.get(caller_id):
            self._check_running(caller)
            is_new = is_call and task_id not in self._known and not caller.is_retry
            if is_new and self._awaits(caller):
                self._stop(caller, _NOT_READ)
        if task_id in self.held:
            raise GraphInterrupt  # which ends the task, and saves nothing
        if (watched := self._watched.get(task_id)) is None:
            return
        self._check_running(watched)
        if {question.id for question in watched.task.interrupts} <= self._left_alone:
            raise GraphInterrupt(watched.task.interrupts)
        watched.is_retry, watched.name = bool(watched.name), name
        watched.checked = watched.asked = 0
        watched.thread = None if has_loop() else threading.get_ident()
        # In the functional API, a model's message is the result of an `@task`.
        results = [value for other in watched.task.step.saved_tasks() for _, value in other.output]
        watched.given = given if is_call else {"input": given, "results": results}
        if self._tool_node(task_id) and tool_calls.has_several(given):
            self._stop(watched, _SEVERAL_TOOLS, is_final=True)

    def goes_on(self, task_id: str) -> None:
        """A later part of the task starts, such as its router, so the earlier ones have ended."""
        if watched := self._watched.get(task_id):
            _LAST_ASKED.set((task_id, watched.asked))

    def asks(self, watched: Watched, call: Call) -> list[Any]:
        """Return the answers that the task may have, now that it has made this call."""
        with self._turn:
            self._check_running(watched)
            watched.asked = call.number + 1
            if watched.thread == threading.get_ident() and not has_loop():
                _LAST_ASKED.set((watched.task.id, call.number))
            follows = call.number == 0 or _LAST_ASKED.get() == (watched.task.id, call.number)
            _LAST_ASKED.set((watched.task.id, call.number + 1))
            is_new = call.id in self.answers and call.id not in {*self.refusals, *self._read}
            if not follows:
                watched.hazard = watched.hazard or _SIDE_BY_SIDE
                if is_new or call.number < len(watched.answers):
                    self._stop(watched, _SIDE_BY_SIDE, is_final=True)
            if is_new and call.number == len(watched.answers):
                watched.answers.append(deepcopy(self.answers[call.id]))
            if call.number < len(watched.answers):
                self._deliver(watched, call)
            elif call.id in self._waiting and self._changes(self.thread.open[call.id].value, call):
                watched.notes["changed", call.id] = True
            return watched.answers[: watched.checked]

    def starts_tool(self, task_id: str, call: ToolCall) -> None:
        if (watched := self._watched.get(task_id)) is None:
            return
        with self._turn:
            self._check_running(watched)
            if not self._unread(watched):
                return
            if call.id and not call.is_inside_a_tool:
                watched.tools.add(call.id)
            is_shared = call.is_from_tool_node and tool_calls.is_one_of_several(
                call.id, watched.given
            )
            if is_shared or len(watched.tools) > 1:
                self._stop(watched, _SEVERAL_TOOLS, is_final=True)
            if not self._own_unread(watched):
                return
            if watched.has_unseen_past:
                self._stop(watched, _TOOL_AGAIN, is_final=True)
            has_middleware = has_own_code(internals.tool_middleware(self._tool_node(task_id)))
            if any(tool_calls.is_gated(call, q.value, has_middleware) for q in self._own(watched)):
                self._stop(watched, _GATED)

    def ran_tool(self, task_id: str) -> None:
        """A tool has returned or failed, and nothing keeps it from running again."""
        watched = self._watched.get(task_id)
        if watched and (watched.checked or self._sent(watched) & self._read):
            watched.hazard = watched.hazard or _TOOL_AGAIN

    def starts_effect(self, task_ids: Collection[str]) -> None:
        """The ledger is about to run a new effect, in the last of these nested tasks."""
        *outer, inner = (self._watched.get(task_id) for task_id in task_ids)
        for watched in filter(None, (*outer, inner)):
            self._check_running(watched)
            if self._own_unread(watched) or (watched is inner and self._awaits(watched)):
                self._stop(watched, _NOT_READ)

    def ends(self, task_id: str) -> None:
        if watched := self._watched.get(task_id):
            self._check_running(watched)
            if self._unread(watched):
                self._stop(watched, _NOT_READ)

    def was_stopped(self, task_id: str) -> None:
        """A task that only waits goes on waiting, and does not spoil its neighbour's answer."""
        if (watched := self._watched.get(task_id)) and self._only_waits(watched):
            raise GraphInterrupt(watched.task.interrupts)

    def returned_to(self, task_id: str) -> None:
        """Something that the task called has been saved, and would outlast a new answer."""
        if (
            (watched := self._watched.get(task_id))
            and watched.checked
            and not self._unread(watched)
        ):
            watched.notes.update({("used", q.id): True for q in self._own(watched)})

    # After the run.

    def close(self) -> None:
        """After a run that did not fail: refuse each answer that came to nothing."""
        for key in self.answers.keys() - self._read - self.refusals.keys():
            gate = self.thread.listed[key].gate
            words = _CANNOT_CHECK if key in self._asked_again else _ASKED_ANOTHER
            self.refusals[key] = Refused(words.format(gate), Status.UNSUPPORTED)
        for watched in self._watched.values():
            if not self._only_waits(watched):
                self._check_running(watched)

    def problems(self) -> Notes:
        """Notes on the questions that this run found to be unanswerable."""
        return {
            ("problem", key): str(watched.stopped)
            for watched in self._watched.values()
            if watched.stopped and watched.hazard
            for key in self._sent(watched) - self._read
        }

    # Rule 1.

    def _deliver(self, watched: Watched, call: Call) -> None:
        notes = self.thread.notes
        if call.id in self.answers:
            shown = [self.thread.listed[call.id].value]
        elif ("shown", call.id) in notes:
            shown = [notes["shown", call.id]]
        else:
            shown = [decision.proposal for decision in self._decided([call.id]).values()]
            watched.has_unseen_past = True
        try:
            for payload in shown:  # none, if a plain resume gave the answer
                if what := self._changes(payload, call):
                    raise changed(what)
            check_schema(watched.answers[call.number], call.schema)
        except Refused as refusal:
            # The later answers were given in the light of this one, so they go too.
            numbers = range(call.number, len(watched.answers))
            later = {internals.interrupt_id(call.namespace, number) for number in numbers}
            for key in later | (self._sent(watched) - self._read):
                self.refusals[key] = refusal
                if refusal.status is Status.CHANGED:
                    watched.notes["changed", key] = True
            self.replaced |= later - self.answers.keys()
            del watched.answers[call.number :]
            watched.checked, watched.lost_answers = min(watched.checked, call.number), True
            self._read -= later
        else:
            self._read.add(call.id)
            watched.checked = call.number + 1
            if ("shown", call.id) not in notes or call.id in self.answers:
                watched.notes["shown", call.id] = flatten(shown[0] if shown else call.payload)

    def _changes(self, shown: Any, call: Call) -> str:
        may_change = self.thread.notes.get(("may_change", call.id), ())
        if not changes(shown, call.payload, may_change):
            return ""
        # What was shown has been through the checkpointer, which can change an object's form.
        serde = self.thread.root.saver.owner.serde
        return changes(shown, serde.loads_typed(serde.dumps_typed(call.payload)), may_change)

    # Rules 2 and 4.

    def _sent(self, watched: Watched) -> set[str]:
        return self.answers.keys() & {question.id for question in watched.task.interrupts}

    def _own(self, watched: Watched) -> list[Interrupt]:
        asked = watched.task.interrupts
        return [q for q in asked if self.thread.asker_of(q.id) == watched.task.id]

    def _unread(self, watched: Watched) -> bool:
        """Whether an answer waits for this task, or for a subgraph or an `@task` of it."""
        return self._own_unread(watched) or bool(self._sent(watched) - self._read)

    def _own_unread(self, watched: Watched) -> bool:
        own = self._sent(watched) & {question.id for question in self._own(watched)}
        has_saved = bool(watched.name) and watched.checked < len(watched.answers)
        has_not_asked = self._only_waits(watched) and watched.asked <= len(watched.answers)
        return has_saved or has_not_asked or watched.lost_answers or bool(own - self._read)

    def _only_waits(self, watched: Watched) -> bool:
        """Whether the task was started for a neighbour's answer, and has none of its own."""
        is_asker = any(question.id in self._waiting for question in self._own(watched))
        return bool(watched.name) and is_asker and not self._sent(watched)

    def _awaits(self, watched: Watched) -> bool:
        """Whether the task cannot yet have got further than where it paused."""
        sent = self._sent(watched)
        return self._own_unread(watched) or bool(sent and not sent & self._read)

    def _tool_node(self, task_id: str) -> Any:
        task = self.thread.task(task_id)
        bound = task and task.node and unwrapped(task.node.bound)
        return bound if hasattr(bound, "tools_by_name") else None

    def _check_was_heard(self, watched: Watched, asked: list[str]) -> None:
        """A task that asks from its start unchecked would overwrite where it had got to."""
        if asked and watched.name and watched.task.answers and not watched.asked:
            self._stop(watched, _CANNOT_CHECK)

    def _check_running(self, watched: Watched) -> None:
        if watched.stopped:
            raise Stopped(watched.stopped)

    def _stop(self, watched: Watched, words: str, *, is_final: bool = False) -> NoReturn:
        """`is_final` is for a task that no answer can ever be given to."""
        task = self.thread.task(watched.task.id)
        name = watched.name or (task and task.name) or "that asked"
        status = Status.CHANGED if words.startswith(_NOT_READ) else Status.UNSUPPORTED
        watched.stopped = Refused(words.format(name), status)
        watched.hazard = words if is_final else ""
        for key in self._sent(watched) - self._read:
            self.refusals.setdefault(key, watched.stopped)
        raise Stopped(watched.stopped)
