"""What the service that lesson 18 writes does with good, foreign and malformed requests."""

import json
import re
from datetime import timedelta
from http.client import HTTPConnection
from uuid import uuid4

import pytest

from helpers import LocalIssuer, Status
from tests.service.desk import NO, REFUND, YES

pytestmark = pytest.mark.elective


def test_an_approval_pays_once_and_a_rejection_pays_nothing(desk):
    for answer, ending, count in (YES, "paid", 1), (NO, "rejected", 0):
        refund, address = desk.submit()
        events = desk.events(refund, "minji")
        assert next(events) == {"stage": "waiting", "failed": False}
        replies = [desk.send("sora", "POST", address, body) for body in (answer, YES, NO)]
        assert [reply.status_code for reply in replies] == [200, 409, 409]
        assert list(events)[-1] == {"stage": ending, "failed": False}
        assert desk.payments()[refund] == count and refund not in desk.waiting()


def test_every_status_of_the_guard_has_a_code(written):
    source = (written / "app.py").read_text(encoding="utf-8")
    space = {}
    exec("\n".join(re.findall(r"(?m)^CODES\b.*", source)), space)
    assert set(space["CODES"]) == set(Status)


def test_every_route_refuses_a_missing_or_bad_token(desk):
    refund, address = desk.submit()
    source = (desk.folder / "app.py").read_text(encoding="utf-8")
    routes = re.findall(r'@\w+\.(\w+)\("([^"]+)"', source)
    assert len(routes) == 4
    tokens = [
        "not.a.token",
        desk.token("sora", lifetime=timedelta(minutes=-1)),
        desk.token("sora", audience="lunch"),
        LocalIssuer("tests").token("sora", audience="refunds", roles=["manager"]),
    ]
    for method, path in routes:
        path = path.format(refund_id=refund, question=address.rpartition("/")[2])
        for headers in [{}, *({"Authorization": f"Bearer {token}"} for token in tokens)]:
            body = YES if "answers" in path else REFUND
            reply = desk.web.request(method, path, json=body, headers=headers)
            assert (reply.status_code, reply.headers["WWW-Authenticate"]) == (401, "Bearer"), path
    assert desk.waiting()[-1] == refund


@pytest.mark.parametrize(
    "path", ["/docs", "/openapi.json", "/login.json", "/page/%2e%2e/login.json", "/link/1/approve"]
)
def test_nothing_but_the_page_is_public(desk, path):
    assert (desk.web.get(path).status_code, desk.web.get("/page/").status_code) == (404, 200)


def test_anothers_refund_looks_like_one_that_does_not_exist(desk):
    refund, address = desk.submit()
    for name in "junho", "sor", "Sora":
        assert desk.waiting(name) == []
        for method, path in ("GET", f"/refunds/{refund}/events"), ("POST", address):
            theirs = desk.send(name, method, path, YES)
            absent = desk.send(name, method, path.replace(refund, str(uuid4())), YES)
            assert (theirs.status_code, theirs.text) == (404, absent.text)
    assert refund in desk.waiting("sora") and refund in desk.waiting("minji")


def test_a_question_of_another_thread_cannot_be_answered_through_ones_own(desk):
    (theirs, address), (own, _) = desk.submit(), desk.submit(approver="dana")
    assert desk.send("dana", "POST", address.replace(theirs, own), YES).status_code == 409
    assert theirs in desk.waiting() and own in desk.waiting("dana")


def test_neither_the_author_nor_a_person_without_the_role_may_approve(desk):
    for approver, name, roles in [
        ("sora", "minji", ["manager"]),
        ("minji", "minji", ["manager"]),
        ("sora", "sora", []),
    ]:
        refund, address = desk.submit(approver=approver)
        reply = desk.web.post(address, json=YES, headers=desk.headers(name, roles=roles))
        assert reply.status_code == 403 and refund in desk.waiting(approver)


def test_only_a_post_approves(desk):
    refund, address = desk.submit()
    for method in "GET", "HEAD", "OPTIONS", "PUT":
        assert desk.send("sora", method, f"{address}?decision=approve", YES).status_code == 405
    assert refund in desk.waiting()


@pytest.mark.parametrize(
    ("body", "code", "cause"),
    [
        (b"", 422, "required"),
        (b'{"decision": "appro', 422, "JSON"),
        (b'"approve"', 422, "dictionary"),
        (b'{"decision": " APPROVE"}', 422, "'approve' or 'reject'"),
        (b'{"decision": NaN}', 422, "decision"),
        (b'{"decision": "\\ud800"}', 422, "decision"),
        (b'{"decision": "approve", "\\ud800": 1}', 422, "unicode"),
        (b'{"decision": "approve", "dollars": 1}', 422, "dollars"),
        ('{"decision": "승인"}'.encode("cp949"), 400, "parsing the body"),
        pytest.param(b"[" * 9000, None, "", id="deep"),
        pytest.param(json.dumps(YES).encode() + b" " * 10_000, 413, "Too Large", id="long"),
    ],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_a_bad_answer_is_named_and_the_question_stays_open(desk, body, code, cause, chunked):
    _, address = desk.submit()
    content = iter([body[:5], body[5:]]) if chunked else body
    reply = desk.web.post(address, content=content, headers=desk.headers("sora"))
    assert reply.is_client_error and code in (None, reply.status_code) and cause in reply.text
    assert desk.send("sora", "POST", address, NO).status_code == 200


@pytest.mark.parametrize(
    ("header", "start"),
    [
        ({"Content-Length": "9000000000"}, b"{"),
        ({"Transfer-Encoding": "chunked"}, b"3000\r\n" + b" " * 0x3000 + b"\r\n"),
    ],
    ids=["declared", "chunked"],
)
def test_an_oversized_body_is_refused_without_waiting_for_its_end(desk, header, start):
    connection = HTTPConnection("127.0.0.1", desk.server.port, timeout=120)
    connection.request("POST", desk.submit()[1], start, desk.headers("sora") | header)
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *[("dollars", value) for value in (0, -5, 10_001, True, "40", 1.5)],
        *[("reason", text) for text in (" ", "a\0b", "a\u202eb", "\ud800", "x" * 501)],
        ("approver", ""),
        ("author", "junho"),
        ("stage", "approved"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_bad_refund_is_named_and_makes_no_thread(desk, field, value):
    body = json.dumps(REFUND | {field: value})
    reply = desk.web.post("/refunds", content=body, headers=desk.headers("ara"))
    assert (reply.status_code, field in reply.text, desk.waiting("ara")) == (422, True, [])


def test_a_malformed_address_is_refused(desk):
    refund, address = desk.submit()
    for path in address.replace(refund, "%00"), f"{address}%00", address + "f" * 100:
        assert desk.send("sora", "POST", path, YES).status_code == 422
    assert refund in desk.waiting()


def test_korean_names_and_stray_spaces_work(desk):
    _, address = desk.submit("민지", approver=" 소라 ")
    [row] = desk.send("소라", "GET", "/refunds").json()
    assert row["questions"][0]["value"] == REFUND | {"author": "민지", "approver": "소라"}
    assert desk.send("소라", "POST", address, YES).status_code == 200


def test_a_watch_ends_when_its_token_does(desk):
    refund, _ = desk.submit()
    events = desk.events(refund, lifetime=timedelta(seconds=4))
    assert [event["stage"] for event in events] == ["waiting"]
