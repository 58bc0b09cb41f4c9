"""Two processes answer one thread at the same moment."""

from functools import partial

import pytest

from helpers import Workers, open_mailbox
from tests.approvals import service

rounds = pytest.mark.parametrize("count", [3, pytest.param(200, marks=pytest.mark.slow)])


@pytest.fixture(scope="module")
def workers():
    with Workers() as pool:
        yield pool


@pytest.fixture
def race(workers, location, store):
    def run(decisions, gates=("manager",), **how):
        graph = service.build(store, open_mailbox(), gates)
        config, ids = service.submit(graph)
        answer = partial(service.answer, location, open_mailbox(), gates, config)
        racers = [partial(answer, ids[n % len(ids)], said) for n, said in enumerate(decisions)]
        outcomes = workers.race(*racers, **how or {"meet_at": "ready"})
        state = graph.get_state(config)
        assert not state.next and not any(outcome.error for outcome in outcomes)
        mails = len(open_mailbox().sent_by(config))
        assert state.values["paid"] == bool(mails)
        assert sorted(state.values["answers"]) == sorted(d.answer for d in store.audit(config))
        return outcomes, state.values["answers"], mails

    return run


@rounds
@pytest.mark.parametrize("rival", ["approve", "reject"])
def test_one_caller_is_accepted_and_the_other_is_told_what_stands(race, rival, count):
    for number in range(count):
        decisions = ["approve", rival][:: 1 if number % 2 else -1]
        outcomes, [stands], mails = race(decisions)
        assert sorted(outcome.accepted for outcome in outcomes) == [False, True]
        winner = outcomes[1].accepted
        assert stands == decisions[winner]
        assert f'already answered: "{stands}"' in outcomes[not winner].reason
        assert mails == (stands == "approve")


@rounds
def test_two_parallel_questions_both_count_and_the_action_runs_once(race, count):
    for _ in range(count):
        outcomes, answers, mails = race(["approve", "approve"], gates=("legal", "finance"))
        assert all(outcomes)
        assert (answers, mails) == (["approve", "approve"], 1)


@pytest.mark.parametrize("point", ["before the record", "leaving the gate", "before the send"])
def test_a_rival_who_arrives_in_the_middle_is_kept_out(race, point):
    outcomes, answers, mails = race(
        ["approve", "reject"], meet_at=point, in_turn=True, patience=0.3
    )
    assert [outcome.accepted for outcome in outcomes] == [True, False]
    assert (answers, mails) == (["approve"], 1)
