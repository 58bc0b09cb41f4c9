"""Whether a value can be read in a payload, however the payload is laid out."""

import html
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from decimal import Decimal
from enum import Enum
from functools import cached_property
from typing import Any

from pydantic import BaseModel, SecretBytes, SecretStr

from helpers.approvals.values import flatten

_GROUPED = r"\d{1,3}(?:,\d{3})+(?!\d)"
_NUMBER = re.compile(rf"(?:(?<![\w-])-)?(?:{_GROUPED}|\d+)(?:\.\d+)?(?:e[+-]\d{{1,3}})?")
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
RANDOM_ID = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|0x[0-9a-f]{6,}"
    r"|(?=\d*[a-f])(?!\d*e[+-]\d)[0-9a-f]{16,}",  # not the digits of 1.0000000000000002e+16
    re.I,
)


def snapshot(value: Any) -> Any:
    """A copy of `value` made of JSON's types, which a later change to `value` cannot reach."""
    return flatten(value, _opened)


def _opened(value: Any) -> Any:
    """An object can hold what its `str` leaves out, and bytes can hold text."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Enum | BaseModel | Mapping | SecretStr | SecretBytes):
        return value
    return getattr(value, "__dict__", None) or value


def leaves(value: Any, path: str) -> Iterator[tuple[str, str | float]]:
    """Each string and number in a snapshot, with the way to it. Field names are left out."""
    if isinstance(value, dict):
        for name, item in value.items():
            if "@" in name:  # an address is data, even where it serves as a name
                yield f"a key of {path}", name
            yield from leaves(item, f"{path}[{name!r}]")
    elif isinstance(value, list):
        for number, item in enumerate(value):
            yield from leaves(item, f"{path}[{number}]")
    elif value is not None and not isinstance(value, bool) and str(value).strip():
        yield path, value


class Reading:
    """The text of one payload: its strings, its numbers and its field names."""

    def __init__(self, payload: Any) -> None:
        self.text = "\0".join(map(_tidy, _pieces(snapshot(payload))))

    @cached_property
    def _numbers(self) -> set[Decimal]:
        return set(map(_amount, _NUMBER.findall(RANDOM_ID.sub(" ", self.text))))

    def shows(self, value: str | float) -> bool:
        """Whether a reviewer could read `value` here. 1,200 shows 1200, but 100 not 10."""
        if _NUMBER.fullmatch(str(value)) and not isinstance(value, str):
            return _amount(str(value)) in self._numbers
        value = str(value)
        if _PLAIN_NUMBER.fullmatch(value) and _amount(value) in self._numbers:
            return True
        value = value.strip()
        forms = spellings(value) | spellings(value[:1].swapcase() + value[1:])
        return any(self._has_whole(form) for form in forms)

    def contains(self, secret: str) -> bool:
        """Whether `secret` is anywhere in the text, even inside a longer word."""
        return any(form in self.text for form in spellings(secret))

    def _has_whole(self, form: str) -> bool:
        """Find `form`, but not as the start or the end of a longer number or address."""
        before = r"[A-Za-z0-9]" if "@" in form else r"\d[.,]?" if form[0].isdigit() else "(?!)"
        after = r"\.?[A-Za-z0-9]" if "@" in form else r"[.,]?\d" if form[-1].isdigit() else "(?!)"
        at = -1
        while (at := self.text.find(form, at + 1)) >= 0:
            rest = self.text[at + len(form) : at + len(form) + 12]
            rest = re.sub(r"^\.0+(?!\d)", "", rest)  # "refund 40.00" is "refund 40"
            if not (
                re.search(f"{before}$", self.text[max(0, at - 2) : at]) or re.match(after, rest)
            ):
                return True
        return False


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


def _tidy(text: str) -> str:
    """Even out what a reader cannot tell apart: spacing, composed letters, the T in a date."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return re.sub(r"(?<=-\d\d)T(?=\d\d:)", " ", text)


def _amount(text: str) -> Decimal:
    text = text.replace(",", "")
    # Fifteen digits drop the noise in a float such as 0.1 + 0.2.
    return Decimal(f"{float(text):.15g}" if "." in text else text)
