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
    def run(decisions, gates=("manager",), forms=("sync", "sync"), **how):
        graph = service.build(store, open_mailbox(), gates)
        config, ids = service.submit(graph)
        answer = partial(service.answer, location, open_mailbox(), gates, config)
        racers = [partial(answer, ids[n % len(ids)], decisions[n], forms[n]) for n in (0, 1)]
        outcomes = workers.race(*racers, **how or {"meet_at": "ready"})
        state = graph.get_state(config)
        assert not state.next and not any(outcome.error for outcome in outcomes)
        mails = len(open_mailbox().sent_by(config))
        assert state.values["paid"] == bool(mails)
        assert sorted(state.values["answers"]) == sorted(d.answer for d in store.audit(config))
        return outcomes, state.values["answers"], mails

    return run


def race_for_one_question(race, decisions, **how):
    outcomes, [stands], mails = race(decisions, **how)
    assert sorted(outcome.status for outcome in outcomes) == ["accepted", "already_answered"]
    winner = outcomes[1].accepted
    assert stands == decisions[winner]
    assert f'already answered: "{stands}"' in outcomes[not winner].reason
    assert mails == (stands == "approve")


def race_for_two_questions(race, **how):
    outcomes, answers, mails = race(["approve", "approve"], gates=("legal", "finance"), **how)
    assert all(outcomes)
    assert (answers, mails) == (["approve", "approve"], 1)


@rounds
@pytest.mark.parametrize("rival", ["approve", "reject"])
def test_one_caller_is_accepted_and_the_other_is_told_what_stands(race, rival, count):
    for number in range(count):
        race_for_one_question(race, ["approve", rival][:: 1 if number % 2 else -1])


@rounds
def test_a_plain_invoke_of_a_guarded_graph_fares_the_same(race, count):
    for number in range(count):
        decisions = ["approve", ("approve", "reject")[number % 2]]
        race_for_one_question(race, decisions, forms=("invoke", "invoke"))


@rounds
def test_two_parallel_questions_both_count_and_the_action_runs_once(race, count):
    for _ in range(count):
        race_for_two_questions(race)


@rounds
@pytest.mark.parametrize("rival", ["async", "sync"])
def test_an_async_caller_fares_the_same_in_each_kind_of_race(race, rival, count):
    for number in range(count):
        forms = ("async", rival)[:: 1 if number % 2 else -1]
        if number % 3:
            race_for_one_question(
                race, ["approve", ("approve", "reject")[number % 3 - 1]], forms=forms
            )
        else:
            race_for_two_questions(race, forms=forms)


@pytest.mark.parametrize("forms", [("sync", "async"), ("async", "sync")], ids="-".join)
@pytest.mark.parametrize("point", ["before the record", "leaving the gate", "before the send"])
def test_a_rival_who_arrives_in_the_middle_is_kept_out(race, point, forms):
    outcomes, answers, mails = race(
        ["approve", "reject"], forms=forms, meet_at=point, in_turn=True, patience=0.3
    )
    assert [outcome.accepted for outcome in outcomes] == [True, False]
    assert (answers, mails) == (["approve"], 1)
