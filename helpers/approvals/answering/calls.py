"""The sync and async forms of a public function, made from one definition.

The definition returns a `Call`, which says what to do. Each form runs it in its own way.
"""

import inspect
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import wraps
from typing import Any, Generic, ParamSpec, TypeVar, get_args

from ..errors import Refused
from ..sync_async import Steps
from .graph_run import Run

P = ParamSpec("P")
T = TypeVar("T")


@dataclass
class Call(Generic[T]):
    rule: Callable[[Run], Steps[T]]
    run: Callable[[], Run]  # raises `Refused` for a graph, config or store that cannot be used
    if_refused: Callable[[Refused], Any] = Refused.outcome


def sync_form(define: Callable[P, Call[T]]) -> Callable[P, T]:
    """Decorate a definition, so that calling it runs its `Call` and returns the result."""

    @wraps(define)
    def function(*args: P.args, **kwargs: P.kwargs) -> T:
        call = define(*args, **kwargs)
        try:
            run = call.run()
        except Refused as refusal:
            return call.if_refused(refusal)
        return run.do(call.rule(run))

    signature = inspect.signature(define)  # for `help`, which should show what the caller gets
    [result] = get_args(signature.return_annotation)
    vars(function)["__signature__"] = signature.replace(return_annotation=result)
    return function


def async_form(sync: Callable[P, T]) -> Callable[P, Coroutine[Any, Any, T]]:
    """Return the async twin of a `sync_form`. Its name has an "a" in front."""

    @wraps(sync)
    async def function(*args: P.args, **kwargs: P.kwargs) -> T:
        call = inspect.unwrap(sync)(*args, **kwargs)
        try:
            run = call.run()
        except Refused as refusal:
            return call.if_refused(refusal)
        return await run.ado(call.rule(run))

    function.__name__ = function.__qualname__ = f"a{sync.__name__}"
    function.__doc__ = f"The async form of `{sync.__name__}`."
    return function
