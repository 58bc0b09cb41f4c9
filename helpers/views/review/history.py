"""Closed questions, collapsed so that a long review takes no more room than a short one."""

from collections.abc import Sequence

from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import RULE, View, words
from helpers.views.live import Notice, folded, joined
from helpers.views.review.item import Item
from helpers.views.review.question_list import tally
from helpers.views.tables import as_html, as_text, one_line

_KEPT_CHARACTERS = 3_000
_LINE_CHARACTERS = 110
_INSIDE = Markup('<div style="border-left:{};margin:.2em .3em;padding-left:.8em">{}</div>')


class History(Notice):
    """The last round of questions on one line, and all the rounds before it on another."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("hitl-history")
        self._rounds: list[View] = []
        self._earlier = self._last = 0

    def add(self, items: Sequence[Item]) -> None:
        self._earlier, self._last = self._earlier + self._last, len(items)
        self._rounds.append(_one(items[0]) if len(items) == 1 else _several(items))
        *earlier, last = self._rounds
        if len(earlier) > 1:
            earlier = [
                _fold(
                    tr("{earlier} earlier questions", earlier=self._earlier), joined(earlier).html
                )
            ]
        self.show(joined([*earlier, last]))


def _one(item: Item) -> View:
    status = item.status.text
    if item.sent and item.sent.changes:  # a difference cannot be read on one line
        status = tr("You sent: {answer}", answer=as_text(item.sent.value))
    status = " ".join(status.split())
    if item.sent and len(status) > _LINE_CHARACTERS:
        status = status[:_LINE_CHARACTERS] + "…"
    text = as_text(item.subject)
    is_long = len(text) > _KEPT_CHARACTERS
    payload = (
        words(text[:_KEPT_CHARACTERS] + tr("… (cut short)")) if is_long else as_html(item.subject)
    )
    return _fold(f"{item.title}. {status}".strip(), payload + item.status.html)


def _several(items: Sequence[Item]) -> View:
    lines = [
        f"{item.number}. {tally([item]) or tr(item.state)}: "
        + one_line(item.subject)[:_LINE_CHARACTERS]
        for item in items
    ]
    title = tr("Questions {first} to {last}", first=items[0].number, last=items[-1].number)
    sent = (
        tr("You sent: {answer}", answer=tally(items))
        if tally(items)
        else tr("They are no longer waiting.")
    )
    return _fold(f"{title}. {sent}", words("\n".join(lines)))


def _fold(line: str, inside: Markup) -> View:
    return View(line, folded(words(line), _INSIDE.format(RULE, inside)))
