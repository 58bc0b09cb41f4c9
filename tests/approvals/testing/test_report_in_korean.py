"""The language changes the evidence, and never a verdict."""

import re
import threading

import pytest

from helpers import check_gate
from helpers.approvals.testing.checklist import CHECKS, run_checks
from tests.approvals.testing import batches, correct_graphs, documented, faulty, in_service, reruns  # noqa: F401
from tests.approvals.testing.cases import CORRECT, FAULTY
from tests.leftover_english import english_in

pytestmark = pytest.mark.korean

ONE_FOR_EACH_CHECK = {case[2]: name for name, case in reversed(FAULTY.items())}.values()
# The graph's own values, and an exception's text up to the next Korean word.
QUOTED = re.compile(r"""(['"`]).*?\1|\w+(Error|Exception|Interrupt)\b[^가-힣]*""")


def cases(names, quick):
    return [pytest.param(name, marks=[] if name in quick else pytest.mark.slow) for name in names]


def assert_korean(report):
    for evidence in report.evidence.values():
        assert re.search("[가-힣]", evidence) and not english_in(QUOTED.sub("", evidence)), evidence


@pytest.fixture(autouse=True)
def korean(monkeypatch):
    monkeypatch.setenv("HITL_LANG", "ko")


@pytest.mark.parametrize("name", cases(FAULTY, ONE_FOR_EACH_CHECK))
def test_a_faulty_graph_fails_the_check_that_it_fails_in_english(name):
    build, inputs, check, _, _ = FAULTY[name]
    report = run_checks([check], build, timeout=120, **inputs)
    assert report.failed == [check], str(report)
    assert_korean(report)


@pytest.mark.parametrize(
    "name",
    cases(["Refund", "TwoStages", "AsyncNodes", "a_question_for_each_item", "NoKey"], ["Refund"]),
)
def test_a_whole_report_has_the_same_verdicts(name, monkeypatch):
    build, inputs = CORRECT.get(name) or FAULTY[name][:2]
    korean = check_gate(build, timeout=120, **inputs)
    assert_korean(korean)
    assert not english_in(QUOTED.sub("", repr(korean))) and "근거" in korean._repr_html_()

    monkeypatch.setenv("HITL_LANG", "en")
    english = check_gate(build, timeout=120, **inputs)
    assert list(korean.evidence) == list(CHECKS)
    for verdict in ("passed", "failed", "not_checked"):
        assert getattr(korean, verdict) == getattr(english, verdict)
    assert bool(korean) == bool(english) == (name in CORRECT)


def test_a_hang_is_reported_in_korean():
    released = threading.Event()
    try:
        report = check_gate(
            lambda checkpointer, effect: released.wait(), **CORRECT["Refund"][1], timeout=0.2
        )
    finally:
        released.set()
    assert report.evidence["pauses"].startswith("build()가 0.2초 안에 끝나지 않아")
    assert_korean(report)
