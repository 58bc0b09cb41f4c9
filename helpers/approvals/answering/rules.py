"""Recording an answer and finishing a run. The sync and async calls both use these generators."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from langgraph.types import Interrupt

from ..decisions import EXPIRED_NOTE, Decision, Kind
from ..errors import AnswerLost, Busy, Refused, StoreError, describe
from ..outcome import Outcome, Status
from ..policy.authors import authors_in
from ..policy.policy import (
    Policy,
    check_expired,
    check_in_time,
    check_person,
    now,
    people_needed,
    same_person,
)
from ..questions import Question
from ..reviewer import Reviewer, check_reviewer
from ..runtime.graph_checks import check_form
from ..runtime.payloads import changes, check_field_names
from ..runtime.threads import UPDATED, Thread
from ..runtime.tool_calls import edited_into
from ..sync_async import Steps
from ..values import brief, is_storable, to_text
from .answer_checks import check_answer, for_the_trail, shortened
from .answer_meaning import is_a_choice_against, reads_as_approval, without_reasons
from .graph_run import Run

_MAX_ID_CHARACTERS = 64
_FAILED_EARLIER = " Another node of this thread failed earlier: call recover."
_THROUGH_INVOKE = ' With invoke, put {id: payload} in config["configurable"]["hitl_shown"].'
_UNFINISHED = " Its run did not finish: call recover."


@dataclass(frozen=True)
class Payload:
    """What the reviewer saw, from a caller who has the payload alone and no `Interrupt`."""

    value: Any


@dataclass(frozen=True)
class Attempt:
    """What a caller wants done about one question."""

    interrupt_id: Any
    answer: Any
    reviewer: Any = None
    policy: Policy | None = None
    shown: Interrupt | Payload | None = None
    may_change: Collection[str] = ()
    kind: Kind = "answer"

    @property
    def has_id(self) -> bool:
        text = self.interrupt_id
        return isinstance(text, str) and len(text) <= _MAX_ID_CHARACTERS and is_storable(text)


def completed(run: Run, attempts: list[Attempt], *, by_timer: bool = False) -> list[Attempt]:
    """Give the attempts of one call the policy and the reviewer of a guarded graph."""
    if not attempts:
        return []
    policy = run.guard.own("policy", attempts[0].policy)
    reviewer = None if by_timer else run.reviewer(attempts[0].reviewer)
    return [replace(attempt, policy=policy, reviewer=reviewer) for attempt in attempts]


def decide_one(run: Run, attempt: Attempt) -> Steps[Outcome]:
    [outcome] = yield from decide(run, [attempt])
    return outcome


def decide(run: Run, attempts: list[Attempt]) -> Steps[list[Outcome]]:
    """Record each valid attempt, and resume the thread with all of them in one run."""
    try:
        try:
            by_timer = any(attempt.kind != "answer" for attempt in attempts)
            attempts = completed(run, attempts, by_timer=by_timer)
            thread = yield from _take(run)
            wanted = {attempt.interrupt_id for attempt in attempts if attempt.has_id}
            lines = _by_question(run.trail.about(run.thread_id, wanted | thread.listed.keys()))
        except (Refused, StoreError) as refusal:
            return [refuse(run, attempt, None, refusal) for attempt in attempts]
        results = [_record(run, thread, attempt, lines) for attempt in attempts]
        decisions = [line for line in results if isinstance(line, Decision)]
        if not decisions:
            return [outcome for outcome in results if isinstance(outcome, Outcome)]
        try:
            yield from run.send(thread, decisions)
            # A parallel question may have been decided by a caller who then died.
            has_backlog = any(line.binds for key in thread.listed for line in lines.get(key, ()))
            if has_backlog or thread.listed.keys() - thread.open.keys():
                yield from run.send_recorded()
            ran = _ran(run, "Accepted." + _FAILED_EARLIER * run.has_failed_step)
            ran = replace(ran, stalled=run.has_failed_step)
        except Exception as error:
            ran = _failed(run, "Accepted, but the run failed.", error)
        voided = {key: refusal.outcome() for key, refusal in run.voided.items()}
        return [r if isinstance(r, Outcome) else voided.get(r.interrupt_id, ran) for r in results]
    finally:
        run.release()


def finish(run: Run) -> Steps[Outcome]:
    """Continue the run as far as the recorded decisions allow."""
    try:
        thread = yield from _take(run)
        if is_withdrawn(run, thread):
            thread.end()
            return _ran(run, "Recovered. The request had been withdrawn, and has now ended.")
        _check_stalled(run, thread)
        rerun = thread.work_left(run.decided(thread.listed))
        named = f" It ran again from the start of: {', '.join(rerun)}." if rerun else ""
        try:
            yield from run.send(thread, [])
            yield from run.send_recorded()
        except Exception as error:
            if isinstance(error, Refused) and error.status is Status.CHANGED:
                raise
            return replace(_failed(run, "The run failed again.", error), rerun=rerun)
        for refusal in run.voided.values():
            return refusal.outcome()
        return replace(_ran(run, f"Recovered.{named}"), rerun=rerun)
    except (Refused, StoreError) as refusal:
        return refusal.outcome()
    finally:
        run.release()


def _take(run: Run) -> Steps[Thread]:
    check_form(run.graph, run.loop)
    thread = yield from run.take()
    with run.trail.explained():
        thread.check_owner()
        thread.check_whole()
    return thread


def is_withdrawn(run: Run, thread: Thread) -> bool:
    """Return whether a withdrawal was recorded, but its process died before finishing it."""
    decided = run.decided(thread.open | thread.stuck)
    return any(line.kind == "withdrawn" for line in decided.values())


def check_attempt(attempt: Attempt) -> None:
    if not attempt.has_id:
        raise Refused("That is not an interrupt id. Pass the .id of a pending interrupt.")
    if attempt.reviewer is not None:
        check_reviewer(attempt.reviewer)
    check_field_names(attempt.may_change)


def _by_question(lines: Iterable[Decision]) -> dict[str, list[Decision]]:
    grouped: dict[str, list[Decision]] = {}
    for line in lines:
        grouped.setdefault(line.interrupt_id, []).append(line)
    return grouped


def _record(
    run: Run, thread: Thread, attempt: Attempt, lines: dict[str, list[Decision]]
) -> Decision | Outcome:
    """Return the decision that is now recorded and must be sent, or else the outcome."""
    question = thread.listed.get(attempt.interrupt_id) if attempt.has_id else None
    try:
        check_attempt(attempt)
        key, earlier = attempt.interrupt_id, lines.get(attempt.interrupt_id, [])
        settling = [line for some in lines.values() for line in some if line.kind == "withdrawn"]
        decision = next((line for line in earlier if line.binds), None) or next(
            (line for line in settling if line.interrupt_id in thread.listed), None
        )
        with run.trail.explained():
            if decision or key not in thread.open:
                raise not_open(run, thread, key, decision)
            question = replace(thread.open[key], answer=attempt.answer)
            kind = _RULES[attempt.kind](run, thread, attempt, question, earlier)
            if attempt.may_change or thread.notes.get(("may_change", key)):
                thread.add_notes({("may_change", key): list(attempt.may_change)})
        line = line_for(run, attempt, question, answer=deepcopy(attempt.answer), kind=kind)
        run.record(line)
    except (Refused, StoreError) as refusal:
        return refuse(run, attempt, question, refusal)
    if kind == "vote":
        reason = "Your answer is noted. Another person must give the same answer before it counts."
        return Outcome(False, reason, status=Status.NEEDS_ANOTHER)
    if kind == "handed_over":
        return Outcome(True, f"Handed over to {attempt.answer!r}.", status=Status.ACCEPTED)
    return line


def not_open(run: Run, thread: Thread, interrupt_id: str, decision: Decision | None) -> Refused:
    """Return the reason why this question cannot be answered."""
    is_listed = interrupt_id in thread.listed
    if decision is None and thread.was_updated and not (thread.open or thread.is_finished):
        return Refused(UPDATED, Status.NOT_PENDING)
    if decision and decision.kind == "withdrawn":
        if decision.reviewer is None and decision.answer == EXPIRED_NOTE:
            return Refused("This request expired, and was withdrawn.", Status.EXPIRED)
        by = f" by {decision.reviewer}" if decision.reviewer else ""
        return Refused(f"This request was withdrawn{by}.", Status.NOT_PENDING)
    if decision or is_listed:
        stalled = is_listed or thread.is_stalled(run.decided)
        status, advice = Status.ALREADY_ANSWERED, _UNFINISHED if stalled else ""
        if decision is None:
            reason = "This question was already answered, outside resume_once."
        elif decision.kind == "expired":
            reason = f"This request expired, and was closed with {brief(decision.answer)}."
            status = Status.EXPIRED
        else:
            by = f" by {decision.reviewer}" if decision.reviewer else ""
            reason = f"This question was already answered{by}: {brief(decision.answer)}."
        return Refused(reason + advice, status, stalled=stalled)
    if thread.open:
        reason = "This question is not pending. The thread is waiting on a different one."
    elif thread.is_finished:
        thread.check_ending()
        reason = "This question is not pending. The thread has finished."
    else:
        reason = "This question is not pending. The thread is not waiting for an answer."
    return Refused(reason, Status.NOT_PENDING)


def _persons_answer(
    run: Run, thread: Thread, attempt: Attempt, question: Question, earlier: list[Decision]
) -> Kind:
    policy, reviewer = attempt.policy, attempt.reviewer
    if policy:
        check_in_time(policy, question, earlier)
    question = check_who(run, thread, attempt, question, earlier)
    _check_shown(thread, attempt, question.interrupt, run.is_guarded)
    check_answer(attempt.answer, question.interrupt)
    thread.check_answerable(attempt.interrupt_id)
    needed = people_needed(policy, question) if policy else 1
    return "answer" if needed == 1 or _agreeing(question, reviewer, earlier) >= needed else "vote"


def check_who(
    run: Run, thread: Thread, attempt: Attempt, question: Question, earlier: list[Decision]
) -> Question:
    """Raise `Refused` unless the attempt's policy lets its reviewer decide this question.

    Return the question as the policy saw it, with its tools.
    """
    if policy := attempt.policy:
        gates_answered = partial(run.trail.gates_answered, run.thread_id)
        question, authors = _with_tools(thread, question), partial(_authors, policy, thread)
        check_person(policy, question, attempt.reviewer, earlier, authors, gates_answered)
    return question


def _with_tools(thread: Thread, question: Question) -> Question:
    """Add the tools that the question is about, and any that the answer puts in their place."""
    names = [*thread.tools_of(question), *edited_into(question.answer)]
    return replace(question, tools=tuple(dict.fromkeys(names)))


def _authors(policy: Policy, thread: Thread) -> Any:
    if policy.author_in != "state":
        return authors_in(policy, thread.input_metadata())
    return thread.values.get(policy.author_key) if isinstance(thread.values, Mapping) else None


def _agreeing(question: Question, reviewer: Reviewer, earlier: list[Decision]) -> int:
    """Count this person and the others whose latest vote was this answer to this payload."""
    votes: list[Decision] = []
    for line in earlier:
        if line.kind in ("handed_over", "reopened"):
            votes = []
        elif line.kind == "vote" and line.reviewer:
            votes = [v for v in votes if not same_person(str(v.reviewer), line.reviewer)] + [line]
    wanted = to_text([question.value, without_reasons(question.answer)], sort_keys=True)
    same = [
        vote
        for vote in votes
        if to_text([vote.proposal, without_reasons(vote.answer)], sort_keys=True) == wanted
    ]
    return 1 + sum(not same_person(str(vote.reviewer), reviewer.subject) for vote in same)


def _closing_answer(
    run: Run, thread: Thread, attempt: Attempt, question: Question, earlier: list[Decision]
) -> Kind:
    check_expired(attempt.policy, question, earlier)
    check_answer(attempt.answer, question.interrupt)
    if reads_as_approval(attempt.answer):
        raise Refused(
            f"{brief(attempt.answer)} reads as an approval, and an expired request must not be "
            "approved. Close the question with the answer that does nothing.",
            Status.FORBIDDEN,
        )
    if not is_a_choice_against(attempt.answer, question.interrupt):
        raise Refused(
            f"The question's response_schema does not show that {brief(attempt.answer)} is a "
            "refusal, and the node might take it for a yes. Give the question a schema that lists "
            '"reject", or leave out the answer to withdraw the request.',
            Status.INVALID if question.interrupt.response_schema else Status.FORBIDDEN,
        )
    thread.check_answerable(attempt.interrupt_id)
    return "expired"


def _new_role(
    run: Run, thread: Thread, attempt: Attempt, question: Question, earlier: list[Decision]
) -> Kind:
    check_expired(attempt.policy, question, earlier)
    role = attempt.answer
    if not (isinstance(role, str) and role.strip() and is_storable(role)):
        raise Refused('The role must be text, such as "director".')
    return "handed_over"


_RULES: dict[Kind, Callable[[Run, Thread, Attempt, Question, list[Decision]], Kind]] = {
    "answer": _persons_answer,
    "expired": _closing_answer,
    "handed_over": _new_role,
}


def _check_shown(thread: Thread, attempt: Attempt, asked: Interrupt, is_guarded: bool) -> None:
    shown = attempt.shown
    if isinstance(shown, Payload):
        shown = replace(asked, value=shown.value)
    if shown is None:
        if ("changed", asked.id) in thread.notes:
            advice = _THROUGH_INVOKE if is_guarded else ""
            raise Refused(
                "This question has changed since it was first asked, so the answer may be meant "
                f"for the old one. Read it again, and pass that interrupt as shown=.{advice}",
                Status.CHANGED,
            )
    elif not isinstance(shown, Interrupt):
        raise Refused("shown must be the Interrupt that the reviewer saw, and not its value.")
    elif shown != asked or to_text(shown.value) != to_text(asked.value):  # in Python, True == 1
        what = changes(shown.value, asked.value, attempt.may_change)
        if what or shown.id != asked.id or changes(shown.response_schema, asked.response_schema):
            reason = "The question has changed since it was shown. Read it again, then answer."
            raise Refused(f"{reason} Now, {what}." if what else reason, Status.CHANGED)


def _check_stalled(run: Run, thread: Thread) -> None:
    with run.trail.explained():
        if thread.is_finished:
            thread.check_ending()
            reason = "There is nothing to recover. The thread has finished."
        elif not thread.has_work(run.decided(thread.listed)):
            reason = "There is nothing to recover. The thread is waiting for a person."
        elif not thread.may_go_on(run.decided):
            reason = (
                f"No recorded decision allows the next step, {', '.join(thread.next)}. The thread "
                "may be waiting at a breakpoint. If it should go on, call invoke(None, config)."
            )
        else:
            return
    raise Refused(reason, Status.NOT_PENDING)


def line_for(run: Run, attempt: Attempt, question: Question | None, **rest: Any) -> Decision:
    person = attempt.reviewer if isinstance(attempt.reviewer, Reviewer) else None
    return Decision(
        run.thread_id,
        attempt.interrupt_id if attempt.has_id else "",
        attempt.policy.clock() if attempt.policy else now(),
        person.subject if person else None,
        person.issuer if person else None,
        question.gate if question else None,
        question.value if question else None,
        **rest,
    )


def refuse(
    run: Run, attempt: Attempt, question: Question | None, refusal: Refused | StoreError
) -> Outcome:
    """Record the refused attempt in the audit trail, unless the store itself failed."""
    tried = for_the_trail(attempt.answer)
    line = line_for(run, attempt, question, answer=tried, refusal=str(refusal), kind=attempt.kind)
    run.events.refused(line, refusal.outcome())
    if isinstance(refusal, Refused | Busy):
        with suppress(StoreError):
            run.trail.add(replace(line, proposal=shortened(line.proposal)))
    return refusal.outcome()


def _ran(run: Run, words: str) -> Outcome:
    reason = f"{words} {run.remark}".rstrip()
    return Outcome(True, reason, status=Status.ACCEPTED, remark=run.remark)


def _failed(run: Run, words: str, error: Exception) -> Outcome:
    run.events.failed(error)
    reason = f"{words} {describe(error)}"
    if run.context is None and getattr(run.graph, "context_schema", None):
        reason += (
            " This graph has a context_schema, and a checkpoint keeps no context: pass context=."
        )
    stalled = not isinstance(error, AnswerLost)
    return Outcome(True, reason, error, status=Status.RUN_FAILED, stalled=stalled)
