"""Lays out a panel's questions: as cards, as a list, or collapsed once they are closed."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Literal

from helpers.language import tr
from helpers.views.html import note
from helpers.views.live import LiveBox
from helpers.views.review.card import Card
from helpers.views.review.forms.form import Answer
from helpers.views.review.history import History
from helpers.views.review.input_sync import Inputs
from helpers.views.review.item import Item, State
from helpers.views.review.question_list import QuestionList

Side = Literal["left", "right"]
_MOST_CARDS = 5


class Board(LiveBox):
    """Holds a round: the questions that were asked together, and any that came while one waited.

    Questions keep their position. A round collapses only when it is over and a new one starts.
    Decision buttons keep to one half of the panel. A new question's go in the half that was not
    clicked last, so that they never appear under the pointer.
    """

    def __init__(self, send: Callable[[Mapping[Item, Answer]], None]) -> None:
        self.round: list[Item] = []
        self._send = send
        self._history, self._place = History(), LiveBox()
        self._list: QuestionList | None = None
        self._free_side: Side = "left"
        super().__init__([self._history, self._place])

    @property
    def is_over(self) -> bool:
        return all(item.is_settled for item in self.round)

    def add(self, items: Sequence[Item]) -> None:
        if items and self.round and self.is_over:
            self._history.add(self.round)
            self.round, self._list, self._place.children = [], None, []
        self.round += items
        submit, side = partial(self._submit, self._free_side), f"hitl-{self._free_side}"
        if len(items) > _MOST_CARDS and not self._list:
            self._list = QuestionList(submit).add_class(side)
            self._place.children += (self._list,)
        if self._list:
            self._list.add(items)
        else:
            self._place.children += tuple(Card(item, submit).add_class(side) for item in items)

    def clicked(self, side: Side) -> None:
        """Record the side that was clicked, so that new buttons go on the other."""
        self._free_side = "right" if side == "left" else "left"

    def _submit(self, side: Side, answers: Mapping[Item, Answer], inputs: Inputs) -> None:
        """Disable the questions at once, then send `answers` if the screen showed them."""
        self.clicked(side)
        for item, answer in answers.items():
            item.move(State.SENDING, note("info", tr("Sending:"), answer.caption[:80]))
        inputs.confirm(partial(self._send_if_shown, answers))

    def _send_if_shown(self, answers: Mapping[Item, Answer], was_shown: bool) -> None:
        if was_shown:
            self._send(answers)
            return
        advice = tr(
            "The form changed while the kernel was busy, so the panel cannot tell what it showed "
            "when you clicked. Check it, and click again."
        )
        for item in answers:
            item.move(State.WAITING, note("bad", tr("Not sent."), advice))
        self.report(list(answers))

    def report(self, items: Sequence[Item]) -> None:
        """Show the results of the answers to `items` in the list. A card shows its own."""
        if self._list:
            self._list.report(items)
