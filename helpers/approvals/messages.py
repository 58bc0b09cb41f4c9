"""Marking and translating the messages of `check_gate`.

They are in English, unless a program supplies a gettext catalogue with `use_catalogue`.
"""

from collections.abc import Callable
from gettext import NullTranslations

current_catalogue: Callable[[], NullTranslations] = NullTranslations


def use_catalogue(find: Callable[[], NullTranslations]) -> None:
    """Translate each message from now on with the catalogue that `find()` returns."""
    global current_catalogue
    current_catalogue = find


def tr(message: str, /, **values: object) -> str:
    """Return `message` in the reader's language. With `values`, it is a `str.format` template."""
    translated = message and current_catalogue().gettext(message)
    return translated.format(**values) if values else translated


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `tr`, for a message whose wording depends on `{count}`."""
    return current_catalogue().ngettext(one, many, count).format(count=count, **values)


def translatable(message: str) -> str:
    """Mark a constant's text for the catalogue. The code that shows it passes it to `tr`."""
    return message
