"""Simulated crashes for checkers, which need no second process."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command

from helpers.checking.exercise import expect
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr


class Killed(BaseException):
    """Simulates a killed process. It is not an `Exception`, so LangGraph saves no error."""


class Runaway(BaseException):
    """Ends an attempt that would go on calling for ever, whatever errors it catches."""


class Calls:
    """The functions that an attempt is given. Each notes its call, or fails as planned."""

    def __init__(self) -> None:
        self.made: list[str] = []
        self.faults: dict[str, type[BaseException]] = {}  # each is raised once
        self._tries = 0

    def function(self, name: str, before: Callable[[Any], None] | None = None) -> Any:
        """Return a function of the state, which can be a node. `before` runs at each call."""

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

    def expect(self, expected: list[str], story: str) -> None:
        """Exactly these calls must have completed. `story` says what has happened so far."""
        expect(
            self.made == expected,
            tr(
                "{story} These calls were completed: {calls}. Expected: {wanted}.",
                story=story,
                calls=self,
                wanted=", ".join(expected) or tr("nothing"),
            ),
        )

    def __str__(self) -> str:
        return ", ".join(self.made) or tr("nothing")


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
    """Resume with durability="sync". A simulated crash ends the run and is not raised."""
    with suppress(Killed, ConnectionError):
        graph.invoke(Command(resume=decision), config, durability="sync")


def go_on(graph: Any, config: RunnableConfig) -> None:
    """Continue a run that crashed, until it ends or asks its next question."""
    graph.invoke(None, config, durability="sync")
