"""Resuming a graph with recorded decisions, while holding the thread's lock."""

import asyncio
import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import aclosing, closing, contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.runtime import RunControl
from langgraph.types import Command

from .. import sync_async
from ..configs import latest, thread_of
from ..decisions import Decision, Trail
from ..errors import Refused, StoreError, describe
from ..outcome import Status
from ..questions import Question
from ..runtime import langgraph_internals as internals
from ..runtime.delivery import Delivery
from ..runtime.graph_checks import check_graph, is_remote
from ..runtime.local_thread import LocalThread
from ..runtime.paused_task import Stopped
from ..runtime.payloads import changed, changes
from ..runtime.remote_thread import RemoteThread, for_the_server, is_invalid_answer
from ..runtime.run_events import delivering, watched
from ..runtime.siblings import FailureWaits
from ..runtime.threads import Loop, Thread
from ..stopping import ctrl_c_held_back, release_after, stop_gently
from ..stores.checkpointer import StoreCheckpointer
from ..stores.fence import fenced
from ..stores.memory import MemoryTrail
from ..stores.store import Store
from ..stores.trail import DatabaseTrail
from ..sync_async import Steps, Wait
from .answer_checks import invalid
from .events import Events
from .guard import guard_of, unguarded
from .tracing import traced

T = TypeVar("T")
OnPart = Callable[[Any], Any] | None
_MODES = ["updates", "values", "messages", "custom"]


class _Control(RunControl):
    """Drains when the guard or the caller asks. The caller's control may serve other runs too."""

    def __init__(self, callers: RunControl | None) -> None:
        super().__init__()
        self._callers = callers or RunControl()

    @property
    def drain_requested(self) -> bool:
        return super().drain_requested or self._callers.drain_requested

    @property
    def drain_reason(self) -> str | None:
        return super().drain_reason or self._callers.drain_reason


