"""How a decision reads on the screen. Code goes by its name, and never by this."""

from helpers.language import tr, translatable

# A lesson's code has these words in English, so a translation keeps the word beside it.
_OF_THE_CODE = {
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
    translatable("cancel"),
    translatable("yes"),
    translatable("no"),
    translatable("send"),
}
_OF_THE_PANEL = {translatable("no answer"), translatable("send decisions")}


def caption(name: str) -> str:
    """In Korean, "approve" reads "승인 (approve)". A name that is not known stays as it is."""
    if name in _OF_THE_PANEL:
        return tr(name)
    word = name.lower()
    return f"{tr(word)} ({name})" if word in _OF_THE_CODE and tr(word) != word else name
