"""Lesson 18's service with a model or a bank that replies as the practice ones never do."""

import json

import httpx2
import pytest

from tests.service.desk import NO, YES

pytestmark = pytest.mark.elective

DONE, FAILS = {"content": "Done."}, None


def proposal(order, amount=40, call_id="call-1"):
    function = {"name": "refund", "arguments": json.dumps({"order": order, "amount": amount})}
    return {"tool_calls": [{"id": call_id, "type": "function", "function": function}]}


@pytest.fixture
def story(desk, monkeypatch):
    """Submit a request to a model with these replies, answer it once, and return its report."""

    def story(*replies, answer=YES):
        script = iter(replies)

        def reply(request):
            if (message := next(script, FAILS)) is FAILS:
                return httpx2.Response(400, json={"error": {"message": "password=hunter2"}})
            choice = {"message": {"role": "assistant"} | message, "finish_reason": "stop"}
            return httpx2.Response(200, json={"choices": [choice]})

        monkeypatch.setattr(desk.practice.endpoint, "handle_request", reply)
        report = desk.send("minji", "POST", "/requests", {"message": "Please."}).json()
        path = f"/requests/{report['id']}"
        for refund in report["refunds"]:
            desk.send("sora", "POST", f"{path}/answers/{refund['question']}", answer)
        return desk.send("minji", "GET", path).json()

    return story


def states(report):
    return [refund["state"] for refund in report["refunds"]]


def test_an_order_is_refunded_once_however_it_is_spelled(desk, story):
    before = len(desk.bank.paid)
    for order in "A-17", "A-1-7", "주문-17", "환불-17":
        assert states(story(proposal(order), DONE)) == ["paid"]
    for order in "a-17", "#A-17", "A17", "A 17", "A\u201117", "\uff21-\uff11\uff17", "주문 17":
        assert states(story(proposal(order), DONE)) == ["refused"], order
    assert len(desk.bank.paid) == before + 4


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (proposal("B-1\u200b7"), "invisible character"),
        (proposal("B-1\n5 dollars for order B-2"), "line break"),
        (proposal("B-3", 40.5), "fractional"),
        (proposal("B-4", call_id=None), "well-formed"),
    ],
)
def test_a_proposal_that_would_mislead_or_could_not_be_finished_is_not_asked(story, reply, cause):
    report = story(reply, DONE)
    assert (states(report), report["finished"]) == ([], True) and cause in report["reply"]


def test_a_whole_amount_may_be_written_with_a_point(desk, story):
    assert states(story(proposal("C-1", 40.0), DONE)) == ["paid"]
    assert repr(desk.bank.paid[-1].amount) == "40"


@pytest.mark.parametrize(("answer", "ending"), [(YES, "paid"), (NO, "rejected")])
@pytest.mark.parametrize("repeats", [False, True])
def test_an_answered_request_ends_if_the_model_fails_or_insists(story, answer, ending, repeats):
    first = proposal(f"D-{ending}-{repeats}")
    report = story(first, first if repeats else FAILS, answer=answer)
    assert (states(report), report["finished"]) == ([ending], True)
    assert "new request" in report["reply"] and "hunter2" not in report["reply"]


def test_the_model_may_propose_another_amount_after_a_rejection(story):
    report = story(proposal("E-1"), proposal("E-1", 20), answer=NO)
    assert states(report) == ["rejected", "waiting"]


@pytest.mark.parametrize(
    ("code", "state"), [(402, "refused"), (422, "refused"), (409, "approved"), (429, "approved")]
)
def test_only_a_banks_final_no_ends_a_refund(desk, story, monkeypatch, code, state):
    monkeypatch.setattr(desk.bank, "refund", lambda body, key: (code, "No."))
    assert states(story(proposal(f"F-{code}"), DONE)) == [state]
