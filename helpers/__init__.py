"""What the lessons import. `__all__` is the whole public interface.

Each name is loaded on first use, so `import helpers` costs nothing.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "chat_model": "model.chat",
    "ReviewPanel": "views.review.panel",
    "InboxPanel": "views.review.inbox_panel",
    "StreamView": "views.stream",
    "Timeline": "views.timeline",
    "SequenceDiagram": "views.sequence",
    "Slider": "views.slider",
    "bar_chart": "views.chart",
    "draw_graph": "views.picture",
    "table": "views.tables",
    "resume_once": "approvals.resume",
    "recover": "approvals.resume",
    "open_store": "approvals.stores.store",
    "inbox": "approvals.waiting",
    "Policy": "approvals.policy",
    "verify_token": "approvals.identity",
    "StoreError": "approvals.errors",
    "TokenRefused": "approvals.errors",
    "EffectUnknown": "approvals.errors",
    "LocalIssuer": "experiments.issuer",
    "Workers": "experiments.workers",
    "check_gate": "gate",
    "Report": "gate.report",
    "new_thread": "experiments.threads",
    "open_mailbox": "experiments.mailbox",
    "run_pytest": "experiments.suites",
    "student_prefix": "experiments.student",
    "check": "exercises.checking",
    "hint": "exercises.checking",
    "solution": "exercises.checking",
    "predict": "exercises.predictions",
    "reveal": "exercises.predictions",
    "surprises": "exercises.predictions",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    # `approvals` alone may be part of a service, whose tracing is not ours to change.
    if not _HOMES[name].startswith("approvals."):
        import_module("helpers.settings").on_import(_HOMES[name])
    return getattr(import_module(f"helpers.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
