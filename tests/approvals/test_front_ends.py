"""`guarded` behind two real front ends: AG-UI's endpoint, and `langgraph dev`."""

import json
from uuid import uuid4

import pytest
from httpx import HTTPStatusError
from langgraph.types import Command
from langgraph_sdk import get_sync_client

from helpers import Policy, guarded
from tests.approvals import agents
from tests.approvals.graphs import person
from tests.servers import langgraph_server

pytestmark = pytest.mark.elective


def ag_ui_client(graph, *, keeps_ids=True):
    from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
    from fastapi import FastAPI
    from fastapi.testclient import TestClient

    class KeepsIds(LangGraphAgent):
        def _build_command_from_agui_resume(self, entries, *, open_interrupts=None):
            return Command(resume={entry.interrupt_id: entry.payload for entry in entries})

    app = FastAPI()
    for name in "jun", "ann":  # a real application takes the user from the request
        config = {"configurable": {"user": person(name)}}
        agent = (KeepsIds if keeps_ids else LangGraphAgent)(name="a", graph=graph, config=config)
        add_langgraph_fastapi_endpoint(app, agent, f"/{name}")
    client = TestClient(app)

    def post(name, resume=None):
        message = {"id": "first", "role": "user", "content": "40"}
        body = {"threadId": "chat", "runId": uuid4().hex, "messages": [message], "resume": resume}
        empty = {"state": {}, "tools": [], "context": [], "forwardedProps": {}}
        lines = client.post(f"/{name}", json=body | empty).text.splitlines()
        return [json.loads(line[5:]) for line in lines if line.startswith("data:")][-1]

    post("jun")
    [asked] = graph.get_state({"configurable": {"thread_id": "chat"}}).interrupts
    entry = {"interruptId": asked.id, "status": "resolved", "payload": agents.APPROVE["batched"]}
    return lambda name: post(name, [entry])


def two_person_agent(store, paid):
    graph = agents.agent(store.checkpointer, paid, "batched")
    return guarded(graph, policy=Policy(people=2), reviewer=lambda c: c["configurable"]["user"])


def test_through_ag_ui_one_vote_runs_nothing_and_a_repeat_runs_nothing_twice(store):
    approve = ag_ui_client(two_person_agent(store, paid := []))
    for _ in range(2):
        last = approve("jun")
        assert last["type"] == "RUN_ERROR" and "needs_another" in last["message"] and not paid
    assert approve("ann")["type"] == "RUN_FINISHED"
    assert "already_answered" in approve("ann")["message"] and paid == [40]


def test_ag_ui_as_it_comes_drops_the_id_and_is_refused(store):
    approve = ag_ui_client(two_person_agent(store, paid := []), keeps_ids=False)
    assert "interrupt_id" in approve("jun")["message"] and not paid


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with langgraph_server(tmp_path_factory.mktemp("guarded"), is_guarded=True) as server:
        yield server.url


@pytest.mark.parametrize("name", ["with_store", "without_store"])
def test_under_langgraph_dev_one_vote_runs_nothing_and_a_repeat_nothing_twice(url, name, tmp_path):
    def client(user):
        return get_sync_client(url=url, api_key=None, headers={"Authorization": user})

    def run(user, **what):
        return client(user).runs.wait(thread, name, raise_error=False, **what)

    def error(user, **what):
        return run(user, **what)["__error__"]["message"]

    def ran():
        return (tmp_path / "ran").read_text().split()

    (tmp_path / "ran").touch()
    thread = client("kim").threads.create()["thread_id"]
    request, yes = {"folder": str(tmp_path)}, {"decision": "approve"}
    [first] = run("kim", input=request)["__interrupt__"]
    approval = {"resume": {first["id"]: yes}}
    assert "needs_another" in error("jun", command=approval)
    assert "is the author" in error("kim", command=approval)
    assert "interrupt_id" in error("ann", command={"resume": yes})
    assert "goto=" in error("ann", command={"goto": "pay"})
    assert "is waiting" in error("kim", input=request)
    with pytest.raises(HTTPStatusError, match="500"):  # here the server hides the reason
        client("kim").threads.update_state(thread, {"log": ["approve"]}, as_node="second")
    assert ran() == []
    [second] = run("ann", command=approval)["__interrupt__"]
    assert "already_answered" in error("ann", command=approval) and ran() == ["first"]
    for user in "jun", "ann", "ann":
        run(user, command={"resume": {second["id"]: yes}})
    assert ran() == ["first", "second", "pay"]
