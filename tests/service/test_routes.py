"""What lesson 18's service does with good, foreign and malformed requests."""

import json
import re
from datetime import timedelta
from http.client import HTTPConnection
from uuid import uuid4

import pytest

from helpers import LocalIssuer, Status
from tests.service.desk import NO, YES, Submitted

pytestmark = pytest.mark.elective


def routes_file(desk):
    return (desk.folder / "refund_service" / "routes.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("answer", "ending", "paid"),
    [(YES, "paid", [40]), ({"decision": "edit", "amount": 25}, "paid", [25]), (NO, "rejected", [])],
)
def test_the_first_answer_decides_what_is_paid(desk, answer, ending, paid):
    refund = desk.submit()
    events = desk.events("minji")
    assert any(states.get(refund.order) == "waiting" for states in events)
    replies = [desk.send("sora", "POST", refund.answer, body) for body in (answer, YES, NO)]
    assert [reply.status_code for reply in replies] == [200, 409, 409]
    assert any(states[refund.order] == ending for states in events)
    assert [one.amount for one in desk.bank.paid if one.order == refund.order] == paid
    [shown] = desk.read(refund)["refunds"]
    assert (shown["by"], shown["asked"], [shown["amount"]]) == ("sora", 40, paid or [40])


def test_each_refund_of_one_message_needs_its_own_answer(desk):
    first = desk.submit(message="Refund order B-1, 5 dollars. Refund order B-2, 6 dollars.")
    assert desk.listed().items() >= {"B-1": "waiting", "B-2": "queued"}.items()
    edit = {"decision": "edit", "amount": 3}
    codes = [desk.send("sora", "POST", first.answer, edit).status_code for _ in range(2)]
    report = desk.read(first)
    assert (codes, [one["state"] for one in report["refunds"]]) == ([200, 409], ["paid", "waiting"])
    second = Submitted(report | {"refunds": report["refunds"][1:]})
    assert desk.send("dana", "POST", second.answer, YES).status_code == 200
    assert [(one["by"], one["amount"]) for one in desk.read(first)["refunds"]] == [
        ("sora", 3),
        ("dana", 6),
    ]
    assert [one.amount for one in desk.bank.paid if one.order.startswith("B-")] == [3, 6]


def test_a_refund_that_the_bank_refused_outlasts_the_other_finished_ones_in_the_list(desk):
    paid, again = desk.submit("hana", "C-1"), desk.submit("hana", "C-1")
    desk.send("sora", "POST", paid.answer, YES)
    desk.send("sora", "POST", again.answer, {"decision": "edit", "amount": 5})
    for _ in range(20):
        desk.send("hana", "POST", "/requests", {"message": "Hello."}).raise_for_status()
    listed = desk.send("hana", "GET", "/requests").json()
    assert (len(listed), listed[-1]["id"], desk.state(again)) == (21, again.id, "refused")
    assert desk.payments()["C-1"] == 1


def test_a_proposal_that_could_not_be_paid_is_not_asked(desk):
    body = {"message": "Refund order D-1, 20000 dollars."}
    report = desk.send("minji", "POST", "/requests", body).json()
    assert (report["refunds"], report["finished"]) == ([], True)
    assert "amount: Input should be less than or equal to 10000" in report["reply"]


def test_a_model_that_fails_gives_502_and_leaves_no_request(desk, monkeypatch):
    def fail(body):
        raise ValueError("password=hunter2")

    monkeypatch.setattr(desk.practice, "on_request", fail)
    reply = desk.send("yuna", "POST", "/requests", {"message": "Refund order E-1, 5 dollars."})
    assert (reply.status_code, "hunter2" in reply.text, desk.listed("yuna")) == (502, False, {})


def test_every_status_of_the_guard_has_a_code(desk):
    assert set(re.findall(r'(?m)^    "(\w+)": \d+,$', routes_file(desk))) == set(Status)


def test_every_route_refuses_a_missing_or_bad_token(desk):
    refund = desk.submit()
    routes = re.findall(r'@router\.(\w+)\("([^"]+)"', routes_file(desk))
    assert len(routes) == 6
    tokens = [
        "sora",  # the sign-in for development is off
        desk.token("sora", lifetime=timedelta(minutes=-1)),
        desk.token("sora", audience="lunch"),
        LocalIssuer("tests").token("sora", audience="refunds", roles=["manager"]),
    ]
    for method, path in routes:
        path = path.format(request_id=refund.id, question=refund.question)
        for headers in [{}, *({"Authorization": f"Bearer {token}"} for token in tokens)]:
            reply = desk.web.request(method, path, json=YES, headers=headers)
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer"), path
    assert desk.state(refund) == "waiting" and desk.web.get("/dev-people").json() == {}


@pytest.mark.parametrize("path", ["/docs", "/openapi.json", "/.env", "/page/%2e%2e%2fapp.py"])
def test_nothing_but_the_page_is_public(desk, path):
    assert (desk.web.get(path).status_code, desk.web.get("/").status_code) == (404, 200)


