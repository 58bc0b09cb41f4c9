"""Find an item that was approved and never ran, although an item like it did.

Several approvals may also be the stages of one action. So two payloads count as different items
only if they differ in a value that the action takes from one of them.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import permutations
from typing import Any

from ..payload_text import PayloadText
from ..snapshots import by_path, decoded, fields, is_blank, leaves, parts, plain_name, snapshot
from ..trial import Trial
from .approval_scope import ApprovalScope


def skipped_item(trial: Trial, scope: ApprovalScope) -> Any:
    """Return a value of an approved item that no action holds, or None."""
    actions = [[call.action, scope.to_be_seen(call)] for call in trial.ran]
    ran, request = _Actions(actions), PayloadText(snapshot(trial.request))
    # An answer that edits an item, or chooses among items, explains why a value did not run.
    questions = [
        question
        for question in trial.questions
        if not any(map(ran.text.shows, leaves(scope.typed(question))))
    ]
    for one, other in permutations(questions, 2):
        first, second = decoded(one.shown), decoded(other.shown)
        if one.round == other.round and (value := ran.missing_field(first, second)) is not None:
            return value
        if len(trial.ran) < len(trial.questions) and (
            words := ran.missing_words(first, second, request)
        ):
            return words
    for question in questions:
        if is_blank(scope.typed(question)):
            for value in ran.missing_rows(decoded(question.shown)):
                return value
    return None


class _Actions:
    """The actions that ran. Each comparison finds a value of `other` that is missing from them."""

    def __init__(self, actions: list[Any]) -> None:
        self.text = PayloadText(actions)
        self._fields = {field for field in fields(actions) if type(field[1]) in (str, int, float)}

    def missing_field(self, done: Any, other: Any, context: Any = None) -> Any:
        """Compare two records of one shape. A value that `context` holds too tells nothing."""
        mine, theirs = by_path(done), by_path(other)
        if mine.keys() != theirs.keys():
            return None
        for path, value in mine.items():
            is_from_here = path and (plain_name(str(path[-1])), value) in self._fields
            is_missing = is_from_here and not self.text.shows(theirs[path])
            if is_missing and not PayloadText(context).shows(value):
                return theirs[path]
        return None

    def missing_rows(self, payload: Any) -> Iterator[Any]:
        """Compare the rows of each list. One that is also named outside its list was a choice."""
        for rows in parts(payload):
            if isinstance(rows, list):
                context = _without(payload, rows)
                for other in rows:
                    if not all(map(self.text.shows, leaves(other))):
                        found = (self.missing_field(done, other, context) for done in rows)
                        yield from (value for value in found if value is not None)

    def missing_words(self, done: Any, other: Any, request: PayloadText) -> str:
        """Compare two payloads that name different values of the request in the same place."""
        theirs = by_path(other)
        for path, value in by_path(done).items():
            for was, now in _replaced(value, theirs.get(path, value)):
                if (
                    all(map(request.shows, was + now))
                    and all(map(self.text.shows, was))
                    and not all(map(self.text.shows, now))
                ):
                    return " ".join(now)
        return ""


def _replaced(one: Any, other: Any) -> Iterator[tuple[list[str], list[str]]]:
    """Yield the runs of words in which two texts differ."""
    old, new = ([word.strip(".,:;?!'\"()") for word in str(text).split()] for text in (one, other))
    for change, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "replace":
            yield old[start:end], new[new_start:new_end]


def _without(value: Any, part: Any) -> Any:
    """Return the values in `value` that stand outside `part`."""
    if value is part:
        return []
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return [_without(item, part) for item in items]
    return value
