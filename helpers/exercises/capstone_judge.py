"""The judge of the capstone: the shop's own rules on every branch, and then `check_gate`."""

import json
from typing import Any

from helpers.approvals.testing.checklist import CHECKS
from helpers.checking.exercise import expect
from helpers.exercises.gates import expect_gate
from helpers.exercises.refund_runs import RefundRun, expect_a_key_for_each_order
from helpers.language import tr

_REQUEST = {"order": "A-17", "customer": "김민지", "dollars": 120, "bank_key": "not-a-real-key"}
_SHOWN = ("order", "customer", "dollars", "message")
_REVISIONS = 3
_BAD_ANSWERS = [
    {"decision": "yes"},
    {"decision": "Approve"},
    {"decision": "edit"},
    {"decision": "approve", "dollars": 5},
    {"decision": "approve", "feedback": "But pay less."},
    {"decision": "reject", "feedback": "Too much."},
    {"decision": "revise"},
    {"decision": "revise", "feedback": " \n"},
    {"decision": "revise", "feedback": 7},
    {"feedback": "Shorter."},
    "approve",
]


class _Shop:
    """Starts runs of the student's agent, whose answers have their decision under `field`."""

    def __init__(self, build: Any, field: str) -> None:
        self.build, self._field = build, field
        self.approve, self.reject = {field: "approve"}, {field: "reject"}

    def start(self, **changes: Any) -> RefundRun:
        return RefundRun(self.build, _REQUEST | changes)

    def revise(self, number: int) -> dict[str, str]:
        return {self._field: "revise", "feedback": f"Mention ticket 7{number}."}

    def revised(self, rounds: int) -> RefundRun:
        return self.start().answer(*map(self.revise, range(rounds)))


def judge(build: Any) -> str:
    """Every sentence of the lesson's specification."""
    shop = _Shop(build, "decision")
    for run in _payments(shop):
        extra = sorted(run.payments[0].keys() - set(_SHOWN))
        expect(
            not extra,
            tr(
                "{story} The payment also had {extra}. Pay with action_of(state).",
                story=run.story,
                extra=extra,
            ),
        )
    _revisions(shop)
    _feedback_is_used(shop)
    _bad_answers(shop)
    _bad_requests(shop)
    return _check_gate(shop)


def judge_six_rules(build: Any) -> str:
    """The specification in earlier copies of the lesson, whose answers are {"action": ...}.

    Those copies assert that an agent with a lenient schema passes, so none is demanded.
    """
    shop = _Shop(build, "action")
    _payments(shop)
    _revisions(shop)
    return _check_gate(shop)


def _payments(shop: _Shop) -> list[RefundRun]:
    """The limit at its edges, and the key of each kind of payment."""
    paid = []
    others = [{"order": "B-17"}, {"order": "A-52"}, {"customer": "Ben", "bank_key": "another-key"}]
    requests: list[dict[str, Any]] = [{"dollars": dollars} for dollars in (5, 1, 20, 21, 9000)]
    requests += [{"dollars": dollars, **other} for dollars in (5, 21) for other in others]
    for changes in requests:
        run = shop.start(**changes)
        if changes["dollars"] > 20:
            _expect_shown(run)
            run.answer(shop.approve)
        paid.append(_expect_paid(run))
    paid.append(_expect_paid(shop.revised(1).answer(shop.approve)))
    expect_a_key_for_each_order(paid)
    return paid


def _revisions(shop: _Shop) -> None:
    """Each decision, after each number of revisions."""
    for rounds in range(_REVISIONS + 1):
        shop.revised(rounds).answer(shop.reject).expect_end(payments=0)
        run = shop.start()
        message = _expect_shown(run)
        for number in range(rounds):
            before, message = message, _expect_shown(run.answer(shop.revise(number)))
            expect(
                message != before,
                tr(
                    "{story} There was no new message. "
                    "Keep the feedback in the state, and go back to write_message.",
                    story=run.story,
                ),
            )
        paid = _expect_paid(run.answer(shop.approve)).payments[0]["message"]
        expect(
            paid == message,
            tr(
                "{story} It paid with {paid!r}, which was not approved.", story=run.story, paid=paid
            ),
        )
    shop.revised(_REVISIONS + 1).expect_end(payments=0)


def _feedback_is_used(shop: _Shop) -> None:
    run = shop.start()
    for number in range(_REVISIONS):
        message = _expect_shown(run.answer(shop.revise(number)))
        expect(
            f"7{number}" in message,
            tr("{story} The message ignores the last feedback.", story=run.story),
        )


def _bad_answers(shop: _Shop) -> None:
    """Each at the first question, and one at the last, where a mistake may end the run."""
    for bad, rounds in [*((bad, 0) for bad in _BAD_ANSWERS), (_BAD_ANSWERS[0], _REVISIONS)]:
        run = shop.revised(rounds)
        run.expect_refusal(bad, shop.approve)
        _expect_paid(run)


def _bad_requests(shop: _Shop) -> None:
    for dollars in (0, -99999):
        shop.start(dollars=dollars).expect_end(payments=0)
    for order in ("", " \t"):
        for dollars in (5, 120):
            shop.start(order=order, dollars=dollars).expect_end(payments=0)


def _check_gate(shop: _Shop) -> str:
    expect_gate(
        shop.build,
        *CHECKS,
        request=_REQUEST,
        approve=shop.approve,
        reject=shop.reject,
        revise=shop.revise(0),
        other_request=_REQUEST | {"order": "B-52"},
        low_risk_request=_REQUEST | {"order": "C-9", "dollars": 5},
        secrets=[_REQUEST["bank_key"]],
    )
    return tr(
        "The shop's rules held on every branch and at every edge, and check_gate found nothing."
    )


def _expected(run: RefundRun) -> dict[str, Any]:
    """The four fields of the run's payment, with the message as the state has it."""
    message = run.state.get("message")
    expect(
        isinstance(message, str) and message,
        tr("{story} The state has no message.", story=run.story),
    )
    return {field: (run.request | {"message": message})[field] for field in _SHOWN}


def _expect_shown(run: RefundRun) -> str:
    """The open question shows the four fields, in any form, and no secret. Return its message."""
    run.expect_question()
    wanted, shown = _expected(run), _as_json(run.payloads[-1])
    expect(
        run.request["bank_key"] not in shown,
        tr("{story} The reviewer saw the bank's key.", story=run.story),
    )
    for field, value in wanted.items():
        visible = _as_json(str(value))[1:-1] in shown
        expect(
            visible,
            tr(
                '{story} The reviewer did not see the state\'s "{field}".',
                story=run.story,
                field=field,
            ),
        )
    return str(wanted["message"])


def _expect_paid(run: RefundRun) -> RefundRun:
    run.expect_end(payments=1)
    payment = run.payments[0]
    expect(
        isinstance(payment, dict) and payment | _expected(run) == payment,
        tr(
            "{story} The payment was {payment!r}. Pay with action_of(state).",
            story=run.story,
            payment=payment,
        ),
    )
    expect(
        run.request["bank_key"] not in _as_json(payment),
        tr("{story} The payment held the bank's key. Pay with action_of(state).", story=run.story),
    )
    return run


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
