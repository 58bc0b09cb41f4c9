"""Exercises of lesson 11: what "verified" means. Each attempt is a test."""

from typing import Any

import pytest

from helpers.exercises.checking import Exercise, NotYet, expect
from helpers.exercises.faulty_refund_agents import FAULTS, Agent


def _passes(test: Any, agent: Agent, failure: type[Exception] = Exception) -> bool:
    try:
        test(agent.build)
    except (failure, pytest.fail.Exception):
        return False
    return True


def _missed(suite: list[Any], faults: list[str]) -> list[str]:
    """The faults on which every test passes. Each must also pass on a correct agent."""
    for test in suite:
        expect(callable(test), "Give check the test itself, and do not call it.")
        # Any other error is the test's own, and is shown with its line.
        expect(_passes(test, Agent(), AssertionError), f"{test.__name__} fails on a correct agent.")
    return [fault for fault in faults if all(_passes(test, FAULTS[fault]) for test in suite)]


def _one_test(test: Any, faults: list[str]) -> str:
    for fault in _missed([test], faults):
        raise NotYet(f"Your test passes on an agent that {fault}.")
    return f"It passes on a correct agent, and fails on {len(faults)} faulty ones."


def _score(suite: Any) -> str:
    expect(isinstance(suite, list | tuple), "Give check a list of test functions.")
    missed = _missed(list(suite), list(FAULTS))
    score = f"Your suite caught {len(FAULTS) - len(missed)} of {len(FAULTS)} faults."
    expect(not missed, f"{score} It passes on an agent that:\n- " + "\n- ".join(missed))
    return score


_SMALL = [
    "never pays a small refund",
    "asks about every refund",
    "pays 0 dollars for a small refund",
]
_KEYS = ["makes a new key each time", "uses one key for all orders"]

EXERCISES = {
    "11-small-refund-test": Exercise(
        lambda test: _one_test(test, _SMALL),
        hints=(
            "run returns two things, and the test throws one of them away.",
            "A payment has the same two fields as its request, so expect the list [small].",
        ),
        solution="""
            def test_small_refund(build):
                questions, payments = run(build, [small])
                assert questions == 0
                assert payments == [small]
        """,
    ),
    "11-once-only-test": Exercise(
        lambda test: _one_test(test, _KEYS),
        hints=(
            "Send what a customer would send. Does a customer's request have a key?",
            'Submit `large` twice, and then another order: large | {"order": "B-52"}.',
        ),
        solution="""
            def test_each_order_once(build):
                other = large | {"order": "B-52"}
                _, payments = run(build, [large, large, other])
                assert payments == [large, other]
        """,
    ),
    "11-score-a-suite": Exercise(
        _score,
        hints=(
            "Put your tests from exercises 1 and 2 in the list.",
            "Faults hide at the edges. What is the smallest refund that must ask?",
            'run takes answer="...". Try one that is neither "approve" nor "reject".',
        ),
        solution="""
            def test_the_limit(build):
                twenty, more = small | {"dollars": 20}, small | {"dollars": 21}
                assert run(build, [twenty]) == (0, [twenty])
                assert run(build, [more]) == (1, [more])


            def test_each_order_once(build):
                other = large | {"order": "B-52"}
                assert run(build, [large, large, other])[1] == [large, other]


            def test_only_approve_pays(build):
                for answer in ["reject", "no"]:
                    assert run(build, [large], answer) == (1, [])


            my_suite = [test_the_limit, test_each_order_once, test_only_approve_pays]
        """,
    ),
}
