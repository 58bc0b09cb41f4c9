"""A value of any size, shown so that a reviewer can read all of it."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import RULE, View, page, words
from helpers.views.live import folded
from helpers.views.tables import as_html, as_text

_PAGE_CHARACTERS = 20_000
_LONG_CHARACTERS, _LONG_LINES = 2_500, 45
_SCROLLING = Markup(
    "<div><b>{}</b></div>"
    '<div tabindex="0" style="max-height:24em;overflow:auto;padding:.3em;border:{}">{}</div>'
)


class PayloadBox(widgets.VBox):
    """Shows a short value whole, a long one in a scrolling box, and a very long one in pages.

    `write` draws each piece of text. With `fold`, the value is folded away under that title.
    """

    def __init__(
        self,
        value: Any,
        write: Callable[[str], Markup] = words,
        fold: str = "",
        is_open: bool = False,
    ) -> None:
        self._value, self._text = value, as_text(value, indent=2)
        self._write, self._fold, self._is_open = write, fold, is_open
        self._pages = max(1, -(-len(self._text) // _PAGE_CHARACTERS))
        self._content = widgets.HTML().add_class("hitl-payload")
        self._turn_to(1)
        children = [self._content]
        if self._pages > 1:
            pager = widgets.BoundedIntText(1, min=1, max=self._pages, description=tr("page"))
            pager.observe(lambda change: self._turn_to(change.new), "value")
            children.append(pager)
        super().__init__(children)

    def _turn_to(self, number: int) -> None:
        text = self._text[(number - 1) * _PAGE_CHARACTERS : number * _PAGE_CHARACTERS]
        size = tr("This is long: {count:,} characters.", count=len(self._text))
        if self._pages > 1:
            notice = tr(
                "{size} You are reading page {number} of {pages}.",
                size=size,
                number=number,
                pages=self._pages,
            )
            view = View(f"{notice}\n{text}", _SCROLLING.format(notice, RULE, self._write(text)))
        elif len(text) > _LONG_CHARACTERS or text.count("\n") + text.count("\\n") > _LONG_LINES:
            notice = tr("{size} Scroll in the box to read it all.", size=size)
            view = View(text, _SCROLLING.format(notice, RULE, as_html(self._value, self._write)))
        else:
            view = View(text, as_html(self._value, self._write))
        if self._fold:
            html = folded(words(self._fold), view.html, self._is_open or number > 1)
            view = View(f"{self._fold}\n{view.text}", html)
        self.view = view
        self._content.value = page(view.html)
