"""What a `Store` shares between threads, and how that meets a pause."""

from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.store.memory import InMemoryStore
from langgraph.types import Command, interrupt

RULES = ("rules",)
THREAD = {"configurable": {"thread_id": "one"}}


class Refund(TypedDict, total=False):
    decision: str


def ask(state):
    return {"decision": interrupt("Pay?")}


def allow(state):
    return {"decision": "allowed by rule"}


def by_rule(state, runtime):
    return "allow" if runtime.store.get(RULES, "refunds") else "ask"


def compiled(builder):
    return builder.compile(checkpointer=InMemorySaver(), store=InMemoryStore())


def rejected_after_a_new_rule(graph):
    assert graph.invoke({}, THREAD, version="v2").interrupts
    graph.store.put(RULES, "refunds", {"up to": 40})
    return graph.invoke(Command(resume="reject"), THREAD)["decision"]


def test_17_a_gate_that_returns_before_its_interrupt_drops_the_answer():
    def gate(state, runtime):
        return allow(state) if runtime.store.get(RULES, "refunds") else ask(state)

    graph = compiled(StateGraph(Refund).add_node(gate).add_edge(START, "gate"))
    assert rejected_after_a_new_rule(graph) == "allowed by rule"


def test_17_an_edge_is_not_chosen_again_on_a_resume_but_a_new_thread_sees_the_store():
    builder = StateGraph(Refund).add_node(ask).add_node(allow)
    graph = compiled(builder.add_conditional_edges(START, by_rule))
    assert rejected_after_a_new_rule(graph) == "reject"
    assert graph.invoke({}, {"configurable": {"thread_id": "two"}}) == allow({})


def test_17_search_returns_ten_items_unless_it_is_given_a_limit():
    store = InMemoryStore()
    for number in range(25):
        store.put(RULES, str(number), {})
    assert len(store.search(RULES)) == 10
    pages = [store.search(RULES, limit=20, offset=offset) for offset in (0, 20, 40)]
    assert [len(page) for page in pages] == [20, 5, 0]


def test_17_the_store_in_memory_has_no_time_to_live():
    with pytest.raises(NotImplementedError, match="TTL is not supported"):
        InMemoryStore().put(RULES, "refunds", {}, ttl=5)


@pytest.mark.elective  # SqliteStore needs orjson, which only the `ci` group has on every system
@pytest.mark.parametrize(("reading", "is_kept"), [({}, True), ({"refresh_ttl": False}, False)])
def test_17_a_read_can_start_the_time_to_live_again(reading, is_kept):
    from langgraph.store.sqlite import SqliteStore

    with SqliteStore.from_conn_string(":memory:", ttl={"refresh_on_read": True}) as store:
        store.setup()
        store.put(RULES, "refunds", {"up to": 40}, ttl=60)
        store.conn.execute("UPDATE store SET expires_at = DATETIME('now', '+1 minute')")
        assert store.get(RULES, "refunds", **reading)
        later = "SELECT expires_at > DATETIME('now', '+30 minutes') FROM store"
        assert store.conn.execute(later).fetchone() == (is_kept,)
