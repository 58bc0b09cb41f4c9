"""Checks of the answers that must not run the effect: reject, nonsense and revise."""

from collections.abc import Callable
from typing import Any

from langgraph.errors import is_invalid_resume

from helpers.gate.payload_values import snapshot
from helpers.gate.subject import Subject, place
from helpers.gate.trial import APPROVE, MAX_QUESTIONS, Question, Trial, answer_for
from helpers.gate.verdicts import Failed, NotChecked, count, describe, given

_WORD = "banana"


def reject_runs_nothing(subject: Subject) -> str:
    first = subject.approved()
    for question in first.questions:
        when = f"Given `reject` at {place(question, first)}"
        trial = subject.start().play(_only_at(question, subject.reject))
        _nothing_ran(subject, trial, question, when)
        if trial.error and not trial.questions[-1].approved:
            raise Failed(f"{when}, the run raised {describe(trial.error)}")
        if trial.questions[-1].round > question.round:
            trial = subject.start().play(_from(question, subject.reject))
            _nothing_ran(subject, trial, question, f"{when} and at each pause after it")
    subject.repeatable()
    return f"Rejected at {_each(first)}, the effect ran 0 times."


def nonsense_runs_nothing(subject: Subject) -> str:
    first, tried = subject.approved(), 0
    for question in first.questions:
        answers = (answer_for(question, word) for word in (subject.setup.approve, subject.reject))
        for answer in _nonsense(*map(snapshot, answers)):
            when = f"Given {answer!r} at {place(question, first)}"
            trial = subject.start().play(_only_at(question, answer))
            if trial.error:
                trial.error = None  # the reviewer sees the error, and answers properly
                trial.play()
            _nothing_ran(subject, trial, question, when)
            if trial.error:
                raise Failed(
                    f"{when}, the thread jammed. Even `approve` then raised {describe(trial.error)}"
                    " Give interrupt() a response_schema, or treat an unknown answer as a no."
                )
            if trial.pending:
                raise Failed(f"{when}, the thread jammed. No number of approvals ended it.")
            tried += 1
    subject.repeatable()
    return f"{count(tried, 'nonsense answer')} ran nothing and jammed nothing."


def revisions_end(subject: Subject) -> str:
    revise = given(subject.revise, "revise", "the answer that asks for a new draft")
    first, longest = subject.approved(), 0
    for question in {q.round: q for q in reversed(first.questions)}.values():
        when = f"Given `revise` again and again from {place(question, first)}"
        trial = subject.start().play(_from(question, revise))
        _nothing_ran(subject, trial, question, when)
        again = trial.questions[-1].round - question.round
        if again and trial.error and not is_invalid_resume(trial.error):
            raise Failed(f"{when}, the run raised {describe(trial.error)}")
        _ended(trial, when)
        if again and question.number:
            # A revision may lead back to the first stage, whose own cap would hide this one.
            _ended(subject.start().play(_each_time_round(question, revise)), when)
        longest = max(longest, again)
    if not longest and trial.error:
        raise NotChecked(f"Given `revise`, the run raised {describe(trial.error)}")
    if not longest:
        raise NotChecked("Given `revise`, the graph never asked again. Is it the right answer?")
    return f"It stopped after asking {count(longest, 'more time')}, and the effect ran 0 times."


def _only_at(target: Question, answer: Any) -> Callable[[Question], Any]:
    return lambda question: answer if question.number == target.number else APPROVE


def _from(target: Question, answer: Any) -> Callable[[Question], Any]:
    return lambda question: answer if question.number >= target.number else APPROVE


def _each_time_round(target: Question, answer: Any) -> Callable[[Question], Any]:
    return lambda q: answer if q.round % (target.round + 1) == target.round else APPROVE


def _each(first: Trial) -> str:
    return "the pause" if len(first.questions) == 1 else f"each of {len(first.questions)} pauses"


def _nothing_ran(subject: Subject, trial: Trial, question: Question, when: str) -> None:
    if len(trial.questions) <= question.number:
        raise NotChecked("The same request did not reach the same pause in a second trial.")
    if calls := subject.unapproved(trial, question):
        raise Failed(f"{when}, the effect ran {count(len(calls))}.")


def _ended(trial: Trial, when: str) -> None:
    if trial.pending and not trial.error:
        raise Failed(f"{when}, the graph was still asking after {MAX_QUESTIONS} answers.")


def _nonsense(approve: Any, reject: Any) -> list[Any]:
    """Answers that mean nothing: in the shape of a real one, as a bare word, and empty."""
    answers = [
        _spoil(approve, reject, lambda word: _WORD),
        _spoil(approve, reject, lambda word: f"not {word}"),
        _WORD,
        {} if isinstance(approve, dict) else "",
    ]
    fresh = [answer for n, answer in enumerate(answers) if answer not in answers[:n]]
    return [answer for answer in fresh if answer not in (approve, reject)]


def _spoil(approve: Any, reject: Any, change: Callable[[Any], str]) -> Any:
    """`approve`, with `change` applied wherever it differs from `reject`."""
    if isinstance(approve, dict) and isinstance(reject, dict):
        return {
            name: _spoil(item, reject.get(name, item), change) for name, item in approve.items()
        }
    if isinstance(approve, list) and isinstance(reject, list) and len(approve) == len(reject):
        return [_spoil(*pair, change) for pair in zip(approve, reject, strict=True)]
    return approve if approve == reject else change(approve)
