"""Finds misleading text in a payload: hidden characters and look-alike addresses."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

import regex
from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import AMBER, hidden_characters, visible, words

# Korean, Chinese and Japanese join a particle to an address with no space, so they end one.
_WORD = regex.compile(
    r"[\w.@+\-\uFF0E\uFF20\u2024--\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]+", regex.VERSION1
)
_ADDRESS = regex.compile(r"[^@]+@[^@.]+\.[^@]+|[^@.]+(\.[^@.]+)*\.[a-z]{2,24}")
_ALIKE = {"rn": "m", "vv": "w", "1": "l", "i": "l", "0": "o"}
_SPELT_OUT = r"\[U\+[0-9A-F]{4,6}\]"
_MARK = Markup(
    '<mark style="color:inherit;background:rgba(217,138,0,.25);outline:1px dashed {}">{}</mark>'
)
_MOST_NAMED, _LONGEST_ADDRESS = 5, 320


class Disguises:
    """The warnings about one plain `value`.

    `known` holds domains from elsewhere, such as the thread's state, which one here may imitate.
    """

    def __init__(self, value: Any, known: dict[str, set[str]] | None = None) -> None:
        hidden = Counter(found for text in _texts(value) for found in hidden_characters(text))
        own, known = domains(value), known or {}
        self._addresses: dict[str, str] = {}
        for address in dict.fromkeys(_addresses(value)):
            shape = _shape(domain := _domain(address))
            twins = (own[shape] | known.get(shape, set())) - {domain}
            if warning := _borrowed_letter(address) or _twin(address, twins):
                self._addresses[address] = warning
        self.warnings = [*self._addresses.values()][:_MOST_NAMED]
        if hidden:
            names = ", ".join(map(_named, list(hidden)[:_MOST_NAMED]))
            self.warnings.append(
                tr("Hidden characters are spelt out in brackets: {names}.", names=names)
            )

    def write(self, text: str) -> Markup:
        """Like `words`, but highlight each hidden character and look-alike address."""
        if not self.warnings:
            return words(text)
        names = [*self._addresses] or ["\0"]  # an empty list would match everywhere
        found = regex.split(rf"({_SPELT_OUT}|\L<names>)", visible(text), names=names)
        return Markup().join(
            _MARK.format(AMBER, words(piece)) if number % 2 else words(piece)
            for number, piece in enumerate(found)
            if piece
        )


def domains(value: Any) -> dict[str, set[str]]:
    """Return the domains in a plain `value`, grouped by how they look."""
    found: dict[str, set[str]] = {}
    for domain in {_domain(address) for address in _addresses(value)}:
        found.setdefault(_shape(domain), set()).add(domain)
    return found


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from _texts(item)


def _addresses(value: Any) -> Iterator[str]:
    for text in _texts(value):
        for word in _WORD.findall(text):
            word = word.strip(".-+")
            if len(word) <= _LONGEST_ADDRESS and _is_address(unicodedata.normalize("NFKC", word)):
                yield word


def _is_address(word: str) -> bool:
    # A word with no Latin letter, such as a Russian abbreviation, imitates no Latin address.
    if "." not in word or not regex.search("[A-Za-z]", word):
        return False
    return bool(_ADDRESS.fullmatch("".join(_latin(letter) or letter for letter in word).lower()))


def _domain(address: str) -> str:
    return address.rpartition("@")[2].lower()


def _shape(domain: str) -> str:
    letters = unicodedata.normalize("NFKD", domain)
    shape = "".join(_latin(c) or c for c in letters if not unicodedata.combining(c)).lower()
    for old, new in _ALIKE.items():
        shape = shape.replace(old, new)
    return shape


@cache
def _latin(letter: str) -> str:
    """Return the ASCII that `letter` is or resembles (Unicode confusables), or ""."""
    if (normal := unicodedata.normalize("NFKC", letter)).isascii():
        return normal
    # Importing this reads a table of a megabyte.
    from confusable_homoglyphs.confusables import is_confusable  # type: ignore[import-untyped]

    twins = [twin["c"] for found in is_confusable(letter) or () for twin in found["homoglyphs"]]
    return next((twin for twin in twins if twin.isascii() and twin.isalnum()), "")


def _borrowed_letter(address: str) -> str | None:
    for part in regex.split("[.@]", address):
        if part.lower().startswith("xn--"):
            with suppress(UnicodeError):
                part = part[4:].encode("ascii").decode("punycode")
        foreign = [letter for letter in part if not letter.isascii()]
        borrowed = [letter for letter in foreign if _latin(letter)]
        is_mixed = any(letter.isascii() and letter.isalpha() for letter in part)
        if borrowed and (is_mixed or borrowed == foreign):
            return tr(
                '{address} is a look-alike address: what reads as "{seen}" is {actual}.',
                address=address,
                seen=_latin(borrowed[0]),
                actual=_named(borrowed[0]),
            )
    return None


def _twin(address: str, twins: set[str]) -> str | None:
    if not twins:
        return None
    return tr(
        "{address} may be a look-alike address: it is not at {twin}, which is named too.",
        address=address,
        twin=min(twins),
    )


def _named(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
