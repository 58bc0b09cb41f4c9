"""The review panel: the questions that a thread is waiting on, and what came of each answer."""

from asyncio import CancelledError
from collections.abc import Callable, Collection, Generator, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any, Self

import ipywidgets as widgets
from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from helpers.approvals.answering.inbox import ainbox, inbox
from helpers.approvals.answering.resume import arecover, aresume_many, recover, resume_many
from helpers.approvals.answering.thread_status import Progress, alook, look
from helpers.approvals.errors import Refused, describe
from helpers.approvals.outcome import Outcome, Status
from helpers.approvals.policy.policy import Policy
from helpers.approvals.questions import Question
from helpers.approvals.reviewer import Reviewer
from helpers.approvals.runtime.graph_checks import needs_async
from helpers.language import tr
from helpers.views.html import Tone, View, note
from helpers.views.live import NOTHING, LiveBox, showing
from helpers.views.review.board import Board
from helpers.views.review.controls import Decisions
from helpers.views.review.disguises import Disguises, domains
from helpers.views.review.ending import finished, meanwhile
from helpers.views.review.forms.form import Answer, Form, choice_form
from helpers.views.review.forms.open_form import OpenForm
from helpers.views.review.forms.schema_forms import schema_form
from helpers.views.review.forms.tool_forms import tool_form
from helpers.views.review.forms.tool_schemas import tools_at
from helpers.views.review.frame import Frame
from helpers.views.review.item import Item
from helpers.views.review.payload import PayloadBox
from helpers.views.review.refusals import TO_A_LOOK, TO_A_RECOVERY, TO_AN_ANSWER, misfit_told, told
from helpers.views.review.run_log import RunLog
from helpers.views.review.runner import Runner, Work
from helpers.views.tables import as_text, plain

_SHORT_STATE = 700
_INTERRUPTED = ("KeyboardInterrupt()", "CancelledError()")  # as a checkpoint keeps them
# A callback's traceback goes to a log that nobody has open, so the panel shows all of these.
_TROUBLE = (Exception, KeyboardInterrupt, CancelledError)


