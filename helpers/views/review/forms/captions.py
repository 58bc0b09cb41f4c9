"""The translated labels of decisions. Code compares names, never labels."""

from helpers.language import tr, translatable

# A lesson's code has these words in English, so a translation keeps the word beside it.
_DECISION_NAMES = {
    translatable("approve"),
    translatable("reject"),
    translatable("edit"),
    translatable("revise"),
    translatable("respond"),
    translatable("accept"),
    translatable("ignore"),
    translatable("allow"),
    translatable("deny"),
    translatable("confirm"),
    translatable("decline"),
    translatable("cancel"),
    translatable("yes"),
    translatable("no"),
    translatable("send"),
}
_PANEL_LABELS = {translatable("no answer"), translatable("send decisions")}


def caption(name: str) -> str:
    """Return the label, as in "승인 (approve)" in Korean. An unknown name is not changed."""
    if name in _PANEL_LABELS:
        return tr(name)
    word = name.lower()
    return f"{tr(word)} ({name})" if word in _DECISION_NAMES and tr(word) != word else name
