"""Lesson 18's service when a client hangs up, the bank or the store fails, or it is killed."""

import asyncio
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import httpx
import psutil
import pytest

from helpers import awithdraw, open_store
from tests.approvals.stores.students import open_in
from tests.databases import drop_other_connections
from tests.service.desk import NO, YES, Desk, eventually

pytestmark = pytest.mark.elective


def approve_and_hang_up(desk, trouble):
    refund = desk.submit()
    desk.bank.plan(trouble)
    with closing(HTTPConnection("127.0.0.1", desk.server.port)) as connection:
        connection.request("POST", refund.answer, json.dumps(YES), desk.headers("sora"))
        assert desk.bank.troubled.wait(120)
    return refund


def test_a_client_that_hangs_up_does_not_stop_the_run(desk):
    refund = approve_and_hang_up(desk, "hold_paid")
    assert desk.listed()[refund.order] == "approved"  # by now the server has seen it close
    desk.bank.release()
    eventually(lambda: desk.state(refund) == "paid")
    assert desk.bank.calls == 1


@pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def test_a_restart_finishes_what_was_approved_and_nothing_else(tmp_path, kind, request):
    url = request.getfixturevalue("postgres_url") if kind == "postgres" else ""
    with Desk(tmp_path, database=url) as desk:
        unanswered, approved = desk.submit(), approve_and_hang_up(desk, "hold_paid")
        desk.server.kill()
        desk.server.start()
        eventually(lambda: desk.state(approved) == "paid")
        assert (desk.payments(), desk.bank.calls) == ({approved.order: 1}, 2)
        assert desk.state(unanswered) == "waiting"
    assert (desk.folder / ".hitl").exists() == (kind == "sqlite")


def test_a_failed_payment_stays_in_the_list_and_is_tried_again_with_no_restart(desk):
    refund = desk.submit()
    desk.bank.plan(*["down"] * 100)
    reply = desk.send("sora", "POST", refund.answer, YES)
    assert (reply.status_code, reply.json()["status"]) == (202, "run_failed")
    assert desk.practice.url not in reply.text
    assert desk.send("sora", "POST", refund.answer, NO).status_code == 409
    assert desk.listed("minji")[refund.order] == "approved" and desk.read(refund)["failed"]
    desk.bank.plan()
    eventually(lambda: desk.state(refund) == "paid")
    assert desk.payments()[refund.order] == 1


def test_a_withdrawn_request_says_so_and_a_submission_that_was_cut_off_is_not_listed(desk):
    from helpers.service_files.refund_service.agent import build_graph
    from helpers.service_files.refund_service.stand_ins import stand_in_model

    refund = desk.submit("hana")
    cut_off = {"author": "hana", "messages": ["Refund order Z-9, 5 dollars."], "results": []}
    with open_store(desk.folder / ".hitl" / "approvals.sqlite") as store:
        graph = build_graph(store.checkpointer, stand_in_model, None)
        config = {"configurable": {"thread_id": f"request-{refund.id}"}}
        assert asyncio.run(awithdraw(graph, config, refund.question))
        config = {"configurable": {"thread_id": "request-cut-off"}}
        asyncio.run(graph.ainvoke(cut_off, config, interrupt_before=["review"]))
    assert desk.listed("hana") == {refund.order: "withdrawn"}


def test_a_waiting_request_can_be_answered_after_its_payload_was_changed(tmp_path):
    with Desk(tmp_path) as desk:
        refund, agent = desk.submit(), desk.folder / "refund_service" / "agent.py"
        source = agent.read_text(encoding="utf-8")
        agent.write_text(source.replace("interrupt({", 'interrupt({"new": 1, '), encoding="utf-8")
        desk.server.kill()
        desk.server.start()
        first = desk.send("sora", "POST", refund.answer, YES)
        assert (first.json()["status"], desk.state(refund)) == ("changed", "waiting")
        edit = {"decision": "edit", "amount": 25}
        assert desk.send("dana", "POST", refund.answer, edit).status_code == 200
        [shown] = desk.read(refund)["refunds"]
        assert (shown["by"], shown["amount"], desk.bank.paid[0].amount) == ("dana", 25, 25)


def expect_an_outage(desk, refund, events):
    list(events)  # a watcher is not left with a list that no longer changes
    for method, path, body in [
        ("POST", "/requests", {"message": "Refund order Z-1, 5 dollars."}),
        ("POST", refund.answer, YES),
        ("GET", refund.path, None),
        ("GET", "/requests", None),
        ("GET", "/events", None),
    ]:
        reply = desk.send("sora", method, path, body)
        assert (reply.status_code, "database cannot be reached" in reply.text) == (503, True), path


