"""Answering a paused run exactly once, and keeping the record. Nothing here needs Jupyter.

Installed alone, this package is `hitl_guard`. `__all__` is its whole public interface, and each
name is loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

_HOMES = {
    "resume": "resume_once aresume_once resume_many aresume_many recover arecover",
    "expiry": "close_expired aclose_expired hand_over ahand_over",
    "withdrawal": "withdraw awithdraw reopen areopen",
    "waiting": "inbox ainbox Waiting",
    "outcome": "Outcome Status",
    "decisions": "Decision",
    "questions": "Question",
    "reviewer": "Reviewer",
    "policy": "Policy",
    "identity": "verify_token",
    "json_form": "to_json",
    "errors": "StoreError TokenRefused EffectUnknown",
    "stores.store": "open_store Store",
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from .decisions import Decision
    from .errors import EffectUnknown, StoreError, TokenRefused
    from .expiry import aclose_expired, ahand_over, close_expired, hand_over
    from .identity import verify_token
    from .json_form import to_json
    from .outcome import Outcome, Status
    from .policy import Policy
    from .questions import Question
    from .resume import arecover, aresume_many, aresume_once, recover, resume_many, resume_once
    from .reviewer import Reviewer
    from .stores.store import Store, open_store
    from .waiting import Waiting, ainbox, inbox
    from .withdrawal import areopen, awithdraw, reopen, withdraw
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
