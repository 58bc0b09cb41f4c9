"""The review panel: a thread's open questions, and the result of each answer."""

from asyncio import CancelledError
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any, Self

import ipywidgets as widgets
from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from helpers.approvals.answering.guard import guard_of
from helpers.approvals.answering.inbox import ainbox, inbox
from helpers.approvals.answering.resume import arecover, aresume_many, recover, resume_many
from helpers.approvals.answering.thread_status import Progress, alook, look
from helpers.approvals.errors import Refused, describe
from helpers.approvals.outcome import Outcome, Status
from helpers.approvals.policy.policy import Policy
from helpers.approvals.questions import Question
from helpers.approvals.reviewer import Reviewer
from helpers.language import tr
from helpers.views.html import Tone, View, note
from helpers.views.live import NOTHING, LiveBox, showing
from helpers.views.review.board import Board
from helpers.views.review.controls import Decisions
from helpers.views.review.disguises import Disguises, domains
from helpers.views.review.ending import failure_so_far, final_summary
from helpers.views.review.forms.form import Answer, Form, choice_form
from helpers.views.review.forms.open_form import OpenForm
from helpers.views.review.forms.schema_forms import schema_form
from helpers.views.review.forms.tool_forms import tool_form
from helpers.views.review.forms.tool_schemas import tools_at
from helpers.views.review.frame import Frame
from helpers.views.review.item import Item, State
from helpers.views.review.payload import PayloadBox
from helpers.views.review.refusals import (
    AFTER_ANSWER,
    AFTER_READ,
    AFTER_RECOVERY,
    refusal_view,
    schema_refusal_view,
)
from helpers.views.review.run_log import RunLog
from helpers.views.review.runner import Runner, Work
from helpers.views.tables import as_text, plain

_SHORT_STATE = 700
_INTERRUPTED = ("KeyboardInterrupt()", "CancelledError()")  # as a checkpoint keeps them
# JupyterLab hides callback errors in its log console, so the panel shows these itself.
_SHOWN_ERRORS = (Exception, KeyboardInterrupt, CancelledError)