def test_anothers_request_looks_like_one_that_does_not_exist(desk):
    refund = desk.submit()
    for name in "junho", "minj", "Minji":
        assert desk.listed(name) == next(desk.events(name)) == {}
        for method, path in ("GET", refund.path), ("POST", refund.answer):
            theirs = desk.send(name, method, path, YES)
            absent = desk.send(name, method, path.replace(refund.id, str(uuid4())), YES)
            assert (theirs.status_code, theirs.text) == (404, absent.text)
    assert desk.listed("sora")[refund.order] == desk.listed("minji")[refund.order] == "waiting"


def test_a_question_cannot_be_answered_through_another_request(desk):
    one, other = desk.submit(), desk.submit()
    assert desk.send("sora", "POST", one.answer.replace(one.id, other.id), YES).status_code == 409
    assert desk.state(one) == desk.state(other) == "waiting"


@pytest.mark.parametrize(("author", "cause"), [("minji", "lacks the role"), ("sora", "the author")])
def test_nobody_approves_their_own_request(desk, author, cause):
    refund = desk.submit(author)
    reply = desk.send(author, "POST", refund.answer, YES)
    assert (reply.status_code, cause in reply.text, desk.state(refund)) == (403, True, "waiting")


def test_only_a_post_approves(desk):
    refund = desk.submit()
    for method in "GET", "HEAD", "OPTIONS", "PUT":
        reply = desk.send("sora", method, f"{refund.answer}?decision=approve", YES)
        assert reply.status_code == 405
    assert desk.state(refund) == "waiting"


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        (b"", 422, "required"),
        (b'{"decision": "appro', 422, "JSON"),
        (b'"approve"', 422, "dictionary"),
        (b'{"decision": " APPROVE"}', 422, "'edit' or 'reject'"),
        (b'{"decision": NaN}', 422, "decision"),
        (b'{"decision": "\\ud800"}', 422, "decision"),
        (b'{"decision": "approve", "\\ud800": 1}', 422, "unicode"),
        (b'{"decision": "approve", "dollars": 1}', 422, "dollars"),
        (b'{"decision": "approve", "amount": 1}', 422, "no other decision takes one"),
        (b'{"decision": "approve", "reason": "no"}', 422, "Only a rejection"),
        (b'{"decision": "edit"}', 422, "An edit needs an amount"),
        (b'{"decision": "edit", "amount": 0}', 422, "amount"),
        (b'{"decision": "edit", "amount": true}', 422, "amount"),
        (b'{"decision": "edit", "amount": 10001}', 422, "amount"),
        ('{"decision": "승인"}'.encode("cp949"), 400, "parsing the body"),
        pytest.param(b"[" * 9000, None, "", id="deep"),
        pytest.param(json.dumps(YES).encode() + b" " * 30_000, 413, "Too Large", id="long"),
    ],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_a_bad_answer_is_named_and_the_question_stays_open(desk, body, code, cause, chunked):
    address = desk.submit().answer
    content = iter([body[:5], body[5:]]) if chunked else body
    reply = desk.web.post(address, content=content, headers=desk.headers("sora"))
    assert reply.is_client_error and code in (None, reply.status_code) and cause in reply.text
    assert desk.send("sora", "POST", address, NO).status_code == 200


@pytest.mark.parametrize(
    ("header", "start"),
    [
        ({"Content-Length": "9000000000"}, b"{"),
        ({"Transfer-Encoding": "chunked"}, b"8000\r\n" + b" " * 0x8000 + b"\r\n"),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_without_waiting_for_its_end(desk, header, start):
    connection = HTTPConnection("127.0.0.1", desk.server.port, timeout=120)
    connection.request("POST", desk.submit().answer, start, desk.headers("sora") | header)
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("message", " ", "at least 1 character"),
        ("message", "a\x1bb", "invisible character U+001B"),
        ("reason", "a\0b", "invisible character U+0000"),
        ("reason", "a\u202eb", "invisible character U+202E"),
        ("reason", "\ud800", "unicode"),
        ("reason", "x" * 1001, "at most 1000"),
        ("author", "junho", "not permitted"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_bad_request_is_named_and_makes_no_thread(desk, field, value, cause):
    body = json.dumps({"message": "Refund order F-1, 5 dollars.", field: value})
    reply = desk.web.post("/requests", content=body, headers=desk.headers("ara"))
    assert (reply.status_code, desk.listed("ara")) == (422, {})
    assert reply.json()["detail"].startswith(field) and cause in reply.text


@pytest.mark.parametrize(
    "reason",
    ["A dent.\r\nAnd\ta\nscratch.", "👩\u200d👩\u200d👧", "نمی\u200cخواهم\u200f", "가" * 1000],
    ids=["lines", "joined emoji", "Persian", "long Korean"],
)
def test_a_reason_in_any_language_is_kept_as_it_was_written(desk, reason):
    refund = desk.submit("민지", reason=f" {reason}\n")
    assert desk.send("소라", "POST", refund.answer, NO | {"reason": reason}).status_code == 200
    report = desk.read(refund, "민지")
    assert report["reason"] == report["refunds"][0]["reason"] == reason


def test_a_malformed_address_is_refused(desk):
    refund = desk.submit()
    address = refund.answer
    for path in address.replace(refund.id, "%00"), f"{address}%00", address + "f" * 100:
        assert desk.send("sora", "POST", path, YES).status_code == 422
    assert desk.state(refund) == "waiting"


def test_a_watch_ends_when_its_token_does(desk):
    assert list(desk.events("nobody", lifetime=timedelta(seconds=4))) == [{}]
