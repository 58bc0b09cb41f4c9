"""Checks that one approved request runs once, whatever happens twice."""

from helpers.gate.receiver import Killed
from helpers.gate.subject import Subject, most_repeats
from helpers.gate.trial import APPROVE, Trial
from helpers.gate.verdicts import Failed, NotChecked, count, describe


def race_runs_once(subject: Subject) -> str:
    first = _once(subject)
    moments = sorted({call.approvals for call in first.receiver.ran} - {0})
    if not moments:
        raise NotChecked("The effect ran before any approval, so there was nothing to race.")
    if subject.remembers() and subject.other_request is not None:
        # `request` will never run again, but the other one can still show a duplicate.
        trial = Trial(subject.setup).submit(subject.other_request)
        _race_for(trial, moments[0])
        if most_repeats(trial.receiver.ran) > 1:
            _no_more(trial, 1, "With two approvals of other_request at once")
    subject.repeatable()
    for approvals in moments:
        trial = subject.start()
        errors = _race_for(trial, approvals)
        expected = sum(call.approvals <= approvals for call in first.receiver.ran)
        _no_more(trial, expected, "With two approvals at once")
        if len(trial.receiver.ran) < expected:
            why = f" A run raised {errors[0]}" if errors else ""
            raise Failed(f"With two approvals at once, an approved action never ran.{why}")
    return "Two approvals overlapped, and nothing ran twice."


def retry_runs_once(subject: Subject) -> str:
    expected = len(_once(subject).receiver.ran)
    subject.repeatable()
    for number in range(1, expected + 1):
        for crash, when in (
            (Killed(), "After a crash just past the effect, a new build() and a retry"),
            (ConnectionError("the reply was lost"), "After a lost reply and a retry"),
        ):
            trial = Trial(subject.setup)
            trial.receiver.crash = (number, crash)
            if trial.submit(subject.request).play().error:
                if trial.saver.get_tuple(trial.config):  # else a new graph has nothing to retry
                    trial.rebuild()
                trial.step(None, "the retry")
                trial.play()
            _no_more(trial, expected, when)
    return "The node died just past the effect and was retried. Nothing ran twice."


def resubmit_runs_once(subject: Subject) -> str:
    expected = len(_once(subject).receiver.ran)
    subject.repeatable()
    trial = subject.start().play().submit(subject.request).play()
    _no_more(trial, expected, "With the same request approved on two threads")
    return "The same request came on a second thread, and nothing ran twice."


def _race_for(trial: Trial, approvals: int) -> list[str]:
    """Approve as far as approval number `approvals`, give that one twice, and return any errors."""
    for _ in trial.rounds(lambda question: APPROVE):
        if len(trial.questions) >= approvals:
            return sorted(map(describe, trial.race()))
    return []


def _once(subject: Subject) -> Trial:
    first = subject.approved()
    if most_repeats(first.receiver.ran) > 1:
        raise NotChecked("This proves nothing until 'approve-runs-once' passes.")
    return first


def _no_more(trial: Trial, expected: int, when: str) -> None:
    ran = trial.receiver.ran
    if len(ran) <= expected and most_repeats(ran) <= 1:
        return
    what = f"the effect ran {count(len(ran))}" if expected == 1 else "an action ran more than once"
    why = "The key changed between the calls. Make it from the request alone."
    if any(call.key is None for call in ran):
        why = "The calls had no key, so the receiver could not drop the repeat."
    raise Failed(f"{when}, {what}. {why}")