class ReviewPanel(Frame):
    """Shows a paused thread's questions, and answers each through the guard.

    The form comes from the interrupt's `response_schema`. With no schema, `choices` gives the
    buttons; with neither, there are yes, no and a box. The reviewer sees only the payloads,
    unless `show_state` adds the final state and what tools returned. The other arguments are those
    of `resume_once`.

    With an async graph, `await panel` waits until the panel has done what it was doing.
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
        self._graph, self._config, self._store = graph, config, store
        self._choices, self._show_state = choices, show_state
        self._log = RunLog(on_part)
        self._run = {"on_part": self._log, "store": store, "context": context}
        self._who = {"reviewer": reviewer, "policy": policy, "may_change": may_change}
        self._runner = Runner(graph, needs_async(graph))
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
        """Called when an answer or a retry may have moved the thread on."""

    def _submit(self, answers: Mapping[Item, Answer]) -> None:
        self._runner.start(partial(self._answer, answers))

    async def _answer(self, answers: Mapping[Item, Answer]) -> None:
        values = {item.question.id: answer.value for item, answer in answers.items()}
        shown = {item.question.id: item.question for item in answers}
        self._log.expect(self._values)
        failure = ""
        try:
            outcomes = await self._guard(
                resume_many, aresume_many, values, shown=shown, **self._who
            )
        except _TROUBLE as error:
            for item in answers:
                item.move("waiting for you", _trouble(tr("Stopped."), error))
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
        if outcome.status == Status.NEEDS_ANOTHER:
            noted = told("wait", tr("Noted."), outcome, TO_AN_ANSWER)
            item.move("waiting for a second person", noted)
        elif outcome.accepted:
            item.record(answer, f"{outcome.remark} {self._log.remark}".strip())
        elif outcome.status == Status.ALREADY_ANSWERED:
            item.move("answered before", told("bad", tr("Refused."), outcome, TO_AN_ANSWER))
        elif outcome.status == Status.EXPIRED:
            item.move("expired", told("bad", tr("Refused."), outcome, TO_AN_ANSWER))
        elif outcome.status == Status.CHANGED:
            self._changes[item.question.id] = told("bad", tr("Changed."), outcome, TO_AN_ANSWER)
            unused = note("bad", tr("Your answer was not used."))
            item.move("changed, and asked again", unused)
        elif faults := item.form.explain(outcome.faults, answer):
            blanks = item.form.blanks(answer)
            item.move("waiting for you", misfit_told(tr("Refused."), faults, blanks))
        else:
            item.move("waiting for you", told("bad", tr("Refused."), outcome, TO_AN_ANSWER))

    async def _recover(self) -> None:
        self._log.expect(self._values)
        try:
            outcome = await self._guard(recover, arecover)
        except _TROUBLE as error:
            await self._refresh(describe(error) if isinstance(error, Exception) else "")
        else:
            await self._refresh(describe(outcome.error) if outcome.error else "")
            if not outcome.accepted:
                refusal = told("bad", tr("The run did not go on."), outcome, TO_A_RECOVERY)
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
            self._ending.children = self._last_words(progress, failure)
        except _TROUBLE as error:
            self._ending.children = [showing(_trouble(tr("Nothing can be answered."), error))]
            if self._board.round or not isinstance(error, Refused):
                self._ending.children += (self._button(tr("look again"), self._refresh),)

    def _update_items(self, questions: Sequence[Question]) -> None:
        new = {question.interrupt.id: question for question in questions}
        for item in (item for item in self._board.round if not item.is_settled):
            now = new.get(item.question.id)
            if item.state == "sending" or (now and _reads_alike(now.interrupt, item.question)):
                new.pop(item.question.id, None)
            else:
                item.move("changed, and asked again" if now else "no longer waiting")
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
        """Close the thread's oldest question if its time is up. The others take a click."""
        policy = self._who["policy"]
        if not isinstance(policy, Policy) or not any(
            policy.has_expired(q.since) for q in questions
        ):
            return
        # A hand-over starts the time again, and only the inbox reports that.
        thread_id, rows = str(self._config["configurable"]["thread_id"]), []
        with suppress(Refused):  # some checkpointers cannot list their threads
            rows = await self._runner.call(
                inbox, ainbox, self._graph, self._store, prefix=thread_id
            )
        late = [row for row in rows if row.thread_id == thread_id and policy.has_expired(row.since)]
        for item in self._board.round:
            is_waiting = item.state in ("waiting for you", "waiting for a second person")
            if is_waiting and late and item.question.id == late[0].interrupts[0].id:
                item.move("expired", note("bad", tr("Too late."), tr(TO_AN_ANSWER[Status.EXPIRED])))

    async def _look_again(self) -> None:
        for item in self._board.round:
            if item.state == "expired":  # it may have been handed over
                item.move("waiting for you", NOTHING)
        await self._refresh()

    def _form(self, question: Interrupt, gate: str) -> Form:
        if form := tool_form(question, partial(tools_at, self._graph, gate)):
            return form
        if isinstance(question.response_schema, dict) and question.response_schema:
            return schema_form(question.response_schema, plain(question.value))
        return choice_form(self._choices) if self._choices else OpenForm()

    def _last_words(self, progress: Progress, failure: str) -> list[widgets.Widget]:
        """What stands under the questions."""
        items = self._board.round
        so_far = [showing(meanwhile(self._items, self._log, self._show_state))]
        if any(item.state == "sending" for item in items):
            return so_far
        failure = failure or progress.failure
        if failure and not failure.endswith(_INTERRUPTED):
            if not progress.stalled:
                return [*so_far, _notice("bad", tr("The run failed."), failure)]
            advice = tr(
                "A retry runs the failed node again from its top, with the answer that stands."
            )
            failed = _notice("bad", tr("The run failed."), f"{failure}\n{advice}")
            return [*so_far, failed, self._button(tr("retry"), self._recover)]
        if progress.stalled:
            advice = tr(
                "It stopped after an answer was recorded, and that answer stands. To continue "
                "runs the unfinished step again from its top."
            )
            stopped = _notice("bad", tr("The run is half done."), advice)
            return [*so_far, stopped, self._button(tr("continue"), self._recover)]
        if any(item.is_open for item in items):
            return so_far
        if progress.questions:
            return [*so_far, self._button(tr("look again"), self._look_again)]
        if not progress.finished:
            where = tr(
                "The run is not waiting for an answer. Next would be: {nodes}.",
                nodes=", ".join(progress.next),
            )
            return [*so_far, _notice("wait", tr("No question."), where)]
        ending = showing(finished(self._items, items, self._log, self._show_state))
        if not self._show_state:
            return [ending]
        is_short = len(as_text(progress.values)) <= _SHORT_STATE
        return [ending, PayloadBox(progress.values, fold=tr("The final state"), is_open=is_short)]

    def _button(self, name: str, work: Work) -> Decisions:
        """A button under the questions, which works once."""

        def click() -> None:
            if button in self._ending.children:
                self._board.clicked("left")
                self._ending.children = [_notice("info", tr("Working."), "")]
                self._runner.start(work)

        button = Decisions([(name, "other", click)])
        return button


def _reads_alike(one: Interrupt, other: Interrupt) -> bool:
    return bool(plain(one) == plain(other))


def _notice(tone: Tone, title: str, message: str) -> widgets.Widget:
    return showing(note(tone, title, message))


def _signed_in(reviewer: Reviewer) -> widgets.Widget:
    roles = ", ".join(reviewer.roles) or tr("no role")
    return _notice("info", tr("Signed in:"), f"{reviewer.subject} ({roles})")


def _trouble(title: str, error: BaseException) -> View:
    if isinstance(error, Refused):
        return told("bad", title, error.outcome(), TO_A_LOOK)
    if isinstance(error, Exception):
        return note("bad", title, describe(error))
    return note("bad", title, tr("The run was interrupted."))
