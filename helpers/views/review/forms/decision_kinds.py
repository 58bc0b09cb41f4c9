"""Classifies a decision by its name, to style its button and to summarise the run."""

from typing import Any, Literal

DecisionKind = Literal["go", "stop", "edit", "back", "other"]

DECISION_FIELDS = ("decision", "action", "type", "choice", "verdict")
SIGNS: dict[DecisionKind, str] = {"go": "✓", "stop": "✕", "edit": "✎", "back": "↩", "other": "•"}
_NAMES: dict[DecisionKind, str] = {
    "go": "approve approved accept allow confirm yes y true ok 승인 네 예",
    "stop": "reject rejected deny decline ignore cancel stop no n false 거절 거부 "
    "반려 아니요 아니오",
    "edit": "edit modify update 수정",
    "back": "revise respond response feedback",
}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


def decision_kind(decision: Any) -> DecisionKind:
    """Classify a decision's name, or a whole answer. This never changes the answer that is sent."""
    if isinstance(decision, dict):
        decision = next((decision[key] for key in DECISION_FIELDS if key in decision), None)
    return _KINDS.get(str(decision).strip(" .!").lower(), "other")
