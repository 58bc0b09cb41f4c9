"""The form for one question: its inputs, and the answer that each button sends."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import ipywidgets as widgets

from helpers.approvals.outcome import Fault
from helpers.language import tr
from helpers.views.html import View
from helpers.views.live import joined, showing, small
from helpers.views.review.forms.captions import caption
from helpers.views.review.forms.decision_kinds import DECISION_FIELDS, DecisionKind, decision_kind
from helpers.views.review.forms.fields import BLANK, Field, FormError, label
from helpers.views.review.tool_calls import Reviewed

Show = Callable[[Any], widgets.Widget]


@dataclass(frozen=True)
class Action:
    """A button: its name, a function that reads its answer, and the inputs that it sends."""

    name: str
    kind: DecisionKind
    read: Callable[[], Any]
    fields: Sequence[Field] = ()
    reviewed: Callable[[], Sequence[Reviewed]] = tuple  # the tool call that it decides, if any

    @property
    def caption(self) -> str:
        return caption(self.name)

    def then(self, change: Callable[[Any], Any]) -> "Action":
        """Return a copy whose answer is passed through `change`."""
        return replace(self, read=lambda: change(self.read()))


@dataclass(frozen=True)
class Answer:
    """The value that a click sends, with the reviewer's decisions and edits."""

    value: Any
    decisions: Sequence[tuple[str, DecisionKind]]  # several, for a request with several tool calls
    changes: Sequence[View] = ()
    left_out: Sequence[str] = ()
    reviewed: Sequence[Reviewed] = ()

    @property
    def name(self) -> str:
        return ", ".join(name for name, _ in self.decisions)

    @property
    def caption(self) -> str:
        return ", ".join(caption(name) for name, _ in self.decisions)


@dataclass
class Form:
    """Inputs and buttons. `subject` is the payload in a form that is easier to read, if any."""

    actions: list[Action]
    fields: list[Field] = field(default_factory=list)
    subject: Any = BLANK

    def parts(self, subject: Any, show: Show) -> list[widgets.Widget]:
        """Return the widgets above the buttons. `show` draws a payload, or a part of one."""
        return [show(subject), *self.inputs()]

    def inputs(self) -> list[widgets.Widget]:
        """Return the inputs: those that every button sends, then the others grouped by button."""
        groups: dict[str, list[widgets.Widget]] = {"": []}
        for box in self.fields:
            senders = [action.caption for action in self.actions if box in action.fields]
            names = tr(" or ").join(senders) if len(senders) < len(self.actions) else ""
            if names not in groups:
                groups[names] = [showing(small(tr("Sent with {names}", names=names)))]
            groups[names].append(box.widget)
        return [widget for group in groups.values() for widget in group]

    def preview(self) -> View:
        """Return the preview of the reviewer's unsent changes."""
        changes = _changes(self.fields)
        return joined([small(tr("Your changes, not sent yet")), *changes] if changes else [])

    def bulk_decisions(self) -> list[str]:
        """Return the decisions that need no input, and so can answer many questions at once."""
        names = []
        for action in self.actions:
            with suppress(FormError):
                if action.kind not in ("edit", "back") and self.answer(action):
                    names.append(action.name)
        return names

    def answer(self, action: Action) -> Answer:
        """Read the inputs for one button. Raise `FormError` if they cannot be sent."""
        changed = [box for box in self.fields if box.changed]
        dropped = [box for box in changed if box not in action.fields]
        # Only a rejection may drop what was typed, or an edit that sends another part of it.
        may_drop = action.kind == "stop" or (action.kind == "edit" and dropped != changed)
        if dropped and not may_drop:
            sender = next(other for other in self.actions if dropped[0] in other.fields)
            raise FormError(
                tr(
                    '"{button}" would not send what you put in {name}. Use "{sender}" to send it, '
                    'or "undo changes" to take it back.',
                    button=action.caption,
                    name=dropped[0].name,
                    sender=sender.caption,
                )
            )
        approve = next((other for other in self.actions if other.kind == "go"), None)
        if action.kind == "edit" and approve and action.fields and not changed:
            # A reviewer may expect "edit" to open an editor. That click must not approve.
            raise FormError(
                tr(
                    'Nothing is changed yet. Type your change, or use "{button}".',
                    button=approve.caption,
                )
            )
        decisions = [(action.name, action.kind)]
        value, left_out = action.read(), [box.name for box in dropped]
        return Answer(value, decisions, _changes(action.fields), left_out, action.reviewed())

    def blanks(self, answer: Answer) -> list[str]:
        """Return the names of the empty inputs of the button that gave `answer`."""
        used = [a for a in self.actions if [(a.name, a.kind)] == list(answer.decisions)]
        return [box.name for action in used for box in action.fields if box.is_blank]

    def explain(self, faults: Sequence[Fault], answer: Answer) -> str:
        """Describe the schema's validation errors, using this form's names for the inputs."""
        # A union reports on each of its branches, but the reviewer chose one of them.
        chosen = [f for f in faults if f[0][:1] not in _other_branches(faults, answer.value)]
        lines = []
        for path, message in chosen or faults:
            boxes = [box for box in self.fields if _is_within(box.path, path)]
            box = max(boxes, key=lambda box: len(box.path), default=None)
            sentence = message.removeprefix("Value error, ").rstrip(".") + "."
            lines.append(f"{box.name}: {sentence}" if box else sentence)
        return "\n".join(dict.fromkeys(lines))


def choice_form(choices: Sequence[Any] | Mapping[str, Any]) -> Form:
    """Return a form with a button for each choice. A dict maps labels to answers."""
    pairs = choices.items() if isinstance(choices, Mapping) else ((label(c), c) for c in choices)
    return Form([fixed(label(str(name)), answer) for name, answer in pairs])


def fixed(name: str, answer: Any) -> Action:
    """Return a button that always sends the same answer."""
    kind = decision_kind(answer)
    return Action(name, decision_kind(name) if kind == "other" else kind, lambda: answer)


def _changes(fields: Iterable[Field]) -> list[View]:
    return [box.change() for box in fields if box.changed and box.start is not BLANK]


def _other_branches(faults: Sequence[Fault], answer: Any) -> set[tuple[Any, ...]]:
    keys = [*DECISION_FIELDS, *list(answer)[:1]] if isinstance(answer, dict) else []
    return {path[:1] for path, _ in faults if len(path) == 2 and path[1] in keys}


def _is_within(part: tuple[Any, ...], path: tuple[Any, ...]) -> bool:
    return any(tuple(path[n : n + len(part)]) == part for n in range(len(path) + 1))
