"""A hard kill at each step from recording a decision to finishing its effect."""

import asyncio

import pytest

from helpers import Workers, arecover, inbox, open_mailbox, resume_once
from helpers import recover as plain_recover
from tests.approvals import service

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def workers():
    with Workers(1) as pool:
        yield pool


@pytest.fixture(params=["sync", pytest.param("async", marks=slow)])
def form(request):
    return request.param


@pytest.fixture
def recover(form):
    """Recover in the form of the call that was killed."""

    def awaited(graph, config, store):
        return asyncio.run(arecover(service.build(store, open_mailbox(), form=form), config))

    return awaited if form == "async" else plain_recover


@pytest.fixture
def killed_at(workers, location, store, form):
    def kill(point):
        graph = service.build(store, open_mailbox())
        config, [asked] = service.submit(graph)
        where = location, open_mailbox(), ("manager",), config
        workers.kill(service.answer, *where, asked, "approve", form, at=point)
        return graph, config, asked

    return kill


def assert_paid_once(graph, config, store):
    state = graph.get_state(config)
    assert (state.next, state.values["answers"], state.values["paid"]) == ((), ["approve"], True)
    assert len(open_mailbox().sent_by(config)) == 1
    assert [decision.answer for decision in store.audit(config)] == ["approve"]
    assert store.ledger.unknown() == inbox(graph, store, stalled=True) == []


def assert_the_approval_stands(graph, config, asked, store):
    contrary = resume_once(graph, config, asked, "reject", store=store)
    assert not contrary and 'already answered: "approve"' in contrary.reason
    assert [row.config for row in inbox(graph, store, stalled=True)] == [config]


@slow
def test_before_the_record_nothing_was_decided(killed_at, recover, store):
    graph, config, asked = killed_at("before the record")
    assert not recover(graph, config, store=store)
    assert resume_once(graph, config, asked, "approve", store=store)
    assert_paid_once(graph, config, store)


@pytest.mark.parametrize(
    "point",
    [
        "after the record",
        pytest.param("entering the gate", marks=slow),
        pytest.param("leaving the gate", marks=slow),
        pytest.param("entering pay", marks=slow),
        pytest.param("leaving pay", marks=slow),
        pytest.param("next node", marks=slow),
    ],
)
def test_recover_finishes_the_run(killed_at, recover, store, point):
    graph, config, asked = killed_at(point)
    assert_the_approval_stands(graph, config, asked, store)
    outcome = recover(graph, config, store=store)
    assert outcome and outcome.error is None
    assert_paid_once(graph, config, store)


@pytest.mark.parametrize(
    ("point", "sent"), [pytest.param("before the send", 0, marks=slow), ("after the send", 1)]
)
def test_around_the_send_it_is_unknown_until_a_person_settles_it(
    killed_at, recover, store, point, sent
):
    graph, config, asked = killed_at(point)
    assert_the_approval_stands(graph, config, asked, store)
    assert "EffectUnknown" in recover(graph, config, store=store).reason
    assert len(open_mailbox().sent_by(config)) == sent

    [doubt] = store.ledger.unknown()
    store.ledger.settle(doubt.key, happened=bool(sent), by="민지")
    assert recover(graph, config, store=store).error is None
    assert_paid_once(graph, config, store)
