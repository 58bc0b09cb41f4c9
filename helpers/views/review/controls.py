"""The pieces that cards and lists share: decision buttons, and the word about a busy kernel."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets
from markupsafe import Markup

from helpers.language import tr
from helpers.views.html import AMBER, BLUE, GREEN, RED, View, words
from helpers.views.live import Buttons
from helpers.views.review.forms.decision_kinds import SIGNS, Meaning

_EDGES: dict[Meaning, str] = {
    "go": GREEN,
    "stop": RED,
    "edit": BLUE,
    "back": AMBER,
    "other": "gray",
}
_STILL = Markup(
    '<span style="display:inline-block;border:1px solid {};border-radius:5px;padding:.15em 1em;'
    'margin:.4em .4em .2em 0">{}</span>'
)


class Decisions(Buttons):
    """A row of buttons that differ by sign, fill and colour, according to what each means."""

    def __init__(self, actions: Sequence[tuple[str, Meaning, Callable[[], None]]]) -> None:
        super().__init__([(name, act) for name, _, act in actions])
        self.add_class("hitl-decisions")
        still = []
        for button, (name, meaning, _) in zip(self.children, actions, strict=True):
            button.add_class(f"hitl-{meaning}")
            text = name if meaning == "other" else f"{SIGNS[meaning]} {name}"
            still.append(_STILL.format(_EDGES[meaning], words(text)))
        self.view = View(self.view.text, Markup("<div>{}</div>").format(Markup().join(still)))


def busy_notice() -> widgets.HTML:
    """A busy kernel can say nothing, so this is always there, and the style sheet shows it."""
    text = tr(
        "The kernel is busy. A click waits its turn, and sends what you saw when you clicked."
    )
    return widgets.HTML(text).add_class("hitl-busy")
