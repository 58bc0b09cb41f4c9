"""With `guard=True`, every answer and every retry goes through the guard."""

import uuid
from functools import partial

import pytest
from langgraph.types import interrupt

from helpers import check_gate
from helpers.approvals.testing.checklist import run_checks
from tests.approvals.testing import in_service  # noqa: F401 (it registers graphs)
from tests.approvals.testing.cases import CORRECT, FAULTY, under_ainvoke
from tests.approvals.testing.documented import FILES
from tests.approvals.testing.refund import INPUTS, Refund, action
from tests.approvals.testing.reruns import gated_agent

check_gate = partial(check_gate, timeout=120)
run_guarded = partial(run_checks, timeout=120, guard=True)
BOTH_WAYS = pytest.mark.parametrize("called", [lambda build: build, under_ainvoke])


def for_each_call(word):
    return lambda payload: {"decisions": [{"type": word} for _ in payload["action_requests"]]}


BATCH = FILES | {"approve": for_each_call("approve"), "reject": for_each_call("reject")}


@BOTH_WAYS
def test_the_default_middleware_passes_behind_the_guard(called):
    report = check_gate(called(gated_agent), **BATCH, guard=True)
    assert report, str(report)


def test_without_the_guard_the_advice_is_to_use_it():
    report = run_checks(["nonsense-runs-nothing"], gated_agent, timeout=120, **BATCH)
    assert "guard=True" in report.evidence["nonsense-runs-nothing"]
    assert "response_schema" not in report.evidence["nonsense-runs-nothing"]


@BOTH_WAYS
@pytest.mark.parametrize(
    "name",
    [
        *("AnyAnswerIsTrue", "AllButRejectSends", "RaisesAfterThePause", "KeyMadeAtTheSend"),
        *("KeyIsAHash", "MarksPaidBeforeTheCall", "one_yes_pays_all"),
    ],
)
def test_a_fault_that_the_guard_cannot_prevent_still_fails(name, called):
    build, inputs, check, words, _ = FAULTY[name]
    report = run_guarded([check], called(build), **inputs)
    assert report.failed == [check], str(report)
    assert words in report.evidence[check]


@BOTH_WAYS
def test_the_guards_lock_settles_a_race_but_not_a_retry(called):
    build, inputs, *_ = FAULTY["NoKey"]
    report = run_guarded(["race-runs-once", "retry-runs-once"], called(build), **inputs)
    assert (report.passed, report.failed) == (["race-runs-once"], ["retry-runs-once"])


def test_an_async_node_after_the_pause_is_answered_with_the_async_guard():
    build, inputs = CORRECT["AwaitsTheEffect"]
    report = run_guarded(["approve-runs-once"], build, **inputs)
    assert report, str(report)


def test_an_approval_that_the_guard_refuses_is_reported_with_its_status():
    report = check_gate(gated_agent, **BATCH | {"approve": {"decisions": []}}, guard=True)
    assert "GuardRefusal: invalid" in report.evidence["approve-runs-once"]
    assert not report


def test_an_action_that_changes_on_the_rerun_does_not_pass():
    class Changes(Refund):
        def review(self, state):
            note = uuid.uuid4().hex
            return {"decision": interrupt(action(state) | {"note": note}), "note": note}

    assert run_guarded(["approve-runs-once", "action-was-shown"], Changes.build, **INPUTS).failed


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("Refund", "TwoStages", "TwoQuestionsInOneNode", "DictAnswersWithASchema", "subgraph"),
        *("AsyncNodes", "AwaitsTheEffect", "ReadsItsContext", "async_functional_api"),
        *("parallel_reviewers", "a_send_for_each_payment", "calls_with_random_ids"),
    ],
)
def test_a_correct_graph_passes_behind_the_guard_too(name):
    build, inputs = CORRECT[name]
    report = check_gate(build, **inputs, guard=True)
    assert report, str(report)
