"""Driving a graph on from recorded decisions, under the thread's lock."""

import asyncio
import inspect
from collections.abc import Callable, Collection
from contextlib import aclosing, closing
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.errors import is_invalid_resume
from langgraph.runtime import RunControl
from langgraph.types import Command

from . import steps
from .configs import latest, thread_of
from .decisions import Decision, Trail
from .errors import Refused, describe
from .graph_checks import check_graph, is_remote
from .outcome import Fault, Status
from .remote import RemoteThread, for_the_server, is_invalid_answer
from .steps import Steps, Wait
from .stopping import patient_interrupts, stop_gently, threads_to_end
from .stores.checkpointer import StoreCheckpointer
from .stores.fence import fenced
from .stores.memory import MemoryTrail
from .stores.store import Store
from .stores.trail import DatabaseTrail
from .threads import LocalThread, Loop, Thread
from .values import to_text

T = TypeVar("T")
OnPart = Callable[[Any], Any] | None
_MODES = ["updates", "values", "messages", "custom"]


class Run:
    """One caller's dealings with one thread."""

    def __init__(
        self,
        graph: Any,
        config: RunnableConfig,
        store: Store | None,
        on_part: OnPart = None,
        context: Any = None,
    ) -> None:
        check_graph(graph)
        self.graph, self.config, self.thread_id = graph, latest(config), thread_of(config)
        self.trail = _trail_for(graph, store)
        self.lock = self.trail.lock(self.thread_id)
        self.on_part, self.context = on_part, context
        self.loop: Loop = None
        self.remark = ""
        self.voided: dict[str, Refused] = {}  # by interrupt id: decisions that were taken back
        self._control = RunControl()

    def do(self, rule: Steps[T]) -> T:
        with self.lock.guarding():
            return steps.run(rule)

    async def ado(self, rule: Steps[T]) -> T:
        self.loop = asyncio.get_running_loop()
        return await stop_gently(rule, self.lock, self._control.request_drain)

    def read(self) -> Thread:
        kind = RemoteThread if is_remote(self.graph) else LocalThread
        with self.trail.explained():
            return kind(self.graph, self.config, self.loop)

    def decided(self, interrupt_ids: Collection[str]) -> dict[str, Decision]:
        lines = self.trail.about(self.thread_id, interrupt_ids)
        return {line.interrupt_id: line for line in lines if line.binds}

    def send(self, thread: Thread, decisions: list[Decision]) -> Steps[None]:
        """Resume with these decisions. One that its node finds invalid is taken back."""
        answers = {decision.interrupt_id: deepcopy(decision.answer) for decision in decisions}
        try:
            yield from self.go_on(thread, Command(resume=answers))
        except Exception as error:
            if not (is_invalid_resume(error) or is_invalid_answer(error)):
                raise
            # A later node may have resumed some other graph badly. These answers were then used.
            thread = self.read()
            unused = [decision for decision in decisions if decision.interrupt_id in thread.open]
            if not unused:
                raise
            if len(decisions) == 1:
                self._void(decisions[0], _invalid(error))
                return
            for decision in unused:  # one at a time, to tell whose it was
                yield from self.send(self.read(), [decision])
            return
        for interrupt_id in answers:
            thread.check_used(interrupt_id)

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
                    if to_text(thread.open[key].value) != to_text(decision.proposal):
                        reason = "The question changed after it was answered. It is open again."
                        raise Refused(reason, Status.CHANGED)
                    thread.check_answerable(key)
                except Refused as refusal:
                    self._void(due.pop(key), refusal)
            if due:
                yield from self.send(thread, list(due.values()))

    def go_on(self, thread: Thread, command: Command | None) -> Steps[None]:
        """Run to the next pause or to the end, whatever `on_part` does."""
        config = yield from thread.make_ready(self.context)
        options: dict[str, Any] = {
            "stream_mode": _MODES if self.on_part is not None else [],
            "subgraphs": self.on_part is not None,
            "durability": "sync",
            "version": "v2",
            "context": self.context,
        }
        if is_remote(self.graph):
            config, remote_options = for_the_server(config, self.context)
            options |= remote_options
        else:
            config = fenced(config, self.graph.checkpointer, self.lock)
        yield Wait(
            partial(self._stream, command, config, options),
            partial(self._astream, command, config, options),
        )

    def _stream(self, command: Command | None, config: RunnableConfig, options: Any) -> None:
        # Closed, so that no node is left running when the lock is released.
        with patient_interrupts(), closing(self.graph.stream(command, config, **options)) as parts:
            for part in parts:
                try:
                    if self.on_part is not None:
                        self.on_part(part)
                except Exception as error:
                    self._stop_showing(error)

    async def _astream(self, command: Command | None, config: RunnableConfig, options: Any) -> None:
        if not is_remote(self.graph):
            options = {**options, "control": self._control}
        try:
            async with aclosing(self.graph.astream(command, config, **options)) as parts:
                async for part in parts:
                    try:
                        shown = self.on_part(part) if self.on_part is not None else None
                        if inspect.isawaitable(shown):
                            await shown
                    except Exception as error:
                        self._stop_showing(error)
        except BaseException:
            await threads_to_end(self.lock)
            raise

    def _stop_showing(self, error: Exception) -> None:
        self.on_part = None
        self.remark = f"on_part raised {describe(error)}, and was not called again."

    def _void(self, decision: Decision, refusal: Refused) -> None:
        self.trail.void(replace(decision, refusal=str(refusal)))
        self.voided[decision.interrupt_id] = refusal


def _trail_for(graph: Any, store: Store | None) -> Trail:
    saver = getattr(graph, "checkpointer", None)
    if not isinstance(store, Store | None):
        raise Refused("store must be what open_store returns.", Status.UNSUPPORTED)
    if not isinstance(saver, StoreCheckpointer):
        return MemoryTrail(saver or graph) if store is None else store.trail
    if store is not None and store.trail.database.name != saver.database.name:
        raise Refused(
            "This graph saves in one store, and was given another, whose locks would not keep "
            "its other callers out. Leave out store=.",
            Status.UNSUPPORTED,
        )
    is_its_own = store is not None and store.trail.database is saver.database
    return store.trail if store and is_its_own else DatabaseTrail(saver.database)


def _invalid(error: Any) -> Refused:
    """Pydantic's own text repeats the input and links to its website. This keeps the causes."""
    faults: tuple[Fault, ...] = tuple(
        (tuple(fault["loc"]), fault["msg"].removeprefix("Value error, "))
        for fault in (error.errors() if is_invalid_resume(error) else ())
    )
    causes = "; ".join(f"{'.'.join(map(str, way)) or 'answer'}: {words}" for way, words in faults)
    reason = "The answer is not valid, and the question is still open."
    return Refused(f"{reason} {causes or 'It does not fit the response_schema.'}", faults=faults)
