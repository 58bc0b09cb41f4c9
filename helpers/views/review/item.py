"""The state of one question in a panel. A `Card` or a `Row` draws it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from langgraph.types import Interrupt
from markupsafe import Markup

from helpers.language import tr, translatable
from helpers.views.html import Tone, View, callout, note, words
from helpers.views.live import NOTHING, folded, joined, small
from helpers.views.review.disguises import Disguises
from helpers.views.review.forms.fields import BLANK
from helpers.views.review.forms.form import Answer, Form
from helpers.views.tables import as_text

_SHORT_ANSWER = 90


class State(StrEnum):
    WAITING = translatable("waiting for you")
    SENDING = translatable("sending")
    NEEDS_ANOTHER = translatable("waiting for a second person")
    ANSWERED = translatable("answered")
    ANSWERED_BEFORE = translatable("answered before")
    GONE = translatable("no longer waiting")
    CHANGED = translatable("changed, and asked again")
    EXPIRED = translatable("expired")


@dataclass(eq=False)
class Item:
    number: int
    question: Interrupt
    gate: str
    form: Form
    disguises: Disguises
    change: View = NOTHING  # why the question is asked again
    state: State = State.WAITING
    status: View = NOTHING
    sent: Answer | None = None
    watchers: list[Callable[[], None]] = field(default_factory=list)

    @property
    def is_open(self) -> bool:
        return self.state == State.WAITING

    @property
    def is_settled(self) -> bool:
        """True if the question is closed for good. An expired one can still be handed over."""
        waits = (State.WAITING, State.SENDING, State.NEEDS_ANOTHER, State.EXPIRED)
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
    def title(self) -> str:
        return tr("Question {number}: {state}", number=self.number, state=tr(self.state))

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
        self.move(State.ANSWERED, joined([*parts, small(remark)] if remark else parts))
