"""`guarded`: a graph whose own `invoke`, `stream` and `update_state` go through the guard."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import aclosing
from functools import cache
from typing import Any, TypeVar, cast

from langchain_core.runnables import RunnableConfig
from langgraph.pregel import Pregel
from langgraph.types import Command

from ..errors import AnswerRefused, Refused
from ..outcome import Status
from ..policy.policy import Policy
from ..reviewer import Reviewer
from ..runtime import langgraph_internals as internals
from ..stores.store import Store
from .events import Event
from .graph_calls import rule_for, update
from .graph_run import Run
from .guard import Guard, unguarded
from .relay import arelayed, collected, relayed

G = TypeVar("G", bound=Pregel)


def guarded(
    graph: G,
    *,
    policy: Policy | None = None,
    reviewer: Callable[[RunnableConfig], Reviewer | None] | None = None,
    store: Store | None = None,
    on_event: Callable[[Event], object] | None = None,
) -> G:
    """Return a copy of `graph` to give to a front end that calls `invoke` or `stream` itself.

    Each `Command(resume={interrupt_id: answer})` is treated as `resume_once` would treat it.
    `reviewer` gets the call's config, and returns who is answering. A refusal raises
    `AnswerRefused`, as does any other call that could go around a gate. `on_event` gets an `Event`
    for each question, decision, refusal and failure.
    """
    if not isinstance(graph, Pregel):
        raise TypeError(
            f"Expected a compiled graph, but got {type(graph).__name__}. Pass the result of "
            "builder.compile(). For a RemoteGraph, call guarded on its server."
        )
    if unguarded(graph) is not graph:
        raise ValueError("This graph is guarded already. Call guarded once, with all its settings.")
    if policy and (graph.interrupt_before_nodes or graph.interrupt_after_nodes):
        raise ValueError(
            "A policy cannot apply to interrupt_before or interrupt_after, since anyone can go on "
            "with invoke(None). Call interrupt() in a node instead."
        )
    return cast(G, _with_guard(graph.copy(), Guard(policy, reviewer, store, on_event)))


class _Guarded:
    """Stands before the graph's own class. Its other ways to run all call these methods."""

    __slots__ = ("_hitl_guard", "_hitl_unguarded")  # `Pregel.copy` passes on what is in `__dict__`
    _hitl_guard: Guard
    _hitl_unguarded: Any

    def copy(self, update: dict[str, Any] | None = None) -> Any:
        return _with_guard(self._hitl_unguarded.copy(update), self._hitl_guard)

    def invoke(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        return super().invoke(input, config, hitl_collect=True, **options)  # type: ignore[misc]

    def stream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> Iterator[Any]:
        is_for_invoke = options.pop("hitl_collect", False)
        run, rule = self._hitl_run(config, options), rule_for(input)
        if is_for_invoke:
            yield from collected(run, rule)
        else:
            yield from relayed(run, rule, must_finish=isinstance(input, Command))

    async def astream(
        self, input: Any, config: RunnableConfig | None = None, **options: Any
    ) -> AsyncIterator[Any]:
        run, rule = self._hitl_run(config, options), rule_for(input)
        parts: Any = arelayed(run, rule, must_finish=isinstance(input, Command))
        async with aclosing(parts):
            async for part in parts:
                yield part

    def bulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        run = self._hitl_run(config, {})
        return run.do(update(run, supersteps))

    async def abulk_update_state(self, config: RunnableConfig, supersteps: Any) -> RunnableConfig:
        run = self._hitl_run(config, {})
        return await run.ado(update(run, supersteps))

    def _hitl_run(self, config: RunnableConfig | None, options: dict[str, Any]) -> Run:
        config = config or {}
        settings = internals.full_config(self._hitl_unguarded.config, config)["configurable"]
        options.pop("checkpoint_during", None)  # an old name for `durability`, which the guard sets
        try:
            if internals.is_inside_a_task(settings):
                raise Refused(
                    "This guarded graph was called as a subgraph. Answers go to the outermost "
                    "graph, so they would not be checked. Call guarded on that graph alone.",
                    Status.UNSUPPORTED,
                )
            # The graph's own settings stay out, since those that the thread saved come first.
            given = internals.full_config(config)["configurable"]
            config = {**config, "configurable": {**given, "thread_id": settings.get("thread_id")}}
            return Run(self, config, None, context=options.get("context"), options=options)
        except Refused as refusal:
            raise AnswerRefused(refusal.outcome()) from None


def _with_guard(graph: Pregel, guard: Guard) -> Any:
    twin: Any = object.__new__(_guarded_class(type(graph)))
    twin.__dict__ = graph.__dict__  # shared, since some front ends assign `.checkpointer` later
    twin._hitl_guard, twin._hitl_unguarded = guard, graph
    return twin


@cache
def _guarded_class(base: type) -> type:
    return type(f"Guarded{base.__name__}", (_Guarded, base), {"__module__": __name__})
