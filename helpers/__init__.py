"""What the lessons import. `__all__` is the whole public interface.

Each name is loaded on first use, so `import helpers` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers import approvals

_HOMES = {
    "model.chat": "chat_model",
    "views.review.panel": "ReviewPanel",
    "views.review.inbox_panel": "InboxPanel",
    "views.stream": "StreamView",
    "views.timeline": "Timeline",
    "views.sequence": "SequenceDiagram",
    "views.slider": "Slider",
    "views.chart": "bar_chart",
    "views.picture": "draw_graph",
    "views.tables": "table",
    "experiments.issuer": "LocalIssuer",
    "experiments.workers": "Workers",
    "approvals.testing.checklist": "check_gate",
    "approvals.testing.report": "Report",
    "experiments.servers": "LocalServer",
    "experiments.thread_ids": "new_thread",
    "experiments.mailbox": "open_mailbox",
    "experiments.suites": "run_pytest",
    "experiments.student": "student_prefix",
    "checking.exercise": "check hint solution Exercise expect",
    "checking.predictions": "predict reveal surprises Prediction",
    "approvals": " ".join(approvals.__all__),
    "course_store": "open_store",  # the guard's, which also reads `.env`
}
_HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}

if TYPE_CHECKING:
    from helpers.approvals import (
        Decision,
        EffectUnknown,
        Outcome,
        Policy,
        Question,
        Reviewer,
        Status,
        Store,
        StoreError,
        TokenRefused,
        Waiting,
        aclose_expired,
        ahand_over,
        ainbox,
        arecover,
        areopen,
        aresume_many,
        aresume_once,
        awithdraw,
        close_expired,
        hand_over,
        inbox,
        recover,
        reopen,
        resume_many,
        resume_once,
        to_json,
        verify_token,
        withdraw,
    )
    from helpers.approvals.testing.checklist import check_gate
    from helpers.approvals.testing.report import Report
    from helpers.checking.exercise import Exercise, check, expect, hint, solution
    from helpers.checking.predictions import Prediction, predict, reveal, surprises
    from helpers.course_store import open_store
    from helpers.experiments.issuer import LocalIssuer
    from helpers.experiments.mailbox import open_mailbox
    from helpers.experiments.servers import LocalServer
    from helpers.experiments.student import student_prefix
    from helpers.experiments.suites import run_pytest
    from helpers.experiments.thread_ids import new_thread
    from helpers.experiments.workers import Workers
    from helpers.model.chat import chat_model
    from helpers.views.chart import bar_chart
    from helpers.views.picture import draw_graph
    from helpers.views.review.inbox_panel import InboxPanel
    from helpers.views.review.panel import ReviewPanel
    from helpers.views.sequence import SequenceDiagram
    from helpers.views.slider import Slider
    from helpers.views.stream import StreamView
    from helpers.views.tables import table
    from helpers.views.timeline import Timeline
else:

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if _HOME_OF[name] not in ("approvals", "course_store"):
            import_module("helpers.settings").on_import(_HOME_OF[name])
        return getattr(import_module(f".{_HOME_OF[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__


__all__ = [
    "Decision",
    "EffectUnknown",
    "Exercise",
    "InboxPanel",
    "LocalIssuer",
    "LocalServer",
    "Outcome",
    "Policy",
    "Prediction",
    "Question",
    "Report",
    "ReviewPanel",
    "Reviewer",
    "SequenceDiagram",
    "Slider",
    "Status",
    "Store",
    "StoreError",
    "StreamView",
    "Timeline",
    "TokenRefused",
    "Waiting",
    "Workers",
    "aclose_expired",
    "ahand_over",
    "ainbox",
    "arecover",
    "areopen",
    "aresume_many",
    "aresume_once",
    "awithdraw",
    "bar_chart",
    "chat_model",
    "check",
    "check_gate",
    "close_expired",
    "draw_graph",
    "expect",
    "hand_over",
    "hint",
    "inbox",
    "new_thread",
    "open_mailbox",
    "open_store",
    "predict",
    "recover",
    "reopen",
    "resume_many",
    "resume_once",
    "reveal",
    "run_pytest",
    "solution",
    "student_prefix",
    "surprises",
    "table",
    "to_json",
    "verify_token",
    "withdraw",
]
