"""Answering a paused run exactly once, and keeping the record. Nothing here needs Jupyter.

Installed alone, this package is `hitl_guard`. `__all__` is its whole public interface, and each
name is loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "answering.resume": "resume_once aresume_once resume_many aresume_many recover arecover",
    "answering.expiry": "close_expired aclose_expired hand_over ahand_over",
    "answering.withdrawal": "withdraw awithdraw reopen areopen",
    "answering.inbox": "inbox ainbox Waiting",
    "outcome": "Outcome Status",
    "decisions": "Decision",
    "questions": "Question",
    "reviewer": "Reviewer",
    "policy.policy": "Policy",
    "policy.tokens": "verify_token",
    "answering.json_form": "to_json",
    "errors": "StoreError TokenRefused EffectUnknown",
    "stores.store": "open_store Store",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from .answering.expiry import aclose_expired, ahand_over, close_expired, hand_over
    from .answering.inbox import Waiting, ainbox, inbox
    from .answering.json_form import to_json
    from .answering.resume import (
        arecover,
        aresume_many,
        aresume_once,
        recover,
        resume_many,
        resume_once,
    )
    from .answering.withdrawal import areopen, awithdraw, reopen, withdraw
    from .decisions import Decision
    from .errors import EffectUnknown, StoreError, TokenRefused
    from .outcome import Outcome, Status
    from .policy.policy import Policy
    from .policy.tokens import verify_token
    from .questions import Question
    from .reviewer import Reviewer
    from .stores.store import Store, open_store
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_HOME_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "Decision",
    "EffectUnknown",
    "Outcome",
    "Policy",
    "Question",
    "Reviewer",
    "Status",
    "Store",
    "StoreError",
    "TokenRefused",
    "Waiting",
    "aclose_expired",
    "ahand_over",
    "ainbox",
    "arecover",
    "areopen",
    "aresume_many",
    "aresume_once",
    "awithdraw",
    "close_expired",
    "hand_over",
    "inbox",
    "open_store",
    "recover",
    "reopen",
    "resume_many",
    "resume_once",
    "to_json",
    "verify_token",
    "withdraw",
]
