"""What the application can do about a question that nobody answered in time."""

from typing import Any

from langchain_core.runnables import RunnableConfig

from .graph_run import OnPart
from .outcome import Outcome
from .policy import Policy
from .rules import Attempt, adecide_on, decide_on
from .stores.store import Store


def close_expired(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any,
    *,
    policy: Policy,
    on_part: OnPart = None,
    store: Store | None = None,
    context: Any = None,
) -> Outcome:
    """Give an expired question the application's own safe answer, such as "reject".

    It is refused while the question still has time, and so is an answer that reads as an approval.
    """
    attempt = Attempt(interrupt_id, answer, policy=policy, kind="expired")
    [outcome] = decide_on([attempt], graph, config, store, on_part, context)
    return outcome


async def aclose_expired(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any,
    *,
    policy: Policy,
    on_part: OnPart = None,
    store: Store | None = None,
    context: Any = None,
) -> Outcome:
    """The async form of `close_expired`."""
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
