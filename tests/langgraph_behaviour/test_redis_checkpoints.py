"""What a pause in Redis survives. Of the course, only the starting of a server is used."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, nullcontext
from threading import Barrier
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from tests.servers import redis_server

CONFIG = {"configurable": {"thread_id": "주문-1"}}
DURABLE = ["--appendonly", "yes", "--appendfsync", "always"]


class State(TypedDict):
    item: str


class Order:
    def __init__(self, server, ttl):
        from langgraph_checkpoint_aws import ValkeySaver
        from valkey import Valkey

        self.server, self.client = server, Valkey(host="127.0.0.1", port=server.port)
        self.sent, self.meet = [], lambda: None
        builder = StateGraph(State).add_node("review", self.review).add_edge(START, "review")
        self.graph = builder.compile(ValkeySaver(self.client, ttl=ttl))
        self.id = self.graph.invoke({"item": "의자"}, CONFIG, version="v2").interrupts[0].id

    def review(self, state):
        interrupt(state["item"])
        self.meet()
        self.sent.append(state["item"])

    def approve(self, *_):
        self.graph.invoke(Command(resume={self.id: "approve"}), CONFIG)

    def crash(self):
        self.server.kill()
        self.server.start()

    @property
    def waits(self):
        return bool(self.graph.get_state(CONFIG).interrupts)


@pytest.fixture
def order(tmp_path):
    with ExitStack() as stack:

        def start(*options, ttl=None):
            return Order(stack.enter_context(redis_server(tmp_path, *options)), ttl)

        yield start


@pytest.mark.parametrize(("options", "is_kept"), [([], False), (DURABLE, True)])
def test_20_only_an_append_only_file_keeps_a_pause_through_a_kill(order, options, is_kept):
    waiting = order(*options)
    waiting.crash()
    assert waiting.waits is is_kept


def test_20_a_polite_restart_keeps_a_pause_and_a_later_kill_opens_it_again(order):
    waiting = order()
    waiting.server.restart()
    waiting.approve()
    assert not waiting.waits
    waiting.crash()
    waiting.approve()
    assert waiting.sent == ["의자"] * 2


def test_20_a_resume_after_the_ttl_starts_the_graph_with_an_empty_state(order):
    waiting = order(ttl=1)
    while waiting.client.keys():
        time.sleep(0.05)
    with pytest.raises(KeyError, match="item"):
        waiting.approve()


@pytest.mark.parametrize("policy", ["allkeys-lru", "noeviction"])
def test_20_eviction_drops_a_pause_from_the_append_only_file_too(order, policy):
    from valkey.exceptions import OutOfMemoryError

    waiting = order("--appendonly", "yes", "--maxmemory", "4mb", "--maxmemory-policy", policy)
    is_kept = policy == "noeviction"
    with pytest.raises(OutOfMemoryError) if is_kept else nullcontext():
        for number in range(1500):
            waiting.client.set(f"page-{number}", "x" * 50_000)
    waiting.crash()
    assert waiting.waits is is_kept


def test_20_two_overlapping_resumes_both_run(order):
    waiting = order()
    waiting.meet = Barrier(2, timeout=120).wait
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(waiting.approve, range(2)))
    assert waiting.sent == ["의자"] * 2
