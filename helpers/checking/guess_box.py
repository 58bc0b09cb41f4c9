"""The widget that takes a guess."""

import math
from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from helpers.checking import record
from helpers.checking.definitions import Prediction
from helpers.language import tr
from helpers.views.html import RULE, Tone, View, note
from helpers.views.live import Buttons, LiveBox, Notice

_STILL_BOX = Markup(
    '<div>{} <span style="display:inline-block;width:5em;border:{}">&nbsp;</span></div>'
)


class GuessBox(LiveBox):
    """Buttons or a box for a number, and under them the guess that was recorded."""

    def __init__(self, name: str, prediction: Prediction) -> None:
        self._name, self._prediction, self._notice = name, prediction, Notice()
        row = self._choices() if prediction.buttons else self._number()
        super().__init__([row, self._notice])
        self.add_class("hitl-guess")
        if guess := record.read().guesses.get(name):
            said = prediction.in_words(guess.value)
            self._say("info", tr("Kept."), tr("Your first guess was {guess}.", guess=said))

    def _choices(self) -> Buttons:
        labels = self._prediction.buttons
        row = Buttons([(label, partial(self._take, value)) for value, label in labels.items()])
        for button in row.children:
            button.tooltip = f"{tr(self._prediction.question)} {button.description}"
        return row

    def _number(self) -> widgets.HBox:
        label = tr("Your guess, as a number:")
        # The browser sends the text on Enter, and on leaving the box, which comes before a click.
        box = widgets.Text(
            description=label,
            tooltip=tr(self._prediction.question),
            continuous_update=False,
            style={"description_width": "initial"},
            layout={"width": "20em", "max_width": "95%"},
        )
        box.observe(lambda _: self._take_typed(box.value), "value")
        button = widgets.Button(description=tr("keep my guess"), layout={"width": "auto"})
        button.on_click(lambda _: self._take_typed(box.value))
        row = widgets.HBox([box, button], layout={"flex_flow": "row wrap"})
        row.view = View(f"{label} [   ]", _STILL_BOX.format(label, RULE))
        return row

    def _take_typed(self, text: str) -> None:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if math.isfinite(number):
            self._take(int(number) if number.is_integer() else number)
        else:
            self._say(
                "wait", tr("Not kept."), tr("Type a number in digits, with no commas or units.")
            )

    def _take(self, value: Any) -> None:
        saved = self._name in record.read().guesses or record.add("guess", self._name, value=value)
        guess = record.read().guesses[self._name]
        said = self._prediction.in_words(guess.value)
        message = tr("Your guess is {guess}. Run the next cell to find out.", guess=said)
        if said != self._prediction.in_words(value):
            message = tr("Your first guess was {guess}, and only the first one counts.", guess=said)
        elif guess.late:
            message = tr(
                "Your guess is {guess}. The answer was already shown, so it is not counted.",
                guess=said,
            )
        if not saved:
            message += " " + tr(
                "A restart will forget it, because {file} cannot be written.", file=record.FILE
            )
        self._say("info", tr("Kept."), message)

    def _say(self, tone: Tone, title: str, message: str) -> None:
        shown = note(tone, title, message)
        self._notice.show(
            View(shown.text, Markup('<div role="status">{}</div>').format(shown.html))
        )
