"""One question, with the form that answers it and no other."""

from collections.abc import Callable
from functools import partial
from typing import Any

from langgraph.types import Interrupt
from markupsafe import Markup

from helpers.views.html import AMBER, RULE, Tone, View, heading, note, words
from helpers.views.live import Buttons, LiveBox, Notice, joined
from helpers.views.review.fields import FormError
from helpers.views.review.forms import Form, Reader
from helpers.views.review.payload import PayloadBox

_FRAME = Markup(
    '<div style="border:{};border-left:4px solid {};padding:.3em .8em;margin:.3em 0">{}</div>'
)
_STILL_INPUT = Markup('<div style="border-bottom:{};margin:.4em 0;opacity:.8">{}</div>')


class Card(LiveBox):
    """Shows a payload and its form.

    Nothing above the buttons ever changes height, and a card never leaves the page. So the second
    half of a double click lands on the same, closed card and not on the next question.
    """

    def __init__(
        self, number: int, question: Interrupt, form: Form, submit: Callable[["Card", Any], None]
    ) -> None:
        self.question, self.is_open = question, True
        self._number, self._form, self._submit = number, form, submit
        self._title, self._status, self._extra = Notice(), Notice(), Notice()
        self._payload = PayloadBox(question.value)
        self._buttons = Buttons([(name, partial(self._click, read)) for name, read in form.actions])
        parts = [self._title, self._payload, *form.inputs, self._buttons, self._status, self._extra]
        frame = {"border": RULE, "padding": ".3em .8em", "margin": ".3em 0", "max_width": "60em"}
        super().__init__(parts, layout=frame)
        self.add_class("hitl-card")
        self.reopen()

    def _click(self, read: Reader) -> None:
        if not self.is_open:
            self._extra.show(note("info", "Ignored.", "This question is closed; nothing was sent."))
            return
        try:
            answer = read()
        except FormError as error:
            self.say("bad", "Not sent.", str(error))
        else:
            self._submit(self, answer)

    def say(self, tone: Tone, title: str, message: str) -> None:
        """Show a message under the buttons."""
        self._status.show(note(tone, title, message))

    def close_as(self, state: str) -> None:
        """Take no more answers, and say why in the title."""
        self._set(False, state)

    def reopen(self) -> None:
        """Take an answer. Whatever was typed is still there."""
        self._set(True, "waiting for you")

    def _set(self, is_open: bool, state: str) -> None:
        self.is_open = is_open
        title = f"Question {self._number}: {state}"
        self._title.show(View(title, heading(title)))
        self.layout.border_left = f"4px solid {AMBER if is_open else 'gray'}"
        for control in (*self._form.inputs, *self._buttons.children):
            if control.has_trait("disabled"):
                control.disabled = not is_open

    @property
    def view(self) -> View:
        inputs = [
            View(line, _STILL_INPUT.format(RULE, words(line)))
            for widget in self._form.inputs
            if getattr(widget, "description", "") and (line := f"{widget.description}: …")
        ]
        rest = [self._buttons.view, self._status.view, self._extra.view]
        inside = joined([self._title.view, self._payload.view, *inputs, *rest])
        edge = AMBER if self.is_open else "gray"
        return View(inside.text, _FRAME.format(RULE, edge, inside.html))
