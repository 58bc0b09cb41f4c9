"""A live list of the threads that are waiting for a person."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from helpers.approvals.waiting import inbox
from helpers.views.html import View, note, words
from helpers.views.live import Buttons, LiveBox, Notice
from helpers.views.review.panel import ReviewPanel
from helpers.views.tables import as_text

_ROWS = 20
_PREVIEW_CHARACTERS = 110


class InboxPanel(LiveBox):
    """Lists waiting threads. Opening one shows its `ReviewPanel`, which gets `panel_options`."""

    def __init__(self, graph: Any, store: Any, *, prefix: str = "", **panel_options: Any) -> None:
        self._list = partial(inbox, graph, store, prefix=prefix)
        self._panel = lambda config: ReviewPanel(graph, config, store=store, **panel_options)
        self._prefix = prefix
        self._status, self._rows, self._opened = Notice(), LiveBox(), LiveBox()
        refresh = Buttons([("refresh", self._refresh)])
        super().__init__([self._status, refresh, self._rows, self._opened])
        self.add_class("hitl-inbox")
        self._refresh()

    def _refresh(self) -> None:
        try:
            threads = self._list()
        except Exception as error:
            self._status.show(note("bad", "The inbox could not be read.", str(error)))
            return
        rest = f"The first {_ROWS} are listed; answer them, then refresh." * (len(threads) > _ROWS)
        self._status.show(note("wait" if threads else "good", f"{len(threads)} waiting.", rest))
        self._rows.children = [self._row(thread) for thread in threads[:_ROWS]]

    def _row(self, thread: Any) -> widgets.Widget:
        preview = " ".join(as_text(thread.interrupts[0].value).split())
        if len(preview) > _PREVIEW_CHARACTERS:
            preview = preview[:_PREVIEW_CHARACTERS] + "… (open it to read the rest)"
        line = f"{self._name(thread)}: {preview}"
        summary = Notice()
        summary.show(View(line, words(line)))
        button = Buttons([("open", partial(self._open, thread))])
        button.layout.flex = "none"
        return LiveBox([button, summary], layout={"flex_flow": "row", "align_items": "center"})

    def _name(self, thread: Any) -> str:
        return str(thread.thread_id).removeprefix(self._prefix)

    def _open(self, thread: Any) -> None:
        title = Notice()
        title.show(note("info", "Opened:", self._name(thread)))
        self._opened.children = [title, self._panel(thread.config)]
