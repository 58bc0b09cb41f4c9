"""Crashes for a judge to stage, with no second process."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.pregel import Pregel
from langgraph.types import Command

from helpers.checking.exercise import expect
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr


class Killed(BaseException):
    """Stands for a kill. It is no `Exception`, so LangGraph saves no error for its node."""


class Runaway(BaseException):
    """Ends an attempt that would go on calling for ever, whatever errors it catches."""


class Calls:
    """The functions that an attempt is given. Each notes its call, or fails as planned."""

    def __init__(self) -> None:
        self.made: list[str] = []
        self.faults: dict[str, type[BaseException]] = {}  # each is raised once
        self._tries = 0

    def function(self, name: str, before: Callable[[Any], None] | None = None) -> Any:
        """A function of the state, which can also be a node. `before` sees each try."""

        def call(state: Any) -> None:
            self._tries += 1
            if self._tries > 50:
                raise Runaway(
                    tr("It called {name} again and again. Look for an endless loop.", name=name)
                )
            if before:
                before(state)
            if fault := self.faults.pop(name, None):
                raise fault(f"{name} was cut short")
            self.made.append(name)

        call.__name__ = name
        return call

    def __str__(self) -> str:
        return ", ".join(self.made) or tr("nothing")


class WatchedSaver(InMemorySaver):
    """Calls `before_write` with the thread's config, and can lose its checkpoints."""

    def __init__(self) -> None:
        super().__init__()
        self.before_write: Callable[[RunnableConfig], None] = lambda config: None
        self.loses_checkpoints = False

    def put(self, config: RunnableConfig, checkpoint: Any, *more: Any, **named: Any) -> Any:
        self.before_write(config)
        if self.loses_checkpoints:
            return {"configurable": config["configurable"] | {"checkpoint_id": checkpoint["id"]}}
        return super().put(config, checkpoint, *more, **named)

    def put_writes(self, config: RunnableConfig, *more: Any, **named: Any) -> None:
        self.before_write(config)
        super().put_writes(config, *more, **named)


def short_thread() -> RunnableConfig:
    """A new thread, on which a graph that loops is stopped soon."""
    return {**new_thread(), "recursion_limit": 25}


def compiled(graph: Any, checkpointer: Any) -> Any:
    """Return what an attempt built, if it is a graph on `checkpointer`."""
    expect(
        isinstance(graph, Pregel),
        tr(
            "Your function must return a compiled graph, but it returned {kind}.",
            kind=type(graph).__name__,
        ),
    )
    expect(
        graph.checkpointer is checkpointer, tr("Compile with the checkpointer that you were given.")
    )
    return graph


def answer(graph: Any, config: RunnableConfig, decision: Any) -> None:
    """Resume as a careful service does. A staged crash ends the run, and nothing more."""
    with suppress(Killed, ConnectionError):
        graph.invoke(Command(resume=decision), config, durability="sync")


def go_on(graph: Any, config: RunnableConfig) -> None:
    """Finish a run that was cut short, as far as its next question."""
    graph.invoke(None, config, durability="sync")
