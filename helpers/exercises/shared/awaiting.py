"""Noticing a forgotten `await`, of which LangGraph at most says that it cannot save a coroutine."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import CORO_CREATED, getcoroutinestate
from typing import Any

from helpers.checking.exercise import NotYet
from helpers.language import tr

Function = Callable[..., Any]


@contextmanager
def expecting_awaits() -> Iterator[Callable[[Function], Function]]:
    """Yield a decorator for async functions. A call that was never awaited fails the block."""
    calls: list[Any] = []

    def watched(function: Function) -> Function:
        def call(*args: Any, **kwargs: Any) -> Any:
            calls.append(coroutine := function(*args, **kwargs))
            return coroutine

        return call

    try:
        yield watched
    finally:  # a forgotten await is the cause of whatever else went wrong
        forgotten = [call for call in calls if getcoroutinestate(call) == CORO_CREATED]
        for call in forgotten:
            call.close()
        if forgotten:
            raise NotYet(
                tr(
                    "Your code called {name} with no await, so it never ran. "
                    "Write await before the call, in a node that is made with async def.",
                    name=forgotten[0].__name__,
                )
            )
