"""Whether a string or a number can be read in a payload, however the payload words it."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

_GROUPED = r"\d{1,3}(?:,\d{3})+(?!\d)"
_NUMBER = re.compile(rf"(?:(?<![\w-])-)?(?:{_GROUPED}|\d+)(?:\.\d+)?(?:e[+-]\d{{1,3}})?")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
RANDOM_ID = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]{6,}"
    r"|(?=\d*[a-f])(?!\d*e[+-]\d)[0-9a-f]{16,}",  # not the digits of 1.0000000000000002e+16
    re.I,
)
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_CODE = re.compile(r"(?<![^\0])[A-Za-z]+[-_][\w-]*(?![^\0])")  # a field that holds only "A-17"
# Korean joins a title, a particle or a verb ending to the word before it.
_KOREAN_ENDING = re.compile("[님씨께을를이가은는에의로으와과도만한부까입인라요원건개하할합해했]")
_YES, _NO = ("true", "yes", "on", "예", "네"), ("false", "no", "off", "아니요", "아니오")


class PayloadText:
    """The text of a snapshot: its strings, its numbers and its field names."""

    def __init__(self, payload: Any) -> None:
        pieces = list(_pieces(payload))
        self.text = "\0".join(map(_tidy, pieces))
        # Quoted text may be JSON, or may mean its backslashes, so both readings count.
        unescaped = list(map(_unescaped, pieces))
        self._as_json = PayloadText(unescaped) if unescaped != pieces else None

    @cached_property
    def _numbers(self) -> list[Decimal]:
        if self._as_json:
            return self._as_json._numbers  # the digits of an escaped letter are no number
        return list(map(_amount, _NUMBER.findall(_CODE.sub(" ", RANDOM_ID.sub(" ", self.text)))))

    def shows(self, value: str | float) -> bool:
        """Return whether a reviewer could read `value` here. 1,200 shows 1200, but 100 not 10."""
        return self.times_shown(value) > 0

    def times_shown(self, value: str | float) -> int:
        """How often `value` stands here whole, and not as a part of a longer word or number."""
        if _is_number(value) and (times := self._numbers.count(_amount(str(value)))):
            return times
        if _is_number(value) and not isinstance(value, str):
            return 0
        as_json = self._as_json.times_shown(value) if self._as_json else 0
        return max(as_json, *map(self._times_whole, _forms(str(value))))

    def is_just(self, value: str | float) -> bool:
        """Whether the text says `value` and no more, apart from a unit or a label on an id."""
        if _is_number(value) and self._numbers == [_amount(str(value))]:
            return True
        is_id = isinstance(value, str) and re.fullmatch(r"\S*[\d@]\S*", value.strip())
        return self.text in _forms(str(value)) or bool(is_id and self.shows(value))

    def contains(self, secret: str) -> bool:
        """Return whether `secret` is anywhere in the text, even inside a longer word."""
        as_json = self._as_json is not None and self._as_json.contains(secret)
        return as_json or any(form in self.text for form in spellings(secret))

    def without(self, text: str) -> "PayloadText":
        """Return what is left to read when `text` is taken out."""
        if self._as_json and self._as_json.shows(text):
            return self._as_json.without(text)
        return PayloadText(re.sub("|".join(map(re.escape, _forms(text))), "\0", self.text))

    def says_of(self, flag: str) -> bool | None:
        """Return what the text says of a flag: "force: no", "without backup", or just "urgent"."""
        words = re.findall(r"[A-Z]?[a-z]+|[^\W_]+", flag)
        name = r"[\s_-]?".join(map(re.escape, words))
        stated = rf"""(?:\\?["']?\s*[:=\0]\s*["']?({"|".join(_YES + _NO)}|none|null)\b)?"""
        found = re.findall(
            rf"(\b(?:not|no|non|without)[ -])?(?<![a-z]){name}{stated}", self.text, re.I
        )
        if not words or not found:
            return None
        if said := [word for _, word in found if word]:
            return any(word.casefold() in _YES for word in said)
        return not any(denial for denial, _ in found)

    def labels(self, name: str, value: str) -> bool:
        """Return whether `value` stands right after the word `name`, as in "to Kim" or "to=Kim"."""
        forms = "|".join(map(re.escape, _forms(value)))
        return bool(re.search(rf"""(?i:\b{re.escape(name)})[\s:="']+(?:{forms})""", self.text))

    def _times_whole(self, form: str) -> int:
        at, times = -1, 0
        while form and (at := self.text.find(form, at + 1)) >= 0:
            before, after = self.text[max(0, at - 2) : at], self.text[at + len(form) :][:12]
            if form[-1].isdigit():
                after = re.sub(r"^\.0+(?!\d)", "", after)  # "refund 40.00" is "refund 40"
            has_ending = _KOREAN_ENDING.match(after)
            times += not (
                _runs_on(form[0], before[::-1]) or (_runs_on(form[-1], after) and not has_ending)
            )
        return times


def as_boolean(shown: Any) -> bool | None:
    """Return what a field says, if it says yes or no. The number 1 says neither."""
    word = str(shown).strip().casefold()
    return True if word in _YES else False if word in _NO else None


def _runs_on(edge: str, beyond: str) -> bool:
    """Return whether `beyond` continues the word, number, path or address that ends here."""
    if "가" <= edge <= "힣":
        return bool(re.match(r"[가-힣]|[/\\_.@-]?[A-Za-z0-9]|[/\\_][가-힣]", beyond))
    if edge.isdigit() and re.match(r",\d", beyond):
        return True
    if edge in "/\\":
        return bool(re.match(r"[\w*.]", beyond)) and not re.match(r"\.(\s|$)", beyond)
    is_word = edge.isascii() and edge.isalnum()
    return is_word and bool(re.match(r"[/\\_.@+-]?[A-Za-z0-9]|[/\\_][가-힣]", beyond))


def _is_number(value: str | float) -> bool:
    return bool((_PLAIN_NUMBER if isinstance(value, str) else _NUMBER).fullmatch(str(value)))


def _forms(text: str) -> set[str]:
    """Return the spellings of `text`, also as the first word of a sentence."""
    text = text.strip()
    return spellings(text) | spellings(text[:1].swapcase() + text[1:])


@lru_cache(maxsize=1024)
def spellings(text: str) -> set[str]:
    """`text` as it stands, and as it looks when quoted by Python, JSON or HTML."""
    quoted = (repr(text), repr(text + '"')[:-2] + "'", json.dumps(text, ensure_ascii=False))
    forms = {text, html.escape(text), *(form[1:-1] for form in (*quoted, json.dumps(text)))}
    return set(map(_tidy, forms))


def _pieces(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, list | tuple):
        for item in value:
            yield from _pieces(item)
    else:
        yield str(value)


def _unescaped(text: str) -> str:
    """`text`, with one level of escapes undone in each JSON string that it holds."""

    def undo(quoted: re.Match[str]) -> str:
        try:
            return f'"{json.loads(quoted[0])}"'
        except ValueError:
            return quoted[0]

    return _JSON_STRING.sub(undo, text) if "\\" in text else text


def _tidy(text: str) -> str:
    """Normalise what a reader cannot tell apart: spacing, composed letters, the T in a date."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return re.sub(r"(?<=-\d\d)T(?=\d\d:)", " ", text)


def _amount(text: str) -> Decimal:
    text = text.replace(",", "")
    # Fifteen digits drop the noise in a float such as 0.1 + 0.2.
    return Decimal(f"{float(text):.15g}" if "." in text else text)
