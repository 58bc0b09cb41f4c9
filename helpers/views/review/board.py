"""Where a panel's questions stand: as cards, as a list, or folded away once they are over."""

from collections.abc import Sequence

from helpers.views.live import LiveBox
from helpers.views.review.card import Card, Submit
from helpers.views.review.history import History
from helpers.views.review.item import Item
from helpers.views.review.question_list import QuestionList

_MOST_CARDS = 5


class Board(LiveBox):
    """Holds a round: the questions that were asked together, and any that came while one waited.

    Nothing in a round moves. It is folded only when it is over and another takes its place.
    """

    def __init__(self, submit: Submit) -> None:
        self.round: list[Item] = []
        self._submit = submit
        self._history, self._place = History(), LiveBox()
        self._list: QuestionList | None = None
        super().__init__([self._history, self._place])

    @property
    def is_over(self) -> bool:
        return all(item.is_settled for item in self.round)

    def add(self, items: Sequence[Item]) -> None:
        if items and self.round and self.is_over:
            self._history.add(self.round)
            self.round, self._list, self._place.children = [], None, []
        self.round += items
        if len(items) > _MOST_CARDS and not self._list:
            self._list = QuestionList(self._submit)
            self._place.children += (self._list,)
        if self._list:
            self._list.add(items)
        else:
            self._place.children += tuple(Card(item, self._submit) for item in items)

    def report(self, items: Sequence[Item]) -> None:
        """Say what came of the answers to `items`. A card does that for itself."""
        if self._list:
            self._list.report(items)
