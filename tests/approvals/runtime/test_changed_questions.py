"""An answer goes only to a question that reads as it was shown."""

from itertools import count

import pytest
from langchain_core.messages import AIMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy, interrupt

from helpers import Policy, Status, inbox, resume_many
from helpers.approvals.runtime.payloads import changes
from tests.approvals.graphs import (
    PLACES,
    Job,
    State,
    YesOrNo,
    asks,
    chain,
    fails,
    nested,
    person,
    saver,
    side_by_side,
)

AT_ONCE = RetryPolicy(initial_interval=0, jitter=False)


class Shop:
    def __init__(self):
        self.price, self.paid = 5, []

    def buy(self, state=None):
        price = self.price
        if interrupt({"item": "차", "won": price}) == "approve":
            self.paid.append(price)


def shown_now(job):
    [row] = inbox(job.graph, job.store)
    return row.interrupts[0]


@pytest.mark.parametrize("place", [*PLACES, "task"])
def test_a_new_price_needs_a_new_approval(any_store, place, is_async):
    shop = Shop()
    if place == "task":
        graph = entrypoint(saver(any_store))(lambda _: task(shop.buy)().result())
    else:
        graph = nested(place, chain(buy=shop.buy), saver(any_store))
    job = Job(graph, any_store, is_async=is_async).start()
    old = shown_now(job)
    shop.price = 9000
    outcome = job.answer("approve", shown=old)
    assert outcome.status == Status.CHANGED and "won was 5 and is now 9000" in outcome.reason
    new = shown_now(job)
    assert (new.id, new.value["won"]) == (old.id, 9000)
    for stale in old, None:
        assert job.answer("approve", shown=stale).status == Status.CHANGED
    assert shop.paid == [] and job.recover().status == Status.NOT_PENDING
    assert job.answer("approve", shown=new).accepted and shop.paid == [9000]
    if any_store:
        assert [line.proposal["won"] for line in any_store.audit(job.config)] == [9000]


def test_two_people_must_both_approve_the_new_price(store):
    shop, policy = Shop(), Policy(people=2)
    job = Job(chain(store.checkpointer, buy=shop.buy)).start()

    def approve(name):
        return job.answer("approve", reviewer=person(name), policy=policy, shown=shown_now(job))

    approve("ann")
    shop.price = 9000
    assert [approve(name).status for name in ("jun", "jun")] == ["changed", "needs_another"]
    assert approve("ann").accepted and shop.paid == [9000]


@pytest.mark.parametrize("forgets", [False, True], ids=["one process", "two"])
def test_an_earlier_question_that_changes_is_asked_again(forgets, is_async, monkeypatch):
    shop = Shop()

    def buy_with_receipt(state):
        price = shop.price
        answers = [interrupt(price), interrupt("Receipt?")]
        return {"log": [price, *answers]}

    job = Job(chain(InMemorySaver(), buy=buy_with_receipt), is_async=is_async).start()
    job.answer("approve")
    if forgets:
        monkeypatch.setattr("helpers.approvals.stores.memory._kept", {})
    shop.price = 9000
    assert job.answer("yes").status == Status.CHANGED and job.asked == [9000]
    for answer in "reject", "no":
        assert job.answer(answer, shown=shown_now(job)).status == Status.ACCEPTED
    assert job.log == [9000, "reject", "no"]


@pytest.mark.parametrize("by", ["recover", "node", "task"])
def test_a_second_attempt_does_not_reuse_an_approval_for_another_price(store, by, is_async):
    shop, trouble = Shop(), fails(1)

    def buy(state=None):
        price = shop.price
        answer = interrupt(price)
        shop.price = 9000
        trouble()
        shop.paid.append((price, answer))

    asking = task(retry_policy=AT_ONCE if by == "task" else None)(buy)
    node = buy if by in ("recover", "node") else lambda state: asking().result()
    policy = AT_ONCE if by == "node" else None
    builder = StateGraph(State).add_node("buy", node, retry_policy=policy).add_edge(START, "buy")
    job = Job(builder.compile(store.checkpointer), is_async=is_async).start()
    outcome = job.answer("approve")
    assert (job.recover() if by == "recover" else outcome).status == Status.CHANGED
    assert shop.paid == [] and shown_now(job).value == 9000
    assert job.answer("reject", shown=shown_now(job)).accepted and shop.paid == [(9000, "reject")]


