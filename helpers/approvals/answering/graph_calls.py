"""The rule for each call of a guarded graph: an answer, new input, None, or a state update."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.constants import END, START
from langgraph.types import Command, Send, StateUpdate

from ..configs import AUTHORS
from ..errors import AnswerRefused, Refused, StoreError
from ..outcome import Status
from ..policy.authors import with_author
from ..runtime import langgraph_internals as internals
from ..runtime.local_thread import LocalThread
from ..runtime.state_updates import checked_updates
from ..runtime.threads import Thread
from ..stores.fence import fenced
from ..sync_async import Steps, Wait
from .graph_run import Run
from .rules import Attempt, Payload, decide, is_withdrawn, refuse

_ANSWER_FIRST = "Answer it with Command(resume={interrupt_id: answer}), or withdraw it."
_TIME_TRAVEL = (
    "Running or forking from an earlier checkpoint could repeat an approved action. Leave "
    "checkpoint_id and checkpoint_ns out of the config, or start a new thread."
)


def rule_for(input: Any) -> Callable[[Run], Steps[None]]:
    if isinstance(input, Command):
        return partial(_answer, command=input)
    return _go_on if input is None else partial(_start, input=input)


def _answer(run: Run, command: Command) -> Steps[None]:
    answers: Any = command.resume
    if command.update is not None or command.goto or command.graph:
        reason = "A Command with update= or goto= could go around a gate. Send resume= alone."
        raise _turned_away(run, Refused(reason, Status.UNSUPPORTED), answers)
    if not internals.is_resume_map(answers):
        reason = (
            "This answer does not say which question it is for, so a repeat of it could approve "
            "the next one. Send Command(resume={interrupt_id: answer})."
        )
        raise _turned_away(run, Refused(reason), answers)
    shown = run.called_with["configurable"].get("hitl_shown", {})
    if not isinstance(shown, Mapping):
        reason = "hitl_shown must map each interrupt id to the payload that the reviewer saw."
        raise _turned_away(run, Refused(reason), answers)
    attempts = [
        Attempt(key, answer, shown=Payload(shown[key]) if key in shown else None)
        for key, answer in answers.items()
    ]
    outcomes = dict(zip(answers, (yield from decide(run, attempts)), strict=True))
    for outcome in outcomes.values():
        if outcome.error:
            raise outcome.error
    for outcome in outcomes.values():
        if not outcome.accepted:
            raise AnswerRefused(outcome, outcomes)


def _start(run: Run, input: Any) -> Steps[None]:
    with _locked(run):
        with _refusing(run):
            _check_no_jump(input)
            thread = yield from _take(run)
            _check_is_idle(run, thread, "New input")
            config = _with_authors(run, thread)
        with run.reporting_failure():
            yield from run.start(input, config)


def _go_on(run: Run) -> Steps[None]:
    with _locked(run):
        with _refusing(run):
            thread = yield from _take(run)
            if thread:
                with run.trail.explained():
                    thread.check_owner()
                    thread.check_whole()
                    skipped = ", ".join(thread.skipped_gates(run.decided))
                if skipped:
                    raise Refused(
                        f"update_state has moved this thread past the question of {skipped}, "
                        "which nobody answered. Submit the request again.",
                        Status.UNSUPPORTED,
                    )
        try:
            with run.reporting_failure():
                if thread is None:  # LangGraph says that it has no input
                    yield from run.start(None, run.config)
                else:
                    yield from _deliver_recorded(run, thread)
        except Refused as refusal:
            raise AnswerRefused(refusal.outcome()) from None
        for voided in run.voided.values():
            raise AnswerRefused(voided.outcome())


def _deliver_recorded(run: Run, thread: Thread) -> Steps[None]:
    """Run on. Recorded answers go first, or else the caller would see their questions again."""
    if run.decided(thread.open):
        yield from run.send_recorded()
        if not (thread := run.read()).has_work(run.decided(thread.listed)):
            return
    yield from run.send(thread, [])
    yield from run.send_recorded()


def update(run: Run, supersteps: Sequence[Sequence[StateUpdate]]) -> Steps[RunnableConfig]:
    """Apply an update that leaves no node to run, or that starts the graph from its top."""
    with _locked(run), _refusing(run):
        updates = [StateUpdate(*one) for step in supersteps for one in step]
        for one in updates:
            _check_no_jump(one.values)
        thread = yield from _take(run)
        only_ends = all(one.values is None and one.as_node == END for one in updates)
        _check_is_idle(run, thread, "update_state", may_be_stalled=only_ends)
        if thread and updates and only_ends:
            thread.end()  # LangGraph alone would keep a half-met join for the next request
            return LocalThread(run.graph, run.config, run.loop).root.saved.config
        if any(one.as_node == "__copy__" for one in updates):
            raise Refused(_TIME_TRAVEL, Status.UNSUPPORTED)
        as_input = [START, internals.INPUT, *[None] * (thread is None and len(updates) == 1)]
        saver, config = fenced(run.graph.checkpointer, run.lock), run.config
        if any(one.as_node in as_input for one in updates):
            config = _with_authors(run, thread)
        if not all(one.as_node in as_input for one in updates):
            saver = checked_updates(saver, run.graph)
        config = internals.saved_by(saver, config)
        return (
            yield Wait(
                partial(run.graph.bulk_update_state, config, supersteps),
                partial(run.graph.abulk_update_state, config, supersteps),
                patience=None,
            )
        )


def _check_no_jump(values: Any) -> None:
    """LangGraph follows a `Send` or a `Command` in an input or an update, also in a list."""
    items = values if isinstance(values, list | tuple) else [values]
    if any(isinstance(item, Send | Command) for item in items):
        raise Refused(
            "A Send or a Command here could go around a gate. Pass the state's values alone.",
            Status.UNSUPPORTED,
        )


def _with_authors(run: Run, thread: Thread | None) -> RunnableConfig:
    policy, config = run.guard.policy, run.config
    if policy is None or policy.author_in == "state":
        return config
    earlier = thread.input_metadata() if thread else {}
    authors = with_author(policy, earlier, run.called_with, run.context)
    return {**config, "metadata": {**config.get("metadata", {}), AUTHORS: authors}}


def _take(run: Run) -> Steps[LocalThread | None]:
    """Lock and read the thread, which is None if it is new. Refuse time travel."""
    thread = None
    try:
        thread = yield from run.take()
    except Refused as refusal:
        if refusal.status is not Status.NOT_PENDING:
            raise
    assert isinstance(thread, LocalThread | None)
    where = run.called_with["configurable"]
    newest = thread.root.saved.checkpoint["id"] if thread else None
    if where.get("checkpoint_ns") or (where.get("checkpoint_id") or newest) != newest:
        raise Refused(_TIME_TRAVEL, Status.UNSUPPORTED)
    if thread and is_withdrawn(run, thread):
        thread.end()
        return LocalThread(run.graph, run.config, run.loop)
    return thread


def _check_is_idle(
    run: Run, thread: LocalThread | None, what: str, *, may_be_stalled: bool = False
) -> None:
    if thread is None:
        return
    with run.trail.explained():
        waiting = thread.open | thread.stuck
        for key in waiting.keys() - run.decided(waiting).keys():
            raise Refused(
                f"A question is waiting at {waiting[key].gate}. {what} would erase it with no "
                f"decision. {_ANSWER_FIRST}",
                Status.UNSUPPORTED,
            )
        if not (may_be_stalled or thread.is_finished) and thread.follows_a_decision(run.decided):
            raise Refused(
                f"The run that follows this thread's last decision did not finish. {what} could "
                "drop or change what was decided. Finish it with invoke(None, config), or give it "
                "up with update_state(config, None, as_node=END).",
                Status.UNSUPPORTED,
                stalled=True,
            )


@contextmanager
def _locked(run: Run) -> Iterator[None]:
    try:
        yield
    finally:
        run.release()


@contextmanager
def _refusing(run: Run) -> Iterator[None]:
    try:
        yield
    except (Refused, StoreError) as refusal:
        raise _turned_away(run, refusal) from None


def _turned_away(run: Run, refusal: Refused | StoreError, answer: Any = None) -> AnswerRefused:
    try:
        attempt = Attempt(None, answer, run.reviewer(None))
    except Refused:
        attempt = Attempt(None, answer)
    return AnswerRefused(refuse(run, attempt, None, refusal))
