"""The review panel: a card for each question that a thread is waiting on."""

import threading
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from helpers.approvals.errors import Refused
from helpers.approvals.questions import pending
from helpers.approvals.resume import ACCEPTED, UNFINISHED, recover, resume_once
from helpers.approvals.reviewer import Reviewer
from helpers.views.html import Tone, note
from helpers.views.live import Buttons, LiveBox, Notice
from helpers.views.review.card import Card
from helpers.views.review.forms import Form, choice_form, schema_form
from helpers.views.review.payload import PayloadBox
from helpers.views.review.tool_forms import tool_form
from helpers.views.tables import as_text, plain


class ReviewPanel(LiveBox):
    """Shows a paused thread's questions, and answers each through `resume_once`.

    The form comes from the interrupt's `response_schema`. With no schema, `choices` gives the
    buttons; with neither, there is a text box. Turn `show_state` off if the final state holds
    a secret. The other arguments go to `resume_once`.
    """

    def __init__(
        self,
        graph: Any,
        config: RunnableConfig,
        *,
        choices: Sequence[Any] | Mapping[str, Any] | None = None,
        on_part: Callable[[Any], None] | None = None,
        store: Any = None,
        reviewer: Any = None,
        policy: Any = None,
        show_state: bool = True,
    ) -> None:
        if isinstance(choices, str):
            raise TypeError(f"choices must be a list of answers, such as [{choices!r}].")
        if isinstance(config, dict) and "configurable" in config:
            # The caller may reuse its dict for another thread. These cards must not follow it.
            config = {**config, "configurable": dict(config["configurable"])}
        self._graph, self._config, self._choices = graph, config, choices
        self._run: dict[str, Any] = {"on_part": on_part, "store": store}
        self._guard: dict[str, Any] = self._run | {"reviewer": reviewer, "policy": policy}
        self._who = [_signed_in(reviewer)] if isinstance(reviewer, Reviewer) else []
        self._show_state = show_state
        self._cards: list[Card] = []
        self._answered: set[str] = set()
        self._busy = threading.RLock()
        super().__init__()
        self.add_class("hitl-panel")
        self._refresh()

    def _submit(self, card: Card, answer: Any) -> None:
        with self._busy:
            if not card.is_open:
                return
            card.close_as("sending")
            card.say("info", "Working.", f"Sending {as_text(answer)}")
            try:
                shown = card.question
                outcome = resume_once(
                    self._graph, self._config, shown.id, answer, shown=shown, **self._guard
                )
            except (Exception, KeyboardInterrupt) as error:
                # A callback's traceback goes to a log that nobody has open, so show it here.
                card.reopen()
                card.say("bad", "Stopped.", _describe(error))
                self._refresh()
                return
            failure = outcome.reason if outcome.error else ""
            if outcome.accepted:
                self._answered.add(card.question.id)
                card.close_as("answered")
                remark = "" if failure else outcome.reason.removeprefix(ACCEPTED).strip()
                card.say("good", "You sent:", f"{as_text(answer)}\n{remark}".rstrip())
            elif outcome.reason.endswith(UNFINISHED):
                self._answered.add(card.question.id)
                card.close_as("answered before")
                card.say("bad", "Refused.", outcome.reason.removesuffix(UNFINISHED))
                failure = "It stopped after that answer was recorded."
            else:
                card.reopen()
                card.say("bad", "Refused.", outcome.reason)
            self._refresh(failure)

    def _retry(self) -> None:
        with self._busy:
            try:
                outcome = recover(self._graph, self._config, **self._run)
            except (Exception, KeyboardInterrupt) as error:
                self._refresh(_describe(error))
                return
            if outcome.accepted:
                self._refresh(outcome.reason if outcome.error else "")
            else:
                self._answered.clear()  # an answer that proved invalid leaves its question open
                self._refresh()
                self.children += (_notice("bad", "Not retried.", outcome.reason),)

    def _refresh(self, failure: str = "") -> None:
        """Read the thread again. Cards are only ever closed or added."""
        try:
            self._sync_cards(pending(self._graph, self._config))
            ending = self._ending(failure)
        except Exception as error:
            ending = [_notice("bad", "Nothing can be answered.", _describe(error))]
        self.children = [*self._who, *self._cards, *ending]

    def _sync_cards(self, questions: Sequence[Interrupt]) -> None:
        waiting = {q.id: q for q in questions if q.id not in self._answered}
        for card in (card for card in self._cards if card.is_open):
            now = waiting.get(card.question.id)
            if now is None:
                card.close_as("no longer waiting")
            elif plain(now.value) != plain(card.question.value):
                card.close_as("changed, see below")
            else:
                del waiting[now.id]
        for question in map(deepcopy, waiting.values()):
            number = len(self._cards) + 1
            self._cards.append(Card(number, question, self._form(question), self._submit))

    def _form(self, question: Interrupt) -> Form:
        if form := tool_form(question):
            return form
        if isinstance(question.response_schema, dict) and question.response_schema:
            return schema_form(question.response_schema)
        return choice_form(self._choices) if self._choices else schema_form({"type": "string"})

    def _ending(self, failure: str) -> list[Any]:
        """What stands under the cards."""
        state = self._graph.get_state(self._config)
        is_waiting = any(card.is_open for card in self._cards)
        if not failure and not is_waiting:
            failure = "\n".join(f"{task.name}: {task.error}" for task in state.tasks if task.error)
        if failure:
            advice = "A retry runs the failed node again from its top, with the answer that stands."
            retry = Buttons([("retry", lambda: self._retry() if retry in self.children else None)])
            return [_notice("bad", "The run failed.", f"{failure}\n{advice}"), retry]
        if is_waiting:
            return []
        if state.next:
            where = f"The run is not waiting for an answer. Next would be: {', '.join(state.next)}."
            return [_notice("wait", "No question.", where)]
        if not self._show_state:
            return [_notice("good", "Finished.", "Nothing is waiting.")]
        done = _notice("good", "Finished.", "Nothing is waiting. The final state:")
        return [done, PayloadBox(state.values)]


def _notice(tone: Tone, title: str, message: str) -> Notice:
    notice = Notice()
    notice.show(note(tone, title, message))
    return notice


def _signed_in(reviewer: Reviewer) -> Notice:
    roles = ", ".join(reviewer.roles) or "no role"
    return _notice("info", "Signed in:", f"{reviewer.subject} ({roles})")


def _describe(error: BaseException) -> str:
    return str(error) if isinstance(error, Refused) else f"{type(error).__name__}: {error}"
