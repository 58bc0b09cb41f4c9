"""Answering a question at most once, and finishing a run that was cut short."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from ..outcome import Outcome
from ..policy.policy import Policy
from ..reviewer import Reviewer
from ..stores.store import Store
from ..sync_async import Steps
from .calls import Call, async_form, sync_form
from .graph_run import OnPart, Run
from .rules import Attempt, decide, decide_one, finish


@sync_form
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
) -> Call[Outcome]:
    """Answer one question of a paused thread. The first valid answer binds; others are refused.

    A refusal is returned, never raised. `on_part` receives the run's v2 stream parts. With a
    store, the guard holds across processes and crashes. `shown` is the interrupt that the
    reviewer saw: if the question now reads differently, the answer is refused. So it is if
    the node builds another payload when it runs again, apart from the fields in `may_change`.
    """
    attempt = Attempt(interrupt_id, answer, reviewer, policy, shown, may_change)
    return Call(
        partial(decide_one, attempt=attempt), partial(Run, graph, config, store, on_part, context)
    )


aresume_once = async_form(resume_once)


@sync_form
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
) -> Call[dict[str, Outcome]]:
    """`resume_once` for several questions of one thread, with everything by interrupt id.

    Each answer is checked and recorded by itself. The valid ones are sent in one run.
    """
    attempts = [
        Attempt(key, answer, reviewer, policy, (shown or {}).get(key), may_change)
        for key, answer in answers.items()
    ]

    def decide_each(run: Run) -> Steps[dict[str, Outcome]]:
        return dict(zip(answers, (yield from decide(run, attempts)), strict=True))

    run = partial(Run, graph, config, store, on_part, context)
    return Call(decide_each, run, lambda refusal: dict.fromkeys(answers, refusal.outcome()))


aresume_many = async_form(resume_many)


@sync_form
def recover(
    graph: Any,
    config: RunnableConfig,
    *,
    store: Store | None = None,
    on_part: OnPart = None,
    context: Any = None,
) -> Call[Outcome]:
    """Finish a run that crashed or failed, with the decisions already made. It makes none itself.

    `accepted` is False when there was nothing to do, or when a recorded answer could not stand.
    `rerun` names the nodes that it ran again from their start.
    """
    return Call(finish, partial(Run, graph, config, store, on_part, context))


arecover = async_form(recover)
