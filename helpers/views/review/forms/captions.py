"""How a decision reads on the screen. Code goes by its name, and never by this."""

from helpers.language import later, tr

# A lesson's code has these words in English, so a translation keeps the word beside it.
_OF_THE_CODE = {
    later("approve"),
    later("reject"),
    later("edit"),
    later("revise"),
    later("respond"),
    later("accept"),
    later("ignore"),
    later("allow"),
    later("deny"),
    later("confirm"),
    later("cancel"),
    later("yes"),
    later("no"),
    later("send"),
}
_OF_THE_PANEL = {later("no answer"), later("send decisions")}


def caption(name: str) -> str:
    """In Korean, "approve" reads "승인 (approve)". A name that is not known stays as it is."""
    if name in _OF_THE_PANEL:
        return tr(name)
    word = name.lower()
    return f"{tr(word)} ({name})" if word in _OF_THE_CODE and tr(word) != word else name
