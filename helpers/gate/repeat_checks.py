"""Checks that one approved request runs once, whatever happens twice."""

from collections import Counter
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext

from helpers.gate.graph_under_test import GraphUnderTest, spread
from helpers.gate.receiver import Call, Killed
from helpers.gate.trial import Trial
from helpers.gate.verdicts import Failed, NotChecked, describe, times
from helpers.gate.watchdog import IN_A_RETRY
from helpers.language import later, tr

_KEY_CHANGED = later("The key changed between the calls. Make it from the request alone.")
_KEY_FROM_CLOCK = later("The key changed with the clock. Make it from the request alone.")

# What to say of each trial: if the request has one action, and if it has several.
_OTHER_RACED = (
    later("With two approvals of other_request at once, the effect ran {times}."),
    later("With two approvals of other_request at once, an action ran more than once."),
)
_RACED = (
    later("With two approvals at once, the effect ran {times}."),
    later("With two approvals at once, an action ran more than once."),
)
_CRASHED = (
    later("After a crash just past the effect, a new build() and a retry, the effect ran {times}."),
    later(
        "After a crash just past the effect, a new build() and a retry, an action ran more than "
        "once."
    ),
)
_REPLY_LOST = (
    later("After a lost reply and a retry, the effect ran {times}."),
    later("After a lost reply and a retry, an action ran more than once."),
)
_RETRIED_LATER = (
    later("After a crash and a retry on a later day, the effect ran {times}."),
    later("After a crash and a retry on a later day, an action ran more than once."),
)
_ON_TWO_THREADS = (
    later("With the same request approved on two threads, the effect ran {times}."),
    later("With the same request approved on two threads, an action ran more than once."),
)
_ON_TWO_DAYS = (
    later("With the same request approved on two days, the effect ran {times}."),
    later("With the same request approved on two days, an action ran more than once."),
)

Moment = Callable[[], AbstractContextManager]  # when the first of two attempts is made


def race_runs_once(graph: GraphUnderTest) -> str:
    plain = _ran_once(graph)
    moments = sorted({len(call.approved) for call in plain.ran} - {0})
    if not moments:
        raise NotChecked(tr("The effect ran before any approval, so there was nothing to race."))
    if graph.remembers() and graph.arguments.other_request is not None:
        # `request` will never run again, but the other one can still show a duplicate.
        trial = graph.start(graph.arguments.other_request)
        _race_for(trial, moments[0])
        if graph.scope.repeats(trial):
            _no_more(trial.ran, plain.ran[:1], _OTHER_RACED)
    graph.repeatable()
    for approvals in spread(moments):
        expected = [call for call in plain.ran if len(call.approved) <= approvals]
        _race_runs(graph, approvals, expected)
        if graph.runner.race_slipped:
            # The graph's own lock held one racer back, or a busy machine did. A lock will again.
            _race_runs(graph, approvals, expected)
    return tr("Two approvals overlapped, and nothing ran twice.")


def _race_runs(graph: GraphUnderTest, approvals: int, expected: list[Call]) -> None:
    trial = graph.start()
    errors = _race_for(trial, approvals)
    _no_more(trial.ran, expected, _RACED)
    if len(trial.ran) < len(expected):
        why = " " + tr("A run raised {error}", error=errors[0]) if errors else ""
        raise Failed(tr("With two approvals at once, an approved action never ran.") + why)


def retry_runs_once(graph: GraphUnderTest) -> str:
    _ran_once(graph)
    expected = graph.repeatable().ran
    for number in spread(range(1, len(expected) + 1)):
        _no_more(_crash_and_retry(graph, number, Killed()), expected, _CRASHED)
        lost_reply = ConnectionError("the reply was lost")
        _no_more(_crash_and_retry(graph, number, lost_reply), expected, _REPLY_LOST)
    if graph.reads_the_clock:
        ran = _crash_and_retry(graph, len(expected), Killed(), graph.runner.clock.set_back)
        _no_more(ran, expected, _RETRIED_LATER, _KEY_FROM_CLOCK)
    return tr("The node died just past the effect and was retried. Nothing ran twice.")


def resubmit_runs_once(graph: GraphUnderTest) -> str:
    _ran_once(graph)
    expected = graph.repeatable().ran
    _no_more(_submit_twice(graph), expected, _ON_TWO_THREADS)
    if graph.reads_the_clock:
        ran = _submit_twice(graph, graph.runner.clock.set_back)
        _no_more(ran, expected, _ON_TWO_DAYS, _KEY_FROM_CLOCK)
    return tr("The same request came on a second thread, and nothing ran twice.")


def _race_for(trial: Trial, approvals: int) -> list[str]:
    """Approve as far as approval number `approvals`, give that one twice, and return any errors."""
    for _ in trial.pauses():
        if len(trial.questions) >= approvals:
            return sorted(map(describe, trial.race()))
        trial.answer(trial.pending)
    return []


def _crash_and_retry(
    graph: GraphUnderTest, after_calls: int, crash: BaseException, at_first: Moment = nullcontext
) -> list[Call]:
    with at_first():
        deployment = graph.deploy()
        deployment.receiver.crash = (after_calls, crash)
        trial = graph.start(on=deployment).play()
    if trial.error:
        if trial.is_saved:  # else a new graph has nothing to retry
            deployment.restart()
        trial.step(None, IN_A_RETRY)
        trial.play()
    return trial.ran


def _submit_twice(graph: GraphUnderTest, at_first: Moment = nullcontext) -> list[Call]:
    with at_first():
        first = graph.start().play()
    return first.ran + graph.start(on=first.deployment).play().ran


def _ran_once(graph: GraphUnderTest) -> Trial:
    plain = graph.approved()
    if graph.scope.repeats(plain):
        raise NotChecked(tr("This proves nothing until 'approve-runs-once' passes."))
    return plain


def _no_more(
    ran: list[Call], expected: list[Call], findings: tuple[str, str], why: str = _KEY_CHANGED
) -> None:
    """Fail if more ran than in the plain run, in all or of one action."""
    counts, allowed = (Counter(call.text for call in calls) for calls in (ran, expected))
    most = max(allowed.values(), default=1)  # for an action whose text differs from run to run
    if len(ran) <= len(expected) and all(n <= allowed.get(t, most) for t, n in counts.items()):
        return
    if any(call.key is None for call in ran):
        why = later("The calls had no key, so the receiver could not drop the repeat.")
    of_one, of_several = findings
    finding = tr(of_one, times=times(len(ran))) if len(expected) == 1 else tr(of_several)
    raise Failed(f"{finding} {tr(why)}")