class ReviewPanel(Frame):
    """Shows a paused thread's questions, and answers each through the guard.

    The form comes from the interrupt's `response_schema`. With no schema, `choices` gives the
    buttons; with neither, there are yes, no and a box. The reviewer sees only the payloads,
    unless `show_state` adds the final state and what tools returned. The other arguments are those
    of `resume_once`.

    With an async graph, `await panel` waits until the panel is idle.
    """

    def __init__(
        self,
        graph: Any,
        config: RunnableConfig,
        *,
        choices: Sequence[Any] | Mapping[str, Any] | None = None,
        on_part: Callable[[Any], Any] | None = None,
        store: Any = None,
        reviewer: Any = None,
        policy: Any = None,
        show_state: bool = False,
        may_change: Collection[str] = (),
        context: Any = None,
    ) -> None:
        if isinstance(choices, str):
            raise TypeError(
                tr("choices must be a list of answers, such as [{choices!r}].", choices=choices)
            )
        if isinstance(config, dict) and "configurable" in config:
            # The caller may reuse its dict for another thread. These cards must not follow it.
            config = {**config, "configurable": dict(config["configurable"])}
        policy = policy or guard_of(graph).policy
        self._graph, self._config, self._store = graph, config, store
        self._choices, self._show_state = choices, show_state
        self._log = RunLog(on_part)
        self._run = {"on_part": self._log, "store": store, "context": context}
        self._who = {"reviewer": reviewer, "policy": policy, "may_change": may_change}
        self._runner = Runner(graph)
        self._values = None
        self._items: list[Item] = []
        self._changes: dict[str, View] = {}  # the guard's reasons, until each is asked again
        self._board, self._ending = Board(self._submit), LiveBox()
        self._ending.children = [_notice("info", tr("Reading the thread."), "")]
        signed_in = [_signed_in(reviewer)] if isinstance(reviewer, Reviewer) else []
        super().__init__([*signed_in, self._board, self._ending])
        self.add_class("hitl-panel")
        self._runner.start(self._refresh, only_reads=True)

    def __await__(self) -> Generator[Any, None, Self]:
        yield from self._runner.idle().__await__()
        return self

    async def _after_run(self) -> None:
        """A hook that runs after each answer or retry."""

    def _submit(self, answers: Mapping[Item, Answer]) -> None:
        self._runner.start(partial(self._answer, answers))

    async def _answer(self, answers: Mapping[Item, Answer]) -> None:
        values = {item.question.id: answer.value for item, answer in answers.items()}
        shown = {item.question.id: item.question for item in answers}
        self._log.start_from(self._values)
        failure = ""
        try:
            outcomes = await self._guard(
                resume_many, aresume_many, values, shown=shown, **self._who
            )
        except _SHOWN_ERRORS as error:
            for item in answers:
                item.move(State.WAITING, _error_view(tr("Stopped."), error))
        else:
            for item, answer in answers.items():
                outcome = outcomes[item.question.id]
                self._settle(item, answer, outcome)
                failure = describe(outcome.error) if outcome.error else failure
        self._board.report(list(answers))
        await self._refresh(failure)
        await self._after_run()

    async def _guard(self, plain: Any, awaited: Any, *args: Any, **kwargs: Any) -> Any:
        thread = (self._graph, self._config)
        return await self._runner.call(plain, awaited, *thread, *args, **kwargs, **self._run)

    def _settle(self, item: Item, answer: Answer, outcome: Outcome) -> None:
        refusal = partial(refusal_view, outcome=outcome, sentences=AFTER_ANSWER)
        if outcome.status == Status.NEEDS_ANOTHER:
            item.move(State.NEEDS_ANOTHER, refusal("wait", tr("Noted.")))
        elif outcome.accepted:
            item.record(answer, f"{outcome.remark} {self._log.remark}".strip())
        elif outcome.status == Status.ALREADY_ANSWERED:
            item.move(State.ANSWERED_BEFORE, refusal("bad", tr("Refused.")))
        elif outcome.status == Status.EXPIRED:
            item.move(State.EXPIRED, refusal("bad", tr("Refused.")))
        elif outcome.status == Status.CHANGED:
            self._changes[item.question.id] = refusal("bad", tr("Changed."))
            item.move(State.CHANGED, note("bad", tr("Your answer was not used.")))
        elif faults := item.form.explain(outcome.faults, answer):
            blanks = item.form.blanks(answer)
            item.move(State.WAITING, schema_refusal_view(tr("Refused."), faults, blanks))
        else:
            item.move(State.WAITING, refusal("bad", tr("Refused.")))

    async def _recover(self) -> None:
        self._log.start_from(self._values)
        try:
            outcome = await self._guard(recover, arecover)
        except _SHOWN_ERRORS as error:
            await self._refresh(describe(error) if isinstance(error, Exception) else "")
        else:
            await self._refresh(describe(outcome.error) if outcome.error else "")
            if not outcome.accepted:
                refusal = refusal_view("bad", tr("The run did not go on."), outcome, AFTER_RECOVERY)
                self._ending.children += (showing(refusal),)
        await self._after_run()

    async def _refresh(self, failure: str = "") -> None:
        """Read the thread again."""
        try:
            thread = (self._graph, self._config, self._store)
            progress = await self._runner.call(look, alook, *thread)
            self._values = progress.values
            self._update_items(progress.questions)
            await self._mark_expired(progress.questions)
            self._ending.children = self._footer(progress, failure)
        except _SHOWN_ERRORS as error:
            self._ending.children = [showing(_error_view(tr("Nothing can be answered."), error))]
            if self._board.round or not isinstance(error, Refused):
                self._ending.children += (self._button(tr("look again"), self._refresh),)

    def _update_items(self, questions: Sequence[Question]) -> None:
        new = {question.interrupt.id: question for question in questions}
        for item in (item for item in self._board.round if not item.is_settled):
            now = new.get(item.question.id)
            is_unchanged = now and plain(now.interrupt) == plain(item.question)
            if item.state == State.SENDING or is_unchanged:
                new.pop(item.question.id, None)
            else:
                item.move(State.CHANGED if now else State.GONE)
                if now:
                    advice = tr("This question replaces question {number}.", number=item.number)
                    self._changes[item.question.id] = note("bad", tr("Changed."), advice)
        if new and self._board.is_over:
            self._log.forget_steps()
        known = domains(plain(self._values)) if new and self._show_state else {}
        self._board.add([self._item(question, known) for question in new.values()])

    def _item(self, question: Question, known: dict[str, set[str]]) -> Item:
        asked = deepcopy(question.interrupt)
        form, disguises = self._form(asked, question.gate), Disguises(plain(asked.value), known)
        change = self._changes.pop(asked.id, NOTHING)
        self._items.append(
            Item(len(self._items) + 1, asked, question.gate, form, disguises, change)
        )
        return self._items[-1]

    async def _mark_expired(self, questions: Sequence[Question]) -> None:
        """Mark the oldest question if it has expired. Others are marked when they are clicked."""
        policy = self._who["policy"]
        if not isinstance(policy, Policy) or not any(
            policy.has_expired(q.since) for q in questions
        ):
            return
        # A hand-over resets the deadline, and only the inbox reports that.
        thread_id, rows = str(self._config["configurable"]["thread_id"]), []
        with suppress(Refused):  # some checkpointers cannot list their threads
            rows = await self._runner.call(
                inbox, ainbox, self._graph, self._store, prefix=thread_id
            )
        late = [row for row in rows if row.thread_id == thread_id and policy.has_expired(row.since)]
        for item in self._board.round:
            is_waiting = item.state in (State.WAITING, State.NEEDS_ANOTHER)
            if is_waiting and late and item.question.id == late[0].interrupts[0].id:
                advice = tr(AFTER_ANSWER[Status.EXPIRED])
                item.move(State.EXPIRED, note("bad", tr("Too late."), advice))

    async def _look_again(self) -> None:
        for item in self._board.round:
            if item.state == State.EXPIRED:  # it may have been handed over
                item.move(State.WAITING, NOTHING)
        await self._refresh()

    def _form(self, question: Interrupt, gate: str) -> Form:
        if form := tool_form(question, partial(tools_at, self._graph, gate)):
            return form
        if isinstance(question.response_schema, dict) and question.response_schema:
            return schema_form(question.response_schema, plain(question.value))
        return choice_form(self._choices) if self._choices else OpenForm()

    def _footer(self, progress: Progress, failure: str) -> list[widgets.Widget]:
        """Return the widgets under the questions: the status, and any button to go on."""
        items = self._board.round
        if any(item.state == State.SENDING for item in items):
            return self._so_far()
        failure = failure or progress.failure
        if failure and not failure.endswith(_INTERRUPTED):
            if not progress.stalled:
                return self._so_far(_notice("bad", tr("The run failed."), failure))
            advice = tr(
                "A retry runs the failed node again from its top, with the answer that stands."
            )
            failed = _notice("bad", tr("The run failed."), f"{failure}\n{advice}")
            return self._so_far(failed, self._button(tr("retry"), self._recover))
        if progress.stalled:
            advice = tr(
                "It stopped after an answer was recorded, and that answer stands. To continue "
                "runs the unfinished step again from its top."
            )
            stopped = _notice("bad", tr("The run is half done."), advice)
            return self._so_far(stopped, self._button(tr("continue"), self._recover))
        if any(item.is_open for item in items):
            return self._so_far()
        if progress.questions:
            return self._so_far(self._button(tr("look again"), self._look_again))
        if not progress.finished:
            where = tr(
                "The run is not waiting for an answer. Next would be: {nodes}.",
                nodes=", ".join(progress.next),
            )
            return self._so_far(_notice("wait", tr("No question."), where))
        ending = showing(final_summary(self._items, items, self._log, self._show_state))
        if not self._show_state:
            return [ending]
        is_short = len(as_text(progress.values)) <= _SHORT_STATE
        return [ending, PayloadBox(progress.values, fold=tr("The final state"), is_open=is_short)]

    def _so_far(self, *below: widgets.Widget) -> list[widgets.Widget]:
        """Return the footer of a run that has not ended: any failure so far, and then `below`."""
        return [showing(failure_so_far(self._items, self._log, self._show_state)), *below]

    def _button(self, name: str, work: Work) -> Decisions:
        """Return a button that starts `work`, and ignores a second click."""

        def click() -> None:
            if button in self._ending.children:
                self._board.clicked("left")
                self._ending.children = [_notice("info", tr("Working."), "")]
                self._runner.start(work)

        button = Decisions([(name, "other", click)])
        return button


def _notice(tone: Tone, title: str, message: str) -> widgets.Widget:
    return showing(note(tone, title, message))


def _signed_in(reviewer: Reviewer) -> widgets.Widget:
    roles = ", ".join(reviewer.roles) or tr("no role")
    return _notice("info", tr("Signed in:"), f"{reviewer.subject} ({roles})")


def _error_view(title: str, error: BaseException) -> View:
    if isinstance(error, Refused):
        return refusal_view("bad", title, error.outcome(), AFTER_READ)
    if isinstance(error, Exception):
        return note("bad", title, describe(error))
    return note("bad", title, tr("The run was interrupted."))
