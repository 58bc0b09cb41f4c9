"""Withdrawing a question that cannot be answered, and reopening one whose answer failed."""

from dataclasses import replace
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..decisions import Kind
from ..errors import Refused, StoreError
from ..outcome import Outcome, Status
from ..policy.policy import Policy, check_expired
from ..questions import Question
from ..reviewer import Reviewer
from ..runtime.threads import Thread
from ..stores.store import Store
from ..sync_async import Steps
from .answer_checks import check_note
from .calls import Call, async_form, sync_form
from .graph_run import Run
from .rules import Attempt, check_attempt, check_who, completed, line_for, not_open, refuse


@sync_form
def withdraw(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    *,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    note: str = "",
    store: Store | None = None,
) -> Call[Outcome]:
    """End the request that waits at this question. No node runs, and the state is kept.

    The thread's other open questions end with it, so the policy must allow each of them.
    """
    attempt = Attempt(interrupt_id, note, reviewer, policy, kind="withdrawn")
    return Call(partial(settle, attempt=attempt), partial(Run, graph, config, store))


awithdraw = async_form(withdraw)


@sync_form
def reopen(
    graph: Any,
    config: RunnableConfig,
    interrupt_id: str,
    *,
    reviewer: Reviewer | None = None,
    policy: Policy | None = None,
    note: str = "",
    store: Store | None = None,
) -> Call[Outcome]:
    """Take back an answer that made its own node fail, so that the question waits again.

    No node runs. It is refused once a later step has run.
    """
    attempt = Attempt(interrupt_id, note, reviewer, policy, kind="reopened")
    return Call(partial(settle, attempt=attempt), partial(Run, graph, config, store))


areopen = async_form(reopen)


def settle(run: Run, attempt: Attempt, *, by_timer: bool = False) -> Steps[Outcome]:
    """Withdraw or reopen. With `by_timer`, the request must have expired, and no person acts."""
    try:
        [attempt] = completed(run, [attempt], by_timer=by_timer)
        thread = yield from run.take()
        check_attempt(attempt)
        check_note(attempt.answer)
        with run.trail.explained():
            thread.check_owner()
            if by_timer or attempt.kind == "reopened":
                thread.check_whole()
            if attempt.kind == "reopened":
                reason = _reopen(run, thread, attempt)
            else:
                reason = _withdraw(run, thread, attempt, by_timer)
        return Outcome(True, reason, status=Status.ACCEPTED)
    except (Refused, StoreError) as refusal:
        return refuse(run, attempt, None, refusal)
    finally:
        run.release()


def _withdraw(run: Run, thread: Thread, attempt: Attempt, by_timer: bool) -> str:
    waiting = thread.open | thread.stuck
    decided = run.decided({*waiting, attempt.interrupt_id})
    decision = decided.get(attempt.interrupt_id)
    # An earlier withdrawal may have been cut off after its first line.
    if attempt.interrupt_id not in waiting or (decision and decision.kind != "withdrawn"):
        raise not_open(run, thread, attempt.interrupt_id, decision)
    ending = {key: question for key, question in waiting.items() if key not in decided}
    for key, question in ending.items():
        lines = run.trail.about(run.thread_id, [key])
        if by_timer:
            check_expired(attempt.policy, question, lines)
        else:
            check_who(run, thread, attempt, question, lines)
    for question in ending.values():
        _add_line(run, attempt, question, "withdrawn")
    thread.end()
    others = len(ending.keys() - {attempt.interrupt_id})
    return "Withdrawn." + (f" So were {others} more question(s) of this thread." if others else "")


def _reopen(run: Run, thread: Thread, attempt: Attempt) -> str:
    lines = run.trail.about(run.thread_id, [attempt.interrupt_id])
    decision = next((line for line in lines if line.binds), None)
    if decision is None and attempt.interrupt_id in thread.open:
        raise Refused("This question has no answer, so it is open already.", Status.NOT_PENDING)
    question = thread.failed_question(attempt.interrupt_id)
    if question is None or (decision and decision.kind == "withdrawn"):
        raise Refused(
            "Only a question whose own node failed can be reopened, and only until a later step "
            "has run. If a later step failed, fix the cause and call recover, or submit the "
            "request again.",
            Status.ALREADY_ANSWERED if decision else Status.NOT_PENDING,
        )
    check_who(run, thread, attempt, question, lines)
    run.has_moved = True
    thread.ask_again(attempt.interrupt_id)
    if decision:
        run.trail.void(replace(decision, kind="replaced"))
    _add_line(run, attempt, question, "reopened")
    return "Reopened. The question waits for a new answer."


def _add_line(run: Run, attempt: Attempt, question: Question, kind: Kind) -> None:
    about = replace(attempt, interrupt_id=question.interrupt.id)
    run.record(line_for(run, about, question, answer=attempt.answer, kind=kind))
