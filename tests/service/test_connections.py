"""Lesson 18's service with 256 open files at most, and more clients than it has room for."""

import socket
import time
from contextlib import ExitStack, suppress

import pytest

from tests.service.desk import YES, Desk, eventually

pytestmark = pytest.mark.elective

HEAD = b"POST /requests HTTP/1.1\r\nHost: desk\r\nContent-Type: application/json\r\n"
HALVES = [
    b"",
    HEAD,
    HEAD + b"Content-Length: 99\r\n\r\n{",
    b"GET / HTTP/1.1\r\nHost: desk\r\n\r\nG",
]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with Desk(tmp_path_factory.mktemp("desk"), files=256) as running:
        yield running


@pytest.fixture
def connect(desk):
    def connect(data):
        client = socket.create_connection(("127.0.0.1", desk.server.port), timeout=60)
        clients.enter_context(client).sendall(data)
        time.sleep(0.005)  # a connection that finds the queue full waits a whole second
        return client

    with ExitStack() as clients:
        yield connect


def wait_until_dropped(client):
    with suppress(ConnectionResetError):
        while client.recv(65536):
            pass


def test_half_sent_requests_are_dropped_and_leave_room_for_a_payment_and_a_watcher(desk, connect):
    refund, events = desk.submit(), desk.events()
    next(events)
    clients = [connect(HALVES[number % len(HALVES)]) for number in range(400)]
    assert desk.send("sora", "POST", refund.answer, YES).status_code == 200
    assert desk.payments()[refund.order] == 1
    for client in clients:
        wait_until_dropped(client)
    later = desk.submit()
    assert any(later.order in states for states in events)  # it has outlived the time limit
    assert "Too many open files" not in desk.server.log


def test_excess_watchers_are_refused_and_an_answer_still_gets_in(desk, connect):
    refund = desk.submit()
    request = f"GET /events HTTP/1.1\r\nHost: desk\r\nAuthorization: Bearer {desk.token('sora')}"
    watchers = {}
    for _ in range(100):
        client = connect(f"{request}\r\n\r\n".encode())
        watchers[client] = client.recv(12, socket.MSG_WAITALL)[-3:]
    admitted = list(watchers.values()).count(b"200")
    assert admitted in (31, 32) and set(watchers.values()) == {b"200", b"503"}
    assert desk.send("sora", "POST", refund.answer, YES).status_code == 200
    assert desk.listed()[refund.order] == "paid"

    def has_room():
        with desk.web.stream("GET", "/events", headers=desk.headers("sora")) as reply:
            return reply.status_code == 200

    for client in watchers:
        client.close()
    eventually(has_room)
