"""What the application can do about a question that nobody answered in time."""

from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..decisions import EXPIRED_NOTE
from ..outcome import Outcome
from ..policy.policy import Policy
from ..stores.store import Store
from .graph_run import OnPart, acarry_out, carry_out
from .rules import Attempt, adecide_on, decide_on
from .withdrawal import settle

_NO_ANSWER: Any = object()  # since None is an answer


def close_expired(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any = _NO_ANSWER,
    *,
    policy: Policy,
    on_part: OnPart = None,
    store: Store | None = None,
    context: Any = None,
) -> Outcome:
    """Withdraw an expired request, or give it the application's own safe answer, such as "reject".

    It is refused while the question still has time. An answer must be a choice that the question's
    schema lists, and must not read as an approval.
    """
    if answer is _NO_ANSWER:
        return carry_out(_withdrawing(interrupt_id, policy), graph, config, store)
    attempt = Attempt(interrupt_id, answer, policy=policy, kind="expired")
    [outcome] = decide_on([attempt], graph, config, store, on_part, context)
    return outcome


async def aclose_expired(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any = _NO_ANSWER,
    *,
    policy: Policy,
    on_part: OnPart = None,
    store: Store | None = None,
    context: Any = None,
) -> Outcome:
    """The async form of `close_expired`."""
    if answer is _NO_ANSWER:
        return await acarry_out(_withdrawing(interrupt_id, policy), graph, config, store)
    attempt = Attempt(interrupt_id, answer, policy=policy, kind="expired")
    [outcome] = await adecide_on([attempt], graph, config, store, on_part, context)
    return outcome


def hand_over(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    role: str,
    *,
    policy: Policy,
    store: Store | None = None,
) -> Outcome:
    """Let `role`, and no other, answer an expired question. Its time starts again. Nothing runs."""
    attempt = Attempt(interrupt_id, role, policy=policy, kind="handed_over")
    [outcome] = decide_on([attempt], graph, config, store)
    return outcome


async def ahand_over(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    role: str,
    *,
    policy: Policy,
    store: Store | None = None,
) -> Outcome:
    """The async form of `hand_over`."""
    attempt = Attempt(interrupt_id, role, policy=policy, kind="handed_over")
    [outcome] = await adecide_on([attempt], graph, config, store)
    return outcome


def _withdrawing(interrupt_id: str, policy: Policy) -> Any:
    attempt = Attempt(interrupt_id, EXPIRED_NOTE, policy=policy, kind="withdrawn")
    return partial(settle, attempt=attempt, by_timer=True)
