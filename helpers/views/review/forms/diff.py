"""What a reviewer changed, word by word."""

import re
from difflib import SequenceMatcher

from markupsafe import Markup

from helpers.views.html import View, visible, words

_CONTEXT_CHARACTERS = 60
_MOST_PIECES = 1_500  # comparing takes quadratic time, so a larger change is shown as one piece
_GONE = Markup('<del style="background:rgba(220,76,76,.2);margin-right:.2em">{}</del>')
_NEW = Markup('<ins style="background:rgba(46,158,91,.25)">{}</ins>')


def diff(name: str, before: str, after: str) -> View:
    """Return a word diff. Long unchanged stretches are shortened."""
    old, new = (re.findall(r"\s+|\S+", visible(text)) for text in (before, after))
    text, html = "", Markup()
    pieces = _pieces(old, new)
    for number, (gone, added) in enumerate(pieces):
        if gone == added:
            same = _shortened(gone, is_first=number == 0, is_last=number == len(pieces) - 1)
            text, html = text + same, html + words(same)
            continue
        if gone:
            text, html = f"{text}[-{gone}-]", html + _GONE.format(words(gone))
        if added:
            text, html = f"{text}{{+{added}+}}", html + _NEW.format(words(added))
    line = Markup('<div style="margin:.2em 0"><b>{}:</b> {}</div>').format(words(name), html)
    return View(f"{name}: {text}", line)


def _pieces(old: list[str], new: list[str]) -> list[tuple[str, str]]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    gone, added = old[head : len(old) - tail], new[head : len(new) - tail]
    middle = [(gone, added)]
    if max(len(gone), len(added)) <= _MOST_PIECES:
        steps = SequenceMatcher(str.isspace, gone, added, autojunk=False).get_opcodes()
        middle = [(gone[a:b], added[c:d]) for _, a, b, c, d in steps]
    start, end = old[:head], old[len(old) - tail :]
    return [("".join(a), "".join(b)) for a, b in [(start, start), *middle, (end, end)]]


def _shared(old: list[str], new: list[str]) -> int:
    """Return the length of the common prefix."""
    pairs = enumerate(zip(old, new, strict=False))
    return next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))


def _shortened(text: str, is_first: bool, is_last: bool) -> str:
    if len(text) <= 3 * _CONTEXT_CHARACTERS:
        return text
    start = "" if is_first else text[:_CONTEXT_CHARACTERS]
    return f"{start} … {'' if is_last else text[-_CONTEXT_CHARACTERS:]}"
