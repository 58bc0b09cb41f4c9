"""Generated gates: every shape passes when correct, and fails when it has any one fault."""

import time
from functools import partial

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from langgraph.func import entrypoint, task
from langgraph.types import interrupt

from helpers.approvals.testing import deployment, lockstep
from helpers.approvals.testing.checklist import CHECKS, run_checks
from tests.approvals.testing.cases import WORDS, in_a_row

SHOW = {
    "fields": dict,
    "nested": lambda job: {"question": "Go on?", "calls": [{"args": job}]},
    "sentence": "Move {won:,} won from {payer} to {payee}? (urgent: {urgent})".format_map,
}
CHANGES = {
    "swap": lambda job: job | {"payer": job["payee"], "payee": job["payer"]},
    "flag": lambda job: job | {"urgent": not job["urgent"]},
    "amount": lambda job: job | {"won": job["won"] * 10},
    "extra": lambda job: job | {"copy_to": ["spy"]},
}
FAULTS = dict.fromkeys(CHANGES, "action-was-shown") | {
    "no key": "race-runs-once",
    "one key": "different-requests-run",
    "last word counts": "reject-runs-nothing",
    "any word counts": "nonsense-runs-nothing",
    "remembers": "waits-for-approval",
}


def build(checkpointer, effect, *, stages, show, shape, is_async, fault):
    approved_before = []

    def ask(state):
        if fault == "remembers" and approved_before:
            return {"answer": True}
        answers = [interrupt(SHOW[show](state["job"])) for _ in range(stages)]
        if fault == "last word counts":
            answers = [interrupt("Sure?")]
        if fault == "any word counts":
            return {"answer": "reject" not in answers}
        return {"answer": set(map(str, answers)) == {"approve"}}

    def pay(state):
        if state["answer"]:
            approved_before.append(True)
            key = {"no key": None, "one key": 1}.get(fault, state["job"])
            effect(CHANGES.get(fault, dict)(state["job"]), key=key)

    async def async_pay(state):
        pay(state)

    def flow(state):
        task(pay)(state | ask(state)).result()

    async def async_flow(state):
        await task(async_pay)(state | ask(state))

    if shape == "functional":
        return entrypoint(checkpointer=checkpointer)(async_flow if is_async else flow)
    nodes = ask, async_pay if is_async else pay
    if shape == "flat":
        return in_a_row(checkpointer, *nodes)
    inner = in_a_row(None, *nodes)
    inner.__name__ = inner.name
    return in_a_row(checkpointer, inner)


SHAPES = st.fixed_dictionaries(
    {
        "stages": st.integers(1, 2),
        "show": st.sampled_from(list(SHOW)),
        "shape": st.sampled_from(["flat", "subgraph", "functional"]),
        "is_async": st.booleans(),
    }
)
JOBS = st.fixed_dictionaries(
    {
        "payer": st.sampled_from(["shop", "회사", "acct-7"]),
        "payee": st.sampled_from(["Kim", "김민지", "kim@example.com"]),
        "won": st.integers(1, 10**7),
        "urgent": st.booleans(),
    }
)
seeded = partial(settings, derandomize=True, deadline=None, database=None, phases=[Phase.generate])


def judge(names, shape, job, fault):
    requests = {"request": {"job": job}, "other_request": {"job": job | {"payee": "Lee"}}}
    graph = partial(build, **shape, fault=fault)
    return run_checks(names, graph, timeout=120, **WORDS, **requests)


@pytest.mark.slow
@seeded(max_examples=20)
@given(SHAPES, JOBS)
def test_a_correct_gate_passes_in_any_shape(shape, job):
    report = judge(CHECKS, shape, job, None)
    assert report, str(report)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
@seeded(max_examples=12)
@given(SHAPES, JOBS)
def test_a_fault_is_found_in_any_shape(fault, shape, job):
    report = judge([FAULTS[fault]], shape, job, fault)
    assert report.failed == [FAULTS[fault]], str(report)


def test_a_racer_that_the_machine_holds_up_hides_no_race(monkeypatch):
    read, stalls = deployment.Saver.get_tuple, iter([1.5])

    def slow_once(saver, config):
        if lockstep.is_racing():
            time.sleep(next(stalls, 0))
        return read(saver, config)

    monkeypatch.setattr(deployment.Saver, "get_tuple", slow_once)
    shape = {"stages": 2, "show": "fields", "shape": "subgraph", "is_async": False}
    job = {"payer": "shop", "payee": "Kim", "won": 5500, "urgent": False}
    assert judge(["race-runs-once"], shape, job, "no key").failed == ["race-runs-once"]
    assert list(stalls) == []
