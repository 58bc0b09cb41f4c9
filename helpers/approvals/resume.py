"""Answering a question at most once, and finishing a run that was cut short."""

from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt, StateSnapshot

from .answers import check_answer
from .decisions import Decision, Trail
from .errors import Refused, StoreError
from .graph_run import InvalidAnswer, Run, describe
from .policy import Policy, now
from .questions import (
    Question,
    check_graph,
    is_stalled,
    latest,
    open_questions,
    read_state,
    thread_of,
)
from .reviewer import Reviewer, check_reviewer
from .stores.memory import MemoryTrail
from .values import brief, is_storable, to_text

if TYPE_CHECKING:
    from .stores.store import Store

ACCEPTED = "Accepted."
UNFINISHED = " Its run did not finish: call recover."
_MAX_ID_CHARACTERS = 64


@dataclass(frozen=True)
class Outcome:
    """What came of a call. `error` is set when the answer stands but the run then failed."""

    accepted: bool
    reason: str
    error: Exception | None = None

    def __bool__(self) -> bool:
        return self.accepted


def resume_once(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    answer: Any,
    *,
    on_part: Callable[[Any], None] | None = None,
    store: "Store | None" = None,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    shown: Interrupt | None = None,
) -> Outcome:
    """Answer one question of a paused thread. The first valid answer binds; others are refused.

    A refusal is returned, never raised. `on_part` receives the run's v2 stream parts. With a
    `store` the guard holds across processes and crashes. `shown` is the interrupt that the
    reviewer saw: if the question now reads differently, the answer is refused.
    """
    try:
        run = _prepare(graph, config, store, on_part)
        attempt = _attempt(thread_of(config), interrupt_id, reviewer)
        with run.trail.lock(attempt.thread_id), run.trail.explained():
            state = read_state(graph, run.config)
            earlier = run.trail.decisions(attempt.thread_id)
            questions = open_questions(graph, state)
            attempt = replace(attempt, at=policy.clock() if policy else now())
            try:
                question = _find(interrupt_id, questions, earlier, state)
                attempt = replace(attempt, gate=question.gate, proposal=question.interrupt.value)
                if policy:
                    policy.check(question, reviewer, state.values, earlier.values())
                _check_unchanged(question.interrupt, shown)
                check_answer(answer, question.interrupt)
            except Refused as refusal:
                run.trail.add(replace(attempt, refusal=str(refusal)))
                raise
            decision = replace(attempt, answer=deepcopy(answer))
            run.trail.add(decision)
            return _carry_out(run, decision, has_backlog=not earlier.keys().isdisjoint(questions))
    except (Refused, StoreError) as refusal:
        return Outcome(False, str(refusal))


def recover(
    graph: Any,
    config: RunnableConfig,
    *,
    store: "Store | None" = None,
    on_part: Callable[[Any], None] | None = None,
) -> Outcome:
    """Finish a run that crashed or failed, with the decisions already made. It makes none itself.

    `accepted` is False when there was nothing to do, or when a recorded answer proved invalid.
    """
    try:
        run = _prepare(graph, config, store, on_part)
        with run.trail.lock(thread_of(config)), run.trail.explained():
            state = read_state(graph, run.config)
            _check_stalled(graph, state, run.trail.decisions(thread_of(config)))
            try:
                run.stream(None)
                run.send_recorded()
            except InvalidAnswer:
                raise
            except Exception as error:
                return Outcome(True, f"The run failed again. {describe(error)}", error)
            return Outcome(True, f"Recovered.{run.remark}")
    except (Refused, StoreError) as refusal:
        return Outcome(False, str(refusal))


def _prepare(graph: Any, config: RunnableConfig, store: Any, on_part: Any) -> Run:
    check_graph(graph)
    trail: Trail = MemoryTrail(graph.checkpointer) if store is None else store.trail
    return Run(graph, latest(config), trail, on_part)


def _attempt(thread_id: str, interrupt_id: Any, reviewer: Any) -> Decision:
    is_id = isinstance(interrupt_id, str) and len(interrupt_id) <= _MAX_ID_CHARACTERS
    if not is_id or not is_storable(interrupt_id):
        raise Refused("That is not an interrupt id. Pass the .id of a pending interrupt.")
    if reviewer is None:
        return Decision(thread_id, interrupt_id, now(), None, None)
    check_reviewer(reviewer)
    return Decision(thread_id, interrupt_id, now(), reviewer.subject, reviewer.issuer)


def _find(
    interrupt_id: str,
    questions: dict[str, Question],
    earlier: dict[str, Decision],
    state: StateSnapshot,
) -> Question:
    is_listed = any(interrupt.id == interrupt_id for interrupt in state.interrupts)
    advice = UNFINISHED if is_listed else ""
    if decision := earlier.get(interrupt_id):
        by = f" by {decision.reviewer}" if decision.reviewer else ""
        raise Refused(f"This question was already answered{by}: {brief(decision.answer)}.{advice}")
    if interrupt_id in questions:
        return questions[interrupt_id]
    if is_listed:
        raise Refused(f"This question was already answered, outside resume_once.{advice}")
    if questions:
        raise Refused("This question is not pending. The thread is waiting on a different one.")
    where = "is not waiting for an answer" if state.tasks else "has finished"
    raise Refused(f"This question is not pending. The thread {where}.")


def _check_unchanged(asked: Interrupt, shown: Interrupt | None) -> None:
    # A checkpoint gives a tuple back as a list, so equal text counts as equal too.
    if shown is not None and shown != asked and to_text(shown) != to_text(asked):
        raise Refused("The question has changed since it was shown. Read it again, then answer.")


def _carry_out(run: Run, decision: Decision, has_backlog: bool) -> Outcome:
    """`has_backlog` says that a parallel question was decided, but its caller then died."""
    try:
        run.send(decision)
        if has_backlog:
            with suppress(InvalidAnswer):  # that caller's answer, not this one's
                run.send_recorded()
    except InvalidAnswer:
        raise
    except Exception as error:
        return Outcome(True, f"Accepted, but the run failed. {describe(error)}", error)
    return Outcome(True, ACCEPTED + run.remark)


def _check_stalled(graph: Any, state: StateSnapshot, decided: dict[str, Decision]) -> None:
    if not state.tasks:
        raise Refused("There is nothing to recover. The thread has finished.")
    if not is_stalled(graph, state, decided):
        raise Refused("There is nothing to recover. The thread is waiting for a person.")
