"""The settings that `guarded` attaches to a graph. Every call of the guard looks for them."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..errors import Refused
from ..outcome import Status
from ..policy.policy import Policy
from ..reviewer import Reviewer
from ..stores.store import Store
from .events import Event


@dataclass(frozen=True)
class Guard:
    policy: Policy | None = None
    reviewer: Callable[[RunnableConfig], Reviewer | None] | None = None
    store: Store | None = None
    on_event: Callable[[Event], object] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.policy, Policy | None):
            raise TypeError("policy must be a Policy.")
        if not isinstance(self.store, Store | None):
            raise TypeError("store must be what open_store returns.")
        for name, argument in ("reviewer", "the call's config"), ("on_event", "an Event"):
            given = getattr(self, name)
            if given is not None and (not callable(given) or inspect.iscoroutinefunction(given)):
                raise TypeError(f"{name} must be a function of {argument}, and not an async one.")

    def reviewer_of(self, config: RunnableConfig) -> Any:
        try:
            return self.reviewer(config) if self.reviewer else None
        except Refused as refusal:  # from `verify_token`
            raise Refused(str(refusal), Status.FORBIDDEN) from None
        except Exception as error:  # its message may hold a token
            raise Refused(
                f"The reviewer function raised {type(error).__name__}, so the guard does not know "
                "who is answering.",
                Status.FORBIDDEN,
            ) from None

    def own(self, name: str, given: Any) -> Any:
        """Return the policy or store that applies, when a call was also `given` one."""
        mine = getattr(self, name)
        if mine is not None and given is not None and given != mine:
            raise Refused(
                f"This graph is guarded with another {name}. Leave out {name}=.", Status.UNSUPPORTED
            )
        return given if mine is None else mine


_NO_GUARD = Guard()


def guard_of(graph: Any) -> Guard:
    return getattr(graph, "_hitl_guard", _NO_GUARD)


def unguarded(graph: Any) -> Any:
    """Return the graph whose calls go straight to LangGraph."""
    return getattr(graph, "_hitl_unguarded", graph)
