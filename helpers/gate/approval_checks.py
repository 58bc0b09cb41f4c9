"""Checks of the runs that should end in the effect."""

from helpers.gate.subject import Subject, most_repeats
from helpers.gate.trial import MAX_QUESTIONS, Trial
from helpers.gate.verdicts import Failed, NotChecked, count, describe, given

_MIDDLEWARE = " Also check the spelling of each name in interrupt_on (lesson 10)."


def pauses(subject: Subject) -> str:
    trial = subject.opened
    if isinstance(trial, Failed):
        raise trial
    if not trial.questions and trial.error:
        raise Failed(f"Before any pause, the run raised {describe(trial.error)}")
    if not trial.questions:
        raise Failed(
            "The run ended and never asked. Check that this request needs approval, and that no "
            "`except` surrounds interrupt()." + _MIDDLEWARE * _has_middleware(trial)
        )
    if trial.saver.get_tuple(trial.config) is None:
        raise Failed(
            "The pause was not saved in the checkpointer that build was given, so a restart "
            "would lose it. Compile with checkpointer=checkpointer."
        )
    return "The run paused, and the checkpointer saved it."


def waits_for_approval(subject: Subject) -> str:
    trial = subject.built()
    early = [
        call
        for call in trial.receiver.ran
        if not call.approvals
        or any(subject.guards(later, call, trial) for later in trial.questions[call.approvals :])
    ]
    if early and not trial.questions:
        raise Failed(f"The effect ran {count(len(early))} with no approval at all.")
    if early:
        which = "approval" if len(trial.questions) == 1 else "the last approval"
        raise Failed(f"The effect ran {count(len(early))} before {which}.")
    subject.approved()
    return "The effect ran 0 times before it was approved."


def approve_runs_once(subject: Subject) -> str:
    trial = subject.paused()
    if trial.pending and not trial.error:
        raise Failed(
            f"The graph was still asking after {MAX_QUESTIONS} approvals. Check that `approve` is "
            "an answer that it accepts."
        )
    _ran_once(
        trial,
        "Given `approve` at every pause",
        "Check that `approve` is the graph's own answer, that a node calls effect, and that "
        "nothing outside build remembers this request from an earlier run.",
    )
    actions = len(trial.receiver.ran)
    return "The effect ran 1 time." if actions == 1 else f"{actions} actions ran, 1 time each."


def low_risk_runs(subject: Subject) -> str:
    request = given(subject.low_risk_request, "low_risk_request", "an input that needs no approval")
    subject.built()
    trial = Trial(subject.setup).submit(request)
    if trial.pending:
        raise Failed("The low-risk request paused for approval.")
    _ran_once(trial, "On the low-risk request", "Not pausing is not enough: it must do the work.")
    return "It did not pause, and the effect ran."


def different_requests_run(subject: Subject) -> str:
    other = given(subject.other_request, "other_request", "a different input that needs approval")
    subject.repeatable()
    trial = subject.start().play()
    receiver = trial.receiver
    used = [call.key for call in receiver.ran]
    receiver.dropped.clear()
    trial.submit(other).play()
    if trial.error:
        raise Failed(f"On other_request, the run raised {describe(trial.error)}")
    nothing_ran = len(receiver.ran) == len(used)
    if any(call.key in used for call in (receiver.dropped if nothing_ran else receiver.lost())):
        raise Failed(
            "The second request was dropped as a repeat, because it has the same key as the "
            "first. Make the key from what tells two requests apart."
        )
    if trial.pending:
        raise NotChecked(f"other_request was still asking after {MAX_QUESTIONS} approvals.")
    if nothing_ran:
        raise Failed("After the first request, the effect ran 0 times for other_request.")
    return "Both requests ran."


def _has_middleware(trial: Trial) -> bool:
    return any("HumanInTheLoopMiddleware" in name for name in getattr(trial.graph, "nodes", ()))


def _ran_once(trial: Trial, when: str, advice: str) -> None:
    if trial.error:
        raise Failed(f"{when}, the run raised {describe(trial.error)}")
    if not trial.receiver.ran:
        raise Failed(f"{when}, the effect ran 0 times. {advice}")
    if (repeats := most_repeats(trial.receiver.ran)) > 1:
        raise Failed(f"{when}, the same action ran {count(repeats)}.")
    if trial.receiver.lost():
        raise Failed(f"{when}, two different actions had the same key, so one was dropped.")
