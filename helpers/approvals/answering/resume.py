"""Answering a question at most once, and finishing a run that was cut short."""

from collections.abc import Collection, Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from ..outcome import Outcome
from ..policy.policy import Policy
from ..reviewer import Reviewer
from ..stores.store import Store
from .graph_run import OnPart, acarry_out, carry_out
from .rules import Attempt, adecide_on, decide_on, finish


def resume_once(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any,
    *,
    on_part: OnPart = None,
    store: Store | None = None,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    shown: Interrupt | None = None,
    may_change: Collection[str] = (),
    context: Any = None,
) -> Outcome:
    """Answer one question of a paused thread. The first valid answer binds; others are refused.

    A refusal is returned, never raised. `on_part` receives the run's v2 stream parts. With a
    store, the guard holds across processes and crashes. `shown` is the interrupt that the
    reviewer saw: if the question now reads differently, the answer is refused. So it is if
    the node builds another payload when it runs again, apart from the fields in `may_change`.
    """
    attempt = Attempt(interrupt_id, answer, reviewer, policy, shown, may_change)
    [outcome] = decide_on([attempt], graph, config, store, on_part, context)
    return outcome


async def aresume_once(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any,
    *,
    on_part: OnPart = None,
    store: Store | None = None,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    shown: Interrupt | None = None,
    may_change: Collection[str] = (),
    context: Any = None,
) -> Outcome:
    """The async form of `resume_once`."""
    attempt = Attempt(interrupt_id, answer, reviewer, policy, shown, may_change)
    [outcome] = await adecide_on([attempt], graph, config, store, on_part, context)
    return outcome


def resume_many(
    graph: Any,
    config: RunnableConfig,
    answers: Mapping[str, Any],
    *,
    on_part: OnPart = None,
    store: Store | None = None,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    shown: Mapping[str, Interrupt] | None = None,
    may_change: Collection[str] = (),
    context: Any = None,
) -> dict[str, Outcome]:
    """`resume_once` for several questions of one thread, with everything by interrupt id.

    Each answer is checked and recorded by itself. Those that stand are sent in one run.
    """
    attempts = _attempts(answers, reviewer, policy, shown or {}, may_change)
    outcomes = decide_on(attempts, graph, config, store, on_part, context)
    return dict(zip(answers, outcomes, strict=True))


async def aresume_many(
    graph: Any,
    config: RunnableConfig,
    answers: Mapping[str, Any],
    *,
    on_part: OnPart = None,
    store: Store | None = None,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    shown: Mapping[str, Interrupt] | None = None,
    may_change: Collection[str] = (),
    context: Any = None,
) -> dict[str, Outcome]:
    """The async form of `resume_many`."""
    attempts = _attempts(answers, reviewer, policy, shown or {}, may_change)
    outcomes = await adecide_on(attempts, graph, config, store, on_part, context)
    return dict(zip(answers, outcomes, strict=True))


def recover(
    graph: Any,
    config: RunnableConfig,
    *,
    store: Store | None = None,
    on_part: OnPart = None,
    context: Any = None,
) -> Outcome:
    """Finish a run that crashed or failed, with the decisions already made. It makes none itself.

    `accepted` is False when there was nothing to do, or when a recorded answer could not stand.
    `rerun` names the nodes that it ran again from their start.
    """
    return carry_out(finish, graph, config, store, on_part, context)


async def arecover(
    graph: Any,
    config: RunnableConfig,
    *,
    store: Store | None = None,
    on_part: OnPart = None,
    context: Any = None,
) -> Outcome:
    """The async form of `recover`."""
    return await acarry_out(finish, graph, config, store, on_part, context)


def _attempts(
    answers: Mapping[str, Any],
    reviewer: Any,
    policy: Policy | None,
    shown: Mapping[str, Interrupt],
    may_change: Collection[str],
) -> list[Attempt]:
    return [
        Attempt(key, answers[key], reviewer, policy, shown.get(key), may_change) for key in answers
    ]