def test_a_waiting_neighbour_whose_question_changes_then_needs_shown(store, is_async):
    shop = Shop()
    job = Job(side_by_side(store.checkpointer, buy=shop.buy, other=asks("?")), is_async=is_async)
    job.start()
    shop.price = 9000
    assert job.answer("yes", job.id_of("?")).accepted and job.asked[0]["won"] == 9000
    assert job.answer("approve").status == Status.CHANGED and shop.paid == []
    assert job.answer("approve", shown=shown_now(job)).accepted and shop.paid == [9000]


def test_of_several_answers_only_the_one_to_a_changed_question_is_void(store):
    shop = Shop()
    job = Job(side_by_side(store.checkpointer, buy=shop.buy, other=asks("?"))).start()
    shop.price = 9000
    answers = {question.id: "approve" for question in job.state.interrupts}
    outcomes = resume_many(job.graph, job.config, answers)
    assert [outcome.status for outcome in outcomes.values()] == ["changed", "accepted"]


def stamped(prices):
    ticks = count()

    def both(state):
        payload = {"won": prices[0], "about": {"asked_at": next(ticks)}}
        return {"log": [interrupt(payload), interrupt("Receipt?")]}

    return both


@pytest.mark.parametrize("dies", [False, True])
def test_may_change_holds_for_recover_and_for_later_reruns(any_store, dies, is_async):
    job = Job(chain(saver(any_store), both=stamped([5])), any_store, is_async=is_async).start()
    if dies:
        job.answer_and_die("approve", may_change=["about.asked_at"])
    outcome = job.recover() if dies else job.answer("approve", may_change=["about.asked_at"])
    assert outcome.status == job.answer("no").status == Status.ACCEPTED
    assert job.log == ["approve", "no"]


def test_may_change_covers_no_other_field_and_no_later_answer():
    prices = [5]
    job = Job(chain(InMemorySaver(), both=stamped(prices))).start()
    prices[0] = 9000
    outcome = job.answer("approve", may_change=["about"])
    assert outcome.status == Status.CHANGED and "asked_at" not in outcome.reason
    assert "about.asked_at was" in job.answer("approve", shown=shown_now(job)).reason


@pytest.mark.parametrize("bad", ["asked_at", [""], [1], None])
def test_may_change_must_be_a_list_of_names(bad):
    job = Job(chain(InMemorySaver(), review=asks("?"))).start()
    assert job.answer("yes", may_change=bad).reason.startswith("may_change must be a list")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ({"a": (1, 2), "b": {3}}, {"b": [3], "a": [1, 2]}, ""),
        (1, True, "the payload was 1 and is now true"),
        ({"to": ["a"]}, {"to": ["a", "b"]}, 'to was ["a"] and is now ["a", "b"]'),
        ({"lines": [{"won": 1}]}, {"lines": [{"won": 2}]}, "lines.0.won was 1 and is now 2"),
        ({}, {"숨은 참조": None}, "숨은 참조 was (missing) and is now null"),
    ],
)
def test_the_fields_that_differ_are_named(old, new, said):
    assert changes(old, new) == said


@pytest.mark.parametrize("swallowed_by", ["error handler", "except"])
def test_an_invalid_answer_cannot_be_swallowed(swallowed_by, is_async):
    def review(state):
        try:
            return {"log": [interrupt("?", response_schema=YesOrNo)]}
        except ValueError:
            if swallowed_by == "except":
                return {"log": ["swallowed"]}
            raise

    builder = StateGraph(State).add_node(review, error_handler=lambda s: {"log": ["handled"]})
    job = Job(builder.add_edge(START, "review").compile(InMemorySaver()), is_async=is_async).start()
    assert [job.answer(word).status for word in ("aprove", "approve")] == ["invalid", "accepted"]
    assert job.log == ["approve"]


def test_a_message_that_is_made_for_the_payload_has_not_changed():
    job = Job(chain(InMemorySaver(), review=lambda s: {"log": [interrupt([AIMessage("안녕")])]}))
    assert job.start().answer("yes").status == Status.ACCEPTED


def test_the_trail_keeps_an_approval_that_was_used_before_its_question_changed(store):
    shop = Shop()
    job = Job(chain(store.checkpointer, buy=lambda s: shop.buy() or interrupt("Receipt?"))).start()
    job.answer("approve")
    shop.price = 9000
    assert job.answer("yes").status == Status.CHANGED and shop.paid == [5]
    [line] = store.audit(job.config)
    assert (line.kind, line.proposal["won"], line.answer) == ("replaced", 5, "approve")
