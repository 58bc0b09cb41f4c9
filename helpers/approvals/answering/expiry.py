"""What the application can do about a question that nobody answered in time."""

from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..decisions import EXPIRED_NOTE
from ..outcome import Outcome
from ..policy.policy import Policy
from ..stores.store import Store
from .calls import Call, async_form, sync_form
from .graph_run import OnPart, Run
from .rules import Attempt, decide_one
from .withdrawal import settle

_NO_ANSWER: Any = object()  # since None is an answer


@sync_form
def close_expired(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any = _NO_ANSWER,
    *,
    policy: Policy | None = None,
    on_part: OnPart = None,
    store: Store | None = None,
    context: Any = None,
) -> Call[Outcome]:
    """Withdraw an expired request, or give it the application's own safe answer, such as "reject".

    It is refused while the question still has time. An answer must be a choice that the question's
    schema lists, and must not read as an approval.
    """
    if answer is _NO_ANSWER:
        attempt = Attempt(interrupt_id, EXPIRED_NOTE, policy=policy, kind="withdrawn")
        return Call(
            partial(settle, attempt=attempt, by_timer=True), partial(Run, graph, config, store)
        )
    attempt = Attempt(interrupt_id, answer, policy=policy, kind="expired")
    return Call(
        partial(decide_one, attempt=attempt), partial(Run, graph, config, store, on_part, context)
    )


aclose_expired = async_form(close_expired)


@sync_form
def hand_over(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    role: str,
    *,
    policy: Policy | None = None,
    store: Store | None = None,
) -> Call[Outcome]:
    """Let `role`, and no other, answer an expired question. Its time starts again. Nothing runs."""
    attempt = Attempt(interrupt_id, role, policy=policy, kind="handed_over")
    return Call(partial(decide_one, attempt=attempt), partial(Run, graph, config, store))


ahand_over = async_form(hand_over)
