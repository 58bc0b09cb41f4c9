from functools import partial

import pytest

from helpers import check_gate
from helpers.approvals.testing.checklist import CHECKS, run_checks
from tests.approvals.testing import batches, documented, faulty, in_service, reruns  # noqa: F401 (they register)
from tests.approvals.testing.cases import CORRECT, FAULTY, under_ainvoke
from tests.approvals.testing.correct_graphs import agent

check_gate = partial(check_gate, timeout=120)
QUICK = {
    *("Refund", "TwoStages", "subgraph", "DictAnswersWithASchema", "AsyncNodes"),
    *("functional_api_that_empties_its_request", "a_question_for_each_item"),
    *("a_send_for_each_payment", "one_question_with_the_list", "LastQuestionIsASurvey"),
    *("equal_instalments", "TakesTheEdit", "PaysInCents", "middleware_with_only_async_hooks"),
    *("calls_with_random_ids", "RecordsTheFailure", "ModelInATask", "ShowsEarlierRefundsToo"),
}
OPTIONAL = {
    "revise": "revisions-end",
    "other_request": "different-requests-run",
    "low_risk_request": "low-risk-runs",
    "secrets": "no-secret-shown",
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_graph_fails_the_right_check(name):
    build, inputs, check, words, _ = FAULTY[name]
    report = run_checks([check], build, timeout=120, **inputs)
    assert report.failed == [check], str(report)
    assert words in report.evidence[check]


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_graph_fails_no_unrelated_check(name):
    build, inputs, check, words, also = FAULTY[name]
    report = check_gate(build, **inputs)
    assert check in report.failed, str(report)
    assert words in report.evidence[check]
    assert set(report.failed) <= {check, *also}, str(report)
    assert not report


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in CORRECT],
)
def test_a_correct_graph_passes_every_check_that_has_its_input(name):
    build, inputs = CORRECT[name]
    report = check_gate(build, **inputs)
    assert report, str(report)
    assert set(report.not_checked) == {c for k, c in OPTIONAL.items() if inputs.get(k) is None}


QUICK_FAULTS = {"SetCheckedThenFilled", "KeyHashesTheYear", "LatestDraftIsPaid", "AnyAnswerIsTrue"}


@pytest.mark.parametrize(
    "name",
    [pytest.param(n, marks=[] if n in QUICK_FAULTS else pytest.mark.slow) for n in FAULTY],
)
def test_the_same_fault_is_found_under_ainvoke(name):
    build, inputs, check, words, _ = FAULTY[name]
    report = run_checks([check], under_ainvoke(build), timeout=120, **inputs)
    assert report.failed == [check], str(report)
    assert words in report.evidence[check]


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_graph_passes_under_ainvoke_too(name):
    build, inputs = CORRECT[name]
    report = check_gate(under_ainvoke(build), **inputs)
    if name == "asking_tools_one_at_a_time":  # an async ToolNode ignores max_concurrency
        assert "asked at once inside one node" in report.evidence["action-was-shown"]
    else:
        assert report, str(report)


@pytest.mark.slow
def test_a_crash_among_parallel_branches_logs_nothing(caplog):
    build, inputs = CORRECT["a_dozen_payments"]
    assert run_checks(["retry-runs-once"], build, timeout=120, **inputs)
    assert not caplog.records


def test_the_corpus_has_a_fault_for_every_check():
    assert {check for _, _, check, _, _ in FAULTY.values()} == set(CHECKS)


def test_a_misspelt_tool_name_in_the_middleware_is_found():
    report = check_gate(partial(agent, gated="delte"), **CORRECT["agent"][1])
    assert report.failed == ["pauses", "waits-for-approval"]
    assert "interrupt_on" in report.evidence["pauses"]


@pytest.mark.slow
def test_batched_middleware_fails_only_because_a_mistyped_decision_jams_it():
    answers = {word: {"decisions": [{"type": word}]} for word in ("approve", "reject")}
    report = check_gate(partial(agent, mode="batched"), **CORRECT["agent"][1] | answers)
    assert report.failed == ["nonsense-runs-nothing"], str(report)
    assert "jammed" in report.evidence["nonsense-runs-nothing"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    [
        *("NoKey", "SetCheckedThenFilled", "SetWithADelay", "LockAndSetButNoKey"),
        *(
            "KeyMadeAtTheSend",
            "HiddenValueThatVaries",
            "EitherOfTwoReviewers",
            "ObjectInThePayload",
        ),
        *("TwoStages", "subgraph", "AsyncNodes", "a_question_for_each_item", "OwnLockAndMemory"),
        *("the_first_yes_spares_the_other_questions", "KeyHashesTheYear", "one_bank_file"),
    ],
)
def test_five_runs_give_the_same_report(name):
    build, inputs = CORRECT.get(name) or FAULTY[name][:2]
    assert len({str(check_gate(build, **inputs)) for _ in range(5)}) == 1
