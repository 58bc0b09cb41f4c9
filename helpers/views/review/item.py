"""One question of a panel, and how far its answer has got. A card or a row of a list draws it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from langgraph.types import Interrupt
from markupsafe import Markup

from helpers.language import tr, translatable
from helpers.views.html import Tone, View, callout, note, words
from helpers.views.live import NOTHING, folded, joined, small
from helpers.views.review.disguises import Disguises
from helpers.views.review.forms.fields import BLANK
from helpers.views.review.forms.form import Answer, Form
from helpers.views.tables import as_text

State = Literal[
    "waiting for you",
    "sending",
    "waiting for a second person",
    "answered",
    "answered before",
    "no longer waiting",
    "changed, and asked again",
    "expired",
]
_STATES: dict[State, str] = {
    "waiting for you": translatable("waiting for you"),
    "sending": translatable("sending"),
    "waiting for a second person": translatable("waiting for a second person"),
    "answered": translatable("answered"),
    "answered before": translatable("answered before"),
    "no longer waiting": translatable("no longer waiting"),
    "changed, and asked again": translatable("changed, and asked again"),
    "expired": translatable("expired"),
}
_SHORT_ANSWER = 90


@dataclass(eq=False)
class Item:
    number: int
    question: Interrupt
    gate: str
    form: Form
    disguises: Disguises
    change: View = NOTHING  # why the question is asked again
    state: State = "waiting for you"
    status: View = NOTHING
    sent: Answer | None = None
    watchers: list[Callable[[], None]] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.state == "waiting for you"

    @property
    def is_settled(self) -> bool:
        """Whether the question is over. One that has expired can still be handed over."""
        waits = ("waiting for you", "sending", "waiting for a second person", "expired")
        return self.state not in waits

    @property
    def warnings(self) -> list[View]:
        """What the reviewer must read before the payload."""
        disguised = [note("bad", tr("Look closely."), text) for text in self.disguises.warnings]
        return [self.change, *disguised] if self.change.text else disguised

    @property
    def subject(self) -> Any:
        """What the reviewer is asked about."""
        return self.question.value if self.form.subject is BLANK else self.form.subject

    @property
    def standing(self) -> str:
        """The state, as the reviewer reads it."""
        return tr(_STATES[self.state])

    @property
    def title(self) -> str:
        return tr("Question {number}: {state}", number=self.number, state=self.standing)

    def move(self, state: State, status: View | None = None) -> None:
        """Change the state, and the message under the buttons."""
        self.state, self.status = state, self.status if status is None else status
        for watcher in self.watchers:
            watcher()

    def say(self, tone: Tone, title: str, message: str) -> None:
        self.move(self.state, note(tone, title, message))

    def record(self, answer: Answer, remark: str) -> None:
        """Close the question with the answer that the guard accepted."""
        self.sent = answer
        exact = as_text(answer.value)
        title = tr("You sent:")
        line, html = f"{title} {exact}", callout("info", title, exact)
        if len(exact) > _SHORT_ANSWER:
            names = answer.caption[:_SHORT_ANSWER]
            html = folded(Markup("<b>{}</b> {}").format(title, words(names)), words(exact))
            html = callout("info", "", html)
        parts = [View(line, html)]
        if answer.changes:
            parts += [small(tr("What you changed")), *answer.changes]
        if answer.left_out:
            parts.append(
                small(tr("This decision does not send: {names}.", names=", ".join(answer.left_out)))
            )
        self.move("answered", joined([*parts, small(remark)] if remark else parts))
