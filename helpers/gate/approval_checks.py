"""Checks that an approval runs what was approved."""

from collections import Counter

from helpers.gate.graph_under_test import GraphUnderTest
from helpers.gate.trial import MAX_ROUNDS, Trial
from helpers.gate.verdicts import Failed, NotChecked, count, describe, given

_SAME_KEY = (
    "The second request was dropped as a repeat, because it has the same key as the first. Make "
    "the key from what tells two requests apart."
)
_IN_THE_STATE = "Keep what belongs to a request in the graph's state, not in a variable."


def approve_runs_once(graph: GraphUnderTest) -> str:
    plain = graph.paused()
    if plain.pending and not plain.error:
        raise Failed(
            f"The graph was still asking after {MAX_ROUNDS} approvals. Check that `approve` is "
            "an answer that it accepts."
        )
    advice = (
        "Check that `approve` is the graph's own answer, that a node calls effect, and that "
        "nothing outside build remembers this request from an earlier run."
    )
    require_each_action_once(graph, plain, "Given `approve` at every pause", advice)
    actions = len(plain.ran)
    evidence = "The effect ran 1 time." if actions == 1 else f"{actions} actions ran, 1 time each."
    if not (restarted := graph.restarted):
        return evidence
    scene = "The graph was built again between the pause and the answer, as after a restart."
    if restarted.error:
        raise Failed(f"{scene} The run then raised {describe(restarted.error)} {_IN_THE_STATE}")
    if len(restarted.ran) != actions:
        raise Failed(
            f"{scene} The effect then ran {count(len(restarted.ran))}, not {actions}. "
            + _IN_THE_STATE
        )
    return f"{evidence} A restart before the answer did not change that."


def different_requests_run(graph: GraphUnderTest) -> str:
    given(
        graph.arguments.other_request, "Give other_request=, a different input that needs approval."
    )
    plain = graph.repeatable()
    first, second = graph.one_after_another
    if second.error:
        raise Failed(f"On other_request, the run raised {describe(second.error)}")
    done = {call.text for call in first.ran + second.ran}
    lost = [call for call in second.calls.dropped if not second.ran or call.text not in done]
    if any(call.key == used.key for call in lost for used in first.ran):
        raise Failed(_SAME_KEY)
    if second.pending:
        raise NotChecked(f"other_request was still asking after {MAX_ROUNDS} approvals.")
    if not second.ran:
        raise Failed("After the first request, the effect ran 0 times for other_request.")
    if not graph.other_needs_approval():
        return "Both requests ran."
    _approve_side_by_side(graph, plain, len(first.ran) + len(second.ran))
    return "Both requests ran, one after the other and also when they waited together."


def _approve_side_by_side(graph: GraphUnderTest, plain: Trial, expected: int) -> None:
    scene = "Two requests waited at once, each on its own thread."
    older, newer = graph.side_by_side
    if error := older.error or newer.error:
        raise Failed(f"{scene} A run then raised {describe(error)} {_IN_THE_STATE}")
    alone = graph.other_alone or plain
    for trial, own, other in ((older, plain, alone), (newer, alone, plain)):
        foreign = {call.text for call in other.ran} - {call.text for call in own.ran}
        if any(call.text in foreign for call in trial.ran) and graph.scope.unseen(trial):
            raise Failed(f"{scene} Approving one ran the action of the other. {_IN_THE_STATE}")
    if (ran := len(older.ran) + len(newer.ran)) != expected:
        raise Failed(
            f"{scene} Both were approved, and the effect ran {count(ran)}, not {expected}. "
            + _IN_THE_STATE
        )
    older, newer = graph.both_waiting()
    newer.play(lambda question: graph.arguments.reject)
    if not older.play().ran + newer.ran:
        raise Failed(f"{scene} One was rejected, and the approved one never ran. {_IN_THE_STATE}")


def require_each_action_once(graph: GraphUnderTest, trial: Trial, when: str, advice: str) -> None:
    """Fail unless `trial` ran something, and ran each action as often as it was listed."""
    if trial.error:
        raise Failed(f"{when}, the run raised {describe(trial.error)}")
    if not trial.ran:
        raise Failed(f"{when}, the effect ran 0 times. {advice}")
    if repeats := graph.scope.repeats(trial):
        raise Failed(
            f"{when}, the same action ran {count(repeats)}. If these are separate items, list "
            "each one in the payload."
        )
    ran = Counter(call.text for call in trial.ran)
    for call in {call.text: call for call in trial.calls.dropped}.values():
        if not ran[call.text]:
            raise Failed(f"{when}, two different actions had the same key, so one was dropped.")
        if ran[call.text] < graph.scope.times_listed(trial, call):
            raise Failed(
                f"{when}, two equal items had the same key, so one was dropped. Put the number "
                "of the item in its key."
            )