def expect_service(desk, refund):
    assert next(desk.events())[refund.order] == "waiting"
    assert desk.send("sora", "POST", refund.answer, YES).status_code == 200
    assert desk.listed() == {refund.order: "paid"}


def test_a_store_that_cannot_be_read_gives_503_until_it_is_back(tmp_path):
    with Desk(tmp_path) as desk:
        refund, events = desk.submit(), desk.events()
        next(events)
        with closing(sqlite3.connect(desk.folder / ".hitl" / "approvals.sqlite")) as database:
            database.execute("ALTER TABLE checkpoints RENAME TO away")
            expect_an_outage(desk, refund, events)
            database.execute("ALTER TABLE away RENAME TO checkpoints")
        expect_service(desk, refund)


@pytest.mark.postgres
def test_a_postgres_outage_gives_503_until_it_is_over(tmp_path, other_program, new_role):
    role, url = new_role("SUPERUSER")
    with Desk(tmp_path, database=url) as desk:
        refund, events = desk.submit(), desk.events()
        next(events)
        other_program.execute(f"ALTER ROLE {role} NOLOGIN")
        drop_other_connections(other_program)
        expect_an_outage(desk, refund, events)
        other_program.execute(f"ALTER ROLE {role} LOGIN")
        expect_service(desk, refund)


def worker_that_calls_the_bank(desk):
    for process in psutil.Process().children(recursive=True):
        if any(
            one.raddr and one.raddr.port == desk.practice.port for one in process.net_connections()
        ):
            return process
    raise AssertionError("No worker is connected to the bank.")


@pytest.mark.postgres
def test_200_double_answers_on_two_workers_while_one_is_killed(tmp_path, postgres_url):
    desk = Desk(tmp_path, workers=2, database=postgres_url)

    def approve(refund):
        try:
            return desk.send("sora", "POST", refund.answer, YES).status_code
        except httpx.TransportError:
            return None  # its worker was killed

    with desk, ThreadPoolExecutor(12) as pool, open_store(postgres_url) as store:
        eventually(lambda: desk.server.log.count("startup complete") == 2)
        refunds = list(pool.map(lambda number: desk.submit(order=f"A-{number}"), range(200)))
        # The 80th payment and all after it are made, and their replies are held back.
        desk.bank.plan(*[None] * 79, *["hold_paid"] * 200)
        clicks = {refund: [pool.submit(approve, refund) for _ in range(2)] for refund in refunds}
        assert desk.bank.troubled.wait(180)
        eventually(lambda: desk.bank.calls >= 84)
        worker_that_calls_the_bank(desk).kill()
        desk.bank.plan()
        codes = {refund: [click.result() for click in two] for refund, two in clicks.items()}

        trail = [line.thread_id.removeprefix("request-") for line in store.audit()]
        accepted = {refund.order for refund in refunds if refund.id in trail}
        assert len(trail) == len(accepted)
        eventually(lambda: "approved" not in desk.listed().values())
        assert desk.payments() == dict.fromkeys(accepted, 1)
        assert desk.bank.calls > len(accepted)  # so the kill did cut off a payment
        for refund, two in codes.items():
            assert set(two) <= {200, 409, None} and two.count(200) <= 1
            assert refund.order in accepted or two == [None, None]
            assert desk.state(refund) == ("paid" if refund.order in accepted else "waiting")
        cut = sum(two.count(None) for two in codes.values())
        print(f"accepted {len(accepted)}, bank calls {desk.bank.calls}, requests cut off {cut}")


@pytest.mark.postgres
def test_a_students_service_leaves_a_classmates_refund_alone(tmp_path, postgres_url):
    for student in "ara", "ben":
        open_in(tmp_path / student, "").close()  # as an earlier lesson does
    ara, ben = (Desk(tmp_path / name, database=postgres_url) for name in ("ara", "ben"))
    with ara:
        refunds = ara.submit(), approve_and_hang_up(ara, "hold_unpaid")
    with ben:
        assert ben.listed() == {}
        assert ben.send("sora", "POST", refunds[0].answer, YES).status_code == 404
        with open_in(ara.folder, postgres_url, package="helpers.approvals") as store:
            assert set(store.thread_ids("")) == {f"request-{refund.id}" for refund in refunds}
        assert ben.payments() == {}
