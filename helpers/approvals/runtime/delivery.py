"""The rules that are checked while a guarded run happens. `run_events.py` reports its events.

1. An answer goes only to an `interrupt()` call whose payload is the one that was shown.
2. A task that goes on without reading its answer is stopped, and nothing of it is saved.
3. Approved work is not run again for the sake of another answer.
4. No answer is delivered except by the check of rule 1.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from contextvars import ContextVar
from copy import deepcopy
from typing import Any

from langgraph.errors import GraphInterrupt

from ..answering.answer_checks import check_schema
from ..decisions import Decision
from ..errors import Refused
from ..outcome import Status
from ..sync_async import running_loop
from ..values import flatten
from . import langgraph_internals as internals
from . import paused_task as because
from . import tool_calls
from .checkpoints import Task
from .interrupt_call import Call
from .local_thread import LocalThread
from .node_parts import has_own_code, unwrapped
from .paused_task import PausedTask, Stopped
from .payloads import changed, changes
from .question_notes import Notes
from .tool_calls import ToolCall

Decided = Callable[[Collection[str]], dict[str, Decision]]
# The task that last asked in this context, and how often it had asked. Work that runs side by side
# has a context for each piece, so one piece does not see that another has asked.
_LAST_ASKED: ContextVar[tuple[str, int]] = ContextVar("last_asked", default=("", 0))


class Delivery:
    """One run of a thread, with the answers that it is to be given, by interrupt id."""

    def __init__(self, thread: LocalThread, answers: dict[str, Any], decided: Decided) -> None:
        self.thread, self.answers, self._decided = thread, answers, decided
        self.held = thread.failed_beside(answers)  # task ids, which only `recover` runs again
        self.replaced: set[str] = set()  # the refused answers that an earlier run had used
        self.met_breakpoint = False  # in a subgraph
        self._waiting = thread.open.keys() - answers.keys()
        # LangGraph starts every waiting task again. These would miss a decision, or repeat work.
        self._left_alone = {key for key in self._waiting if ("problem", key) in thread.notes}
        self._left_alone.update(decided(self._waiting))
        self._refused: dict[str, Refused] = {}
        self._read: set[str] = set()
        self._asked_again: set[str] = set()
        self._paused: dict[str, PausedTask] = {}
        self._known: set[str] = set()  # the tasks that had saved something
        self._turn = threading.RLock()

    # Events of the checkpointer.

    def loaded(self, tasks: Iterable[Task]) -> dict[str, PausedTask]:
        """Return, by id, those tasks of a step that have asked and will run again."""
        found = {}
        for task in tasks:
            self._known.add(task.id)
            if task.interrupts and not (task.output or task.has_error_handler):
                found[task.id] = self._paused.setdefault(task.id, self._watch(task))
        return found

    def starts_subgraph(self, task_id: str) -> None:
        """Check a task that calls a subgraph which it had not called before it paused."""
        task = self._paused.get(task_id)
        if task and task.attempts == 1 and task.must_ask:
            task.stop(because.NOT_READ)
        self.saved_for(task_id)

    def saving(self, task_id: str, writes: Any) -> tuple[Notes, list[tuple[str, Any]]]:
        """Return the notes to save first, and those of the task's writes that may be saved."""
        writes = [(c, list(value) if c == internals.RESUME else value) for c, value in writes]
        if (task := self._paused.get(task_id)) is None:
            return {}, writes
        saved = dict(writes)
        asked = [question.id for question in saved.get(internals.INTERRUPT, ())]
        with self._turn:
            try:
                if not saved.keys() <= {internals.INTERRUPT, internals.RESUME, internals.ERROR}:
                    self.ends(task_id)  # from a cache, by Command.PARENT, or to an error handler
                    return {}, writes
                if asked and task.attempts and task.saved.answers and not task.asked:
                    task.stop(because.CANNOT_CHECK)  # it would overwrite where it had got to
            except Stopped:
                return {}, []
            self._asked_again.update(asked)
            for key in asked if task.repeats_work else ():
                task.notes["problem", key] = task.repeats_work.format(task.name)
            if task.lost_answers:
                writes = [write for write in writes if write[0] != internals.RESUME]
                writes.append((internals.RESUME, list(task.answers)))
            return dict(task.notes), writes

    def leaves(self, checkpoint_id: str | None) -> None:
        """Check the step that began at this checkpoint, just before it is saved."""
        for task_id, task in list(self._paused.items()):
            if task.saved.step.saved.checkpoint["id"] == checkpoint_id:
                self.ends(task_id)

    # Events of a task.

    def starts(self, task_id: str, name: str, given: Any, caller_id: str, is_call: bool) -> None:
        """Check a node that is starting, or an `@task` if `is_call` is true."""
        if caller := self._paused.get(caller_id):
            caller.check_running()
            is_new = is_call and task_id not in self._known and caller.attempts == 1
            if is_new and not caller.may_begin_work:
                caller.stop(because.NOT_READ)
        if task_id in self.held:
            raise GraphInterrupt  # which ends the task, and saves nothing
        if (task := self._paused.get(task_id)) is None:
            return
        task.check_running()
        if {question.id for question in task.saved.interrupts} <= self._left_alone:
            raise GraphInterrupt(task.saved.interrupts)
        task.name, task.given, task.attempts = name, given, task.attempts + 1
        task.checked = task.asked = 0
        task.thread = None if running_loop() else threading.get_ident()
        if self._tool_node(task_id) and tool_calls.has_several(given):
            task.stop(because.SEVERAL_TOOLS)

    def goes_on(self, task_id: str) -> None:
        """Check a task whose function has ended, as a later part such as its router starts."""
        if task := self._paused.get(task_id):
            _LAST_ASKED.set((task_id, task.asked))

    def asks(self, task: PausedTask, call: Call) -> list[Any]:
        """Return the answers that the task may read in this call to `interrupt()`."""
        with self._turn:
            task.check_running()
            task.asked = call.number + 1
            is_new = call.id in task.unread and call.id not in self._refused
            if not _follows_the_last(task, call):
                task.repeats_work = task.repeats_work or because.SIDE_BY_SIDE
                if is_new or call.number < len(task.answers):
                    task.stop(because.SIDE_BY_SIDE)
            if is_new and call.number == len(task.answers):
                task.answers.append(deepcopy(self.answers[call.id]))
            if call.number < len(task.answers):
                self._deliver(task, call)
            elif call.id in self._waiting and self._changes(self.thread.open[call.id].value, call):
                task.notes["changed", call.id] = True
            return task.answers[: task.checked]

    def starts_tool(self, task_id: str, call: ToolCall) -> None:
        if (task := self._paused.get(task_id)) is None:
            return
        with self._turn:
            task.check_running()
            if task.may_end:
                return
            if call.id and not call.is_inside_a_tool:
                task.tools.add(call.id)
            if len(task.tools) > 1 or self._has_neighbours(task, call):
                task.stop(because.SEVERAL_TOOLS)
            if task.must_ask and task.has_unseen_past:
                task.stop(because.TOOL_AGAIN)
            has_middleware = has_own_code(internals.tool_middleware(self._tool_node(task_id)))
            is_gated = any(tool_calls.is_gated(call, q.value, has_middleware) for q in task.own)
            if task.must_ask and is_gated:
                task.stop(because.GATED)

    def ran_tool(self, task_id: str) -> None:
        """Note that a tool has returned or failed, and would run again with its task."""
        task = self._paused.get(task_id)
        if task and (task.checked or task.sent & self._read):
            task.repeats_work = task.repeats_work or because.TOOL_AGAIN

    def starts_effect(self, task_ids: Collection[str]) -> None:
        """Check a new side effect that the ledger is about to run in the last of these tasks."""
        *outer, inner = map(self._paused.get, task_ids)
        for task in filter(None, (*outer, inner)):
            task.check_running()
            if task.must_ask or (task is inner and not task.may_begin_work):
                task.stop(because.NOT_READ)

    def saved_for(self, task_id: str) -> None:
        """Note that something the task called has saved work that a new answer cannot undo."""
        if (task := self._paused.get(task_id)) and task.checked and task.may_end:
            task.notes.update({("used", question.id): True for question in task.own})

    def ends(self, task_id: str) -> None:
        if task := self._paused.get(task_id):
            task.check_running()
            if not task.may_end:
                task.stop(because.NOT_READ)

    def was_stopped(self, task_id: str) -> None:
        """Note a stopped task. One with no answer keeps waiting, and other answers still count."""
        if (task := self._paused.get(task_id)) and task.only_waits:
            raise GraphInterrupt(task.saved.interrupts)

    # After the run.

    def close(self) -> None:
        """After a run that did not fail, refuse each answer that was not used."""
        for key in self.answers.keys() - self._read - self.refusals().keys():
            words = because.CANNOT_CHECK if key in self._asked_again else because.ASKED_ANOTHER
            gate = self.thread.listed[key].gate
            self._refused[key] = Refused(words.format(gate), Status.UNSUPPORTED)
        for task in self._paused.values():
            if not task.only_waits:
                task.check_running()

    def refusals(self) -> dict[str, Refused]:
        """Return the refused answers, by interrupt id."""
        tasks = self._paused.values()
        stopped = {key: task.stopped for task in tasks if task.stopped for key in task.unread}
        return stopped | self._refused

    def problems(self) -> Notes:
        """Notes on the questions that this run found to be unanswerable."""
        tasks = [task for task in self._paused.values() if task.stopped and task.repeats_work]
        return {("problem", key): str(task.stopped) for task in tasks for key in task.unread}

    def _watch(self, saved: Task) -> PausedTask:
        own = [q for q in saved.interrupts if self.thread.asker_of(q.id) == saved.id]
        sent = self.answers.keys() & {question.id for question in saved.interrupts}
        only_waits = not sent and any(question.id in self._waiting for question in own)
        named = self.thread.tasks.get(saved.id)
        name = named.name if named and named.name else "that asked"
        return PausedTask(saved, name, own, sent, only_waits, self._read, list(saved.answers))

    def _deliver(self, task: PausedTask, call: Call) -> None:
        """Rule 1. A refused answer is taken out of the list, so that the call asks again."""
        notes = self.thread.notes
        if call.id in self.answers:
            shown = [self.thread.listed[call.id].value]
        elif ("shown", call.id) in notes:
            shown = [notes["shown", call.id]]
        else:  # none, if a plain resume gave the answer
            shown = [decision.proposal for decision in self._decided([call.id]).values()]
            task.has_unseen_past = True
        try:
            if shown and (what := self._changes(shown[0], call)):
                raise changed(what)
            check_schema(task.answers[call.number], call.schema)
        except Refused as refusal:
            self._refuse_from(task, call, refusal)
        else:
            self._read.add(call.id)
            task.checked = call.number + 1
            if ("shown", call.id) not in notes or call.id in self.answers:
                task.notes["shown", call.id] = flatten(shown[0] if shown else call.payload)

    def _refuse_from(self, task: PausedTask, call: Call, refusal: Refused) -> None:
        """Refuse this answer and the task's later ones, which depended on it."""
        numbers = range(call.number, len(task.answers))
        later = {internals.interrupt_id(call.namespace, number) for number in numbers}
        for key in later | task.unread:
            self._refused[key] = refusal
            if refusal.status is Status.CHANGED:
                task.notes["changed", key] = True
        self.replaced |= later - self.answers.keys()
        self._read -= later
        del task.answers[call.number :]
        task.checked, task.lost_answers = min(task.checked, call.number), True

    def _changes(self, shown: Any, call: Call) -> str:
        may_change = self.thread.notes.get(("may_change", call.id), ())
        if not changes(shown, call.payload, may_change):
            return ""
        # What was shown has been through the checkpointer, which can change an object's form.
        serde = self.thread.root.saver.owner.serde
        return changes(shown, serde.loads_typed(serde.dumps_typed(call.payload)), may_change)

    def _has_neighbours(self, task: PausedTask, call: ToolCall) -> bool:
        """Return whether the `ToolNode` that starts this call was given others too."""
        given, named = task.given, self.thread.tasks.get(task.saved.id)
        if call.is_from_tool_node and named and named.name:
            # In the functional API, a model's message is the result of an `@task`.
            results = [value for t in named.step.tasks if not t.name for _, value in t.output]
            given = {"input": given, "results": results}
        return call.is_from_tool_node and tool_calls.is_one_of_several(call.id, given)

    def _tool_node(self, task_id: str) -> Any:
        task = self.thread.tasks.get(task_id)
        bound = task and task.node and unwrapped(task.node.bound)
        return bound if hasattr(bound, "tools_by_name") else None


def _follows_the_last(task: PausedTask, call: Call) -> bool:
    """Return whether the task's previous question was asked before this one, not in parallel."""
    is_own_thread = task.thread == threading.get_ident() and not running_loop()
    follows = _LAST_ASKED.get() == (task.saved.id, call.number)
    _LAST_ASKED.set((task.saved.id, call.number + 1))
    return call.number == 0 or is_own_thread or follows
