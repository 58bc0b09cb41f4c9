"""What `langgraph dev` does with answers. Of the course, only the starting of a server is used."""

import time

import pytest
from langgraph.pregel.remote import RemoteException, RemoteGraph
from langgraph.types import Command
from langgraph_sdk import get_sync_client
from langgraph_sdk.errors import BadRequestError, ConflictError

from tests.servers import langgraph_server

APPROVE = {"decision": "approve"}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with (
        langgraph_server(tmp_path_factory.mktemp("server")) as server,
        get_sync_client(url=server.url, api_key=None) as client,
    ):
        yield client


@pytest.fixture
def paused(client, tmp_path):
    def start(graph):
        thread = client.threads.create()["thread_id"]
        asked = client.runs.wait(thread, graph, input={"folder": str(tmp_path)})["__interrupt__"]
        return thread, asked[0]["id"]

    return start


def ran(folder):
    return (folder / "ran").read_text().split() if (folder / "ran").exists() else []


def listed(client, status):
    return [row["thread_id"] for row in client.threads.search(status=status, limit=100)]


def test_19_a_second_run_is_queued_or_rejected_and_both_answers_succeed(client, paused, tmp_path):
    thread, question = paused("one_gate")
    command = {"resume": {question: APPROVE}}
    (tmp_path / "hold-review").touch()
    runs = [client.runs.create(thread, "one_gate", command=command) for _ in range(2)]
    while not ran(tmp_path):
        time.sleep(0.05)
    try:
        assert client.threads.get(thread)["status"] == "busy"
        assert client.runs.get(thread, runs[1]["run_id"])["status"] == "pending"
        with pytest.raises(ConflictError):
            client.runs.create(thread, "one_gate", command=command, multitask_strategy="reject")
    finally:
        (tmp_path / "hold-review").unlink()
    for run in runs:
        client.runs.join(thread, run["run_id"])
    assert ran(tmp_path) == ["review", "route", "pay"]
    assert {run["status"] for run in client.runs.list(thread)} == {"success"}
    assert thread in listed(client, "idle")


@pytest.mark.parametrize("strategy", ["enqueue", "reject"])
def test_19_a_second_bare_answer_passes_the_next_gate(client, paused, tmp_path, strategy):
    thread, _ = paused("two_gates")
    for _ in range(2):
        command = {"resume": APPROVE}
        client.runs.wait(thread, "two_gates", command=command, multitask_strategy=strategy)
        while strategy == "reject" and client.threads.get(thread)["status"] == "busy":
            time.sleep(0.05)
    assert ran(tmp_path) == ["first", "second", "pay"]


def test_19_a_stale_id_is_ignored_by_a_run_that_succeeds(client, paused):
    thread, question = paused("two_gates")
    for decision in ["approve", "reject"]:
        client.runs.wait(
            thread, "two_gates", command={"resume": {question: {"decision": decision}}}
        )
    settled(client, thread)
    assert client.runs.list(thread)[0]["status"] == "success"
    assert client.threads.get_state(thread)["values"]["log"] == ["approve"]


def test_19_a_bad_answer_hides_an_open_question_among_the_failed_runs(client, paused, tmp_path):
    thread, question = paused("one_gate")
    graph, config = RemoteGraph("one_gate", sync_client=client), {"thread_id": thread}
    with pytest.raises(RemoteException, match="ValidationError"):
        graph.invoke(Command(resume={question: "yes"}), {"configurable": config})
    assert settled(client, thread)["interrupts"] == {}
    assert thread in listed(client, "error") and thread not in listed(client, "interrupted")
    assert [asked["id"] for asked in client.threads.get_state(thread)["interrupts"]] == [question]

    (tmp_path / "fail-pay").touch()
    client.runs.wait(thread, "one_gate", command={"resume": {question: APPROVE}}, raise_error=False)
    assert settled(client, thread)["status"] == "error" and ran(tmp_path)[-1] == "pay"
    assert client.threads.get_state(thread)["interrupts"] == []


def test_19_a_search_gives_ten_threads_unless_told_otherwise(client):
    for _ in range(11):
        client.threads.create()
    assert len(client.threads.search(status="idle")) == 10 < len(listed(client, "idle"))


def test_19_a_run_may_not_have_both_settings_and_a_context(client):
    thread, config = client.threads.create()["thread_id"], {"configurable": {"language": "ko"}}
    with pytest.raises(BadRequestError, match="both configurable and context"):
        client.runs.create(thread, "one_gate", input={}, config=config, context={"desk": "A"})


def settled(client, thread):
    while (row := client.threads.get(thread))["status"] == "busy":
        time.sleep(0.05)
    return row