class Run:
    """One call of the guard on one thread: it takes the lock, reads the thread and resumes it."""

    def __init__(
        self,
        graph: Any,
        config: RunnableConfig,
        store: Store | None,
        on_part: OnPart = None,
        context: Any = None,
        options: dict[str, Any] | None = None,  # for `stream`, from the caller of a guarded graph
    ) -> None:
        self.is_guarded = unguarded(graph) is not graph
        self.guard, graph = guard_of(graph), unguarded(graph)
        check_graph(graph)
        self.graph, self.config, self.thread_id = graph, latest(config), thread_of(config)
        self._given_config = config
        self.trail = _trail_for(graph, self.guard.own("store", store))
        self.events = Events(self.thread_id, self.guard.on_event)
        self.lock = self.trail.lock(self.thread_id)
        self.on_part, self.context = on_part, context
        self.loop: Loop = None
        self.remark = ""
        self.voided: dict[str, Refused] = {}  # by interrupt id: decisions that were taken back
        self._delivery: Delivery | None = None
        self.callers_options = options
        self.control = _Control((options or {}).get("control"))
        self._is_loop_ending = False
        self._open_before: dict[str, Question] = {}
        self.has_moved = False  # whether this call may have changed what the thread asks

    @property
    def called_with(self) -> RunnableConfig:
        """The caller's config, on top of the graph's own."""
        return internals.full_config(self.graph.config, self._given_config)

    def reviewer(self, given: Any) -> Any:
        """Return the reviewer who was passed, or else the one whom a guarded graph finds."""
        is_found = given is None and self.guard.reviewer
        return self.guard.reviewer_of(self.called_with) if is_found else given

    @property
    def has_failed_step(self) -> bool:
        """Whether the last run left an earlier failed node for `recover` to run."""
        return bool(self._delivery and self._delivery.held)

    def do(self, rule: Steps[T]) -> T:
        try:
            with self.lock.guarding():
                return sync_async.run(rule)
        finally:
            self.events.announce()

    async def ado(self, rule: Steps[T]) -> T:
        self.loop = self.lock.loop = asyncio.get_running_loop()
        try:
            return await stop_gently(rule, self.lock, self.control.request_drain)
        finally:
            if self.events.are_wanted:  # not in the guard's pool, which a slow listener would fill
                await asyncio.to_thread(self.events.announce)

    def take(self) -> Steps[Thread]:
        """Lock the thread and read it. Call `release` afterwards, even if this raises."""
        yield from self.lock.acquire()
        thread = self.read()
        with self.trail.explained():
            # Unfinished work may still be running in a process that has only lost its connection.
            while self.lock.seconds_in_doubt() and thread.has_work(self.decided(thread.listed)):
                yield from self.lock.step_aside()
                thread = self.read()
        self._open_before = thread.open
        return thread

    def release(self) -> None:
        if self.loop and self._is_loop_ending:
            release_after(self.loop, self.lock)
            return
        try:
            if self.has_moved and self.events.are_wanted:
                with suppress(Refused, StoreError):
                    self.events.asked(self._new_questions())
        finally:
            self.lock.release()

    def _new_questions(self) -> list[Question]:
        waiting, before = self.read().open, self._open_before
        decided = self.decided(waiting)
        return [
            question
            for key, question in waiting.items()
            if key not in decided
            and (key not in before or changes(before[key].value, question.value))
        ]

    def record(self, line: Decision) -> None:
        self.trail.add(line)
        self.events.recorded(line)

    @contextmanager
    def reporting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.events.failed(error)
            raise

    def read(self) -> Thread:
        kind = RemoteThread if is_remote(self.graph) else LocalThread
        with self.trail.explained():
            return kind(self.graph, self.config, self.loop)

    def decided(self, interrupt_ids: Collection[str]) -> dict[str, Decision]:
        lines = self.trail.about(self.thread_id, interrupt_ids)
        return {line.interrupt_id: line for line in lines if line.binds}

    def start(self, input: Any, config: RunnableConfig) -> Steps[None]:
        """Run a local graph with new input."""
        self.has_moved = True
        config = internals.saved_by(fenced(self.graph.checkpointer, self.lock), config)
        yield self._run_locally(input, config)

    def _run_locally(self, input: Any, config: RunnableConfig) -> Wait:
        run = input, config, {"control": self.control}
        return Wait(partial(self._stream, *run), partial(self._astream, *run), patience=None)

    def send(self, thread: Thread, decisions: list[Decision]) -> Steps[None]:
        """Run to the next pause or to the end. Void each decision that its node did not read."""
        answers = {decision.interrupt_id: decision.answer for decision in decisions}
        self.has_moved = True
        config = yield from thread.make_ready(self.context, answers)
        config = traced(config, decisions)
        if not isinstance(thread, LocalThread):
            yield from self._send_to_server(thread, config, decisions)
            return
        delivery = Delivery(thread, answers, self.decided)
        is_limited = "max_concurrency" in {*config, *(self.graph.config or ())}
        waits = FailureWaits(is_async=bool(self.loop), has_pool=is_limited or not self.loop)
        self._delivery = delivery
        config = watched(config, self.graph.checkpointer, delivery, waits, self.lock)
        try:
            yield self._run_locally(None, config)
            delivery.close()
        except Stopped as stop:
            if not answers.keys() & delivery.refusals():
                raise stop.refusal from None
        finally:
            thread.add_notes(delivery.problems())
            for key, refusal in delivery.refusals().items():
                self._void(key, refusal, was_used=key in delivery.replaced)
        if delivery.met_breakpoint:
            LocalThread(self.graph, self.config, self.loop).note_breakpoints()
        thread.check_run(answers.keys() - delivery.refusals().keys())

    def _send_to_server(
        self, thread: Thread, config: RunnableConfig, decisions: list[Decision]
    ) -> Steps[None]:
        answers = {decision.interrupt_id: decision.answer for decision in decisions}
        config, options = for_the_server(config, self.context)
        command: Command | None = Command(resume=answers) if answers else None
        run = command, config, options
        try:
            yield Wait(partial(self._stream, *run), partial(self._astream, *run))
        except Exception as error:
            if not is_invalid_answer(error):
                raise
            # A later node may have resumed some other graph badly. These answers were then used.
            thread = self.read()
            unused = [decision for decision in decisions if decision.interrupt_id in thread.open]
            if not unused:
                raise
            if len(decisions) == 1:
                self._void(decisions[0].interrupt_id, invalid())
                return
            for decision in unused:  # one at a time, to tell whose it was
                yield from self.send(self.read(), [decision])
        else:
            thread.check_run(answers)

    def send_recorded(self) -> Steps[None]:
        """Send each recorded decision whose question the graph has just asked again.

        Call this only after a run that did not fail. Before that, a server can still list a
        question whose answer it has saved, and would give a second copy to the next question.
        """
        sent: set[str] = set()
        while True:
            thread = self.read()
            due = self.decided(thread.open.keys() - sent)
            if not due:
                return
            sent |= due.keys()
            for key, decision in list(due.items()):
                try:
                    may_change = thread.notes.get(("may_change", key), ())
                    if what := changes(decision.proposal, thread.open[key].value, may_change):
                        thread.add_notes({("changed", key): True})
                        raise changed(what)
                    thread.check_answerable(key)
                except Refused as refusal:
                    self._void(due.pop(key).interrupt_id, refusal)
            if due:
                yield from self.send(thread, list(due.values()))

    def _options(self, more: dict[str, Any]) -> dict[str, Any]:
        if self.callers_options is not None:
            return {**self.callers_options, "durability": "sync", **more}
        return {
            "stream_mode": _MODES if self.on_part is not None else [],
            "subgraphs": self.on_part is not None,
            "durability": "sync",
            "version": "v2",
            "context": self.context,
            **more,
        }

    def _stream(self, command: Any, config: RunnableConfig, options: Any) -> None:
        """Stream the run to `on_part`. The stream is always closed, so no node is left running."""
        drain = self.control.request_drain
        with (
            delivering(self._delivery),
            nullcontext() if is_remote(self.graph) else ctrl_c_held_back(drain),
            closing(self.graph.stream(command, config, **self._options(options))) as parts,
        ):
            for part in parts:
                try:
                    if self.on_part is not None:
                        self.on_part(part)
                except Exception as error:
                    self._stop_showing(error)

    async def _astream(self, command: Any, config: RunnableConfig, options: Any) -> None:
        try:
            stream = self.graph.astream(command, config, **self._options(options))
            with delivering(self._delivery):
                async with aclosing(stream) as parts:
                    async for part in parts:
                        await self._ashow(part)
        except asyncio.CancelledError:
            self._is_loop_ending = not is_remote(self.graph)  # nothing else cancels a local run
            raise

    async def _ashow(self, part: Any) -> None:
        try:
            shown = self.on_part(part) if self.on_part is not None else None
            if inspect.isawaitable(shown):
                await shown
        except Exception as error:
            self._stop_showing(error)

    def _stop_showing(self, error: Exception) -> None:
        self.on_part = None
        self.remark = f"on_part raised {describe(error)}, and was not called again."

    def _void(self, interrupt_id: str, refusal: Refused, was_used: bool = False) -> None:
        for decision in self.decided([interrupt_id]).values():
            void = replace(decision, refusal=str(refusal))
            self.trail.void(replace(decision, kind="replaced") if was_used else void)
            self.events.voided(decision, refusal.outcome())
        self.voided[interrupt_id] = refusal


def _trail_for(graph: Any, store: Store | None) -> Trail:
    saver = getattr(graph, "checkpointer", None)
    if not isinstance(store, Store | None):
        raise Refused("store must be what open_store returns.", Status.UNSUPPORTED)
    if not isinstance(saver, StoreCheckpointer):
        return MemoryTrail(graph) if store is None else store.trail
    if store is not None and store.trail.database.name != saver.database.name:
        raise Refused(
            "This graph saves in one store, and was given another, whose locks would not keep "
            "its other callers out. Leave out store=.",
            Status.UNSUPPORTED,
        )
    is_its_own = store is not None and store.trail.database is saver.database
    return store.trail if store and is_its_own else DatabaseTrail(saver.database)
