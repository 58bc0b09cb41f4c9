"""A state machine whose prices change, whose gates stop asking, and whose nodes are retried.

`test_state_machine.py` mixes failures and plain resumes on constant questions.
"""

import asyncio
import operator
from collections import Counter
from itertools import count
from typing import Annotated, TypedDict

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
)
from langchain_core.runnables.config import ContextThreadPoolExecutor
from langchain_core.tools import StructuredTool
from langgraph.func import task
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy, interrupt

from helpers import Status, inbox
from tests.approvals.graphs import Job, State, chain, side_by_side
from tests.approvals.machines import run_machine

CORRECT = ["plain", "two questions", "retried", "task", "task loop"]
SHARING = ["threads", "asyncio", "tool loop"]  # a second answer would repeat the first one's work
SHAPES = st.recursive(
    st.sampled_from(CORRECT + SHARING),
    lambda inner: st.tuples(
        st.sampled_from([chain, side_by_side]), st.lists(inner, min_size=1, max_size=2)
    ),
    max_leaves=3,
)
PICK = st.integers(0, 20)


class Log(TypedDict):
    log: Annotated[list, operator.add]


def in_threads(work, items):
    with ContextThreadPoolExecutor() as pool:
        list(pool.map(work, items))


async def in_asyncio_tasks(work, items):
    async def do(item):
        work(item)

    started = [asyncio.create_task(do(item)) for item in items]
    for result in await asyncio.gather(*started, return_exceptions=True):
        if result:
            raise result


class World(RuleBasedStateMachine):
    store = None
    threads = count()

    @initialize(shape=SHAPES, is_async=st.booleans())
    def start(self, shape, is_async):
        self.thread, self.names = f"{next(self.threads)}.", count()
        self.prices, self.kinds, self.ungated, self.outages = {}, set(), set(), 0
        self.approved, self.paid, self.ungatable, self.seen = set(), [], set(), []
        graph = chain(self.store.checkpointer, top=self.build(shape))
        self.job = Job(graph, None, self.thread, is_async=is_async or "asyncio" in self.kinds)
        asyncio.run(graph.ainvoke({"log": []}, self.job.config))

    def new_item(self):
        item = f"item {len(self.prices)}"
        self.prices[item] = 5
        return item

    def ask(self, item):
        """Return what to pay, if anything."""
        order = item, self.prices[item]
        is_allowed = item in self.ungated or interrupt(list(order)) == "approve"
        if self.outages and self.kinds <= set(CORRECT):
            self.outages -= 1
            raise ConnectionError
        return order if is_allowed else None

    def pay(self, order):
        if order:
            self.paid.append(order)

    def build(self, shape):
        if not isinstance(shape, str):
            combine, parts = shape
            return combine(**{f"n{next(self.names)}": self.build(part) for part in parts})
        self.kinds.add(shape)
        items = [self.new_item() for _ in range(1 if shape in ("plain", "retried", "task") else 2)]
        tool = StructuredTool.from_function(self.pay, description="Pay.")

        def buy(item):
            self.pay(self.ask(item))

        def review(state):
            orders = [task(self.ask)(i).result() if shape == "task" else self.ask(i) for i in items]
            return {"author": orders}

        async def gathered(state):
            await in_asyncio_tasks(buy, items)

        def loop(state):
            for item in items:
                order = task(self.ask)(item).result() if shape == "task loop" else self.ask(item)
                if shape == "task loop":
                    task(self.pay)(order).result()
                else:
                    tool.invoke({"order": order})

        if shape in ("threads", "asyncio", "tool loop", "task loop"):
            whole = {"threads": lambda state: in_threads(buy, items), "asyncio": gathered}
            return whole.get(shape, loop)
        if shape != "task":
            self.ungatable.update(items)
        retry = RetryPolicy(initial_interval=0, jitter=False) if shape == "retried" else None
        builder = StateGraph(State, output_schema=Log).add_node(review, retry_policy=retry)
        builder.add_node("pay", lambda state: [*map(self.pay, state["author"])] and None)
        return builder.add_edge(START, "review").add_edge("review", "pay").compile()

    def waiting(self):
        rows = inbox(self.job.graph, prefix=self.thread)
        questions = [question for row in rows for question in row.interrupts]
        self.seen += [question for question in questions if question not in self.seen]
        return questions

    def give(self, question, decision):
        outcome = self.job.answer(decision, question.id, shown=question)
        if outcome.accepted and decision == "approve":
            self.approved.add(tuple(question.value))
        return outcome

    @rule(pick=PICK, decision=st.sampled_from(["approve", "approve", "reject"]))
    def answer(self, pick, decision):
        if questions := self.waiting():
            self.give(questions[pick % len(questions)], decision)

    @rule(pick=PICK)
    def click_on_an_old_page(self, pick):
        waiting = self.waiting()
        if old := [question for question in self.seen if question not in waiting]:
            assert not self.give(old[pick % len(old)], "approve").accepted

    @rule(pick=PICK)
    def answer_and_die(self, pick):
        if (questions := self.waiting()) and self.kinds <= set(CORRECT):
            question = questions[pick % len(questions)]
            self.job.answer_and_die("approve", question.id, shown=question)
            self.approved.add(tuple(question.value))

    @rule(pick=PICK)
    def raise_a_price(self, pick):
        self.prices[sorted(self.prices)[pick % len(self.prices)]] += 1000

    @rule(pick=PICK)
    def stop_asking(self, pick):
        """About an item that is being asked about. To skip a later gate is the program's right."""
        if items := [q.value[0] for q in self.waiting() if q.value[0] in self.ungatable]:
            self.ungated.add(items[pick % len(items)])

    @rule()
    def ask_again(self):
        self.ungated.clear()

    @rule()
    def break_something(self):
        self.outages += 1

    @rule()
    def recover(self):
        self.job.recover()

    @invariant()
    def each_payment_was_approved_at_its_price(self):
        assert {tuple(order) for order in self.paid} <= self.approved

    @invariant()
    def nothing_is_paid_twice(self):
        assert max(Counter(item for item, _ in self.paid).values(), default=1) == 1

    def teardown(self):
        """A correct graph can always be finished."""
        if not hasattr(self, "job"):
            return
        self.ungated, self.outages = set(), 0
        for _ in range(4 * len(self.prices) + 4):
            self.job.recover()
            for question in self.waiting()[:1]:
                status = self.give(question, "approve").status
                assert status != Status.UNSUPPORTED or self.kinds & set(SHARING)
        self.each_payment_was_approved_at_its_price()
        self.nothing_is_paid_twice()
        assert self.job.state.next == () or self.kinds & set(SHARING)


@pytest.mark.parametrize("examples", [6, pytest.param(100, marks=pytest.mark.slow)])
def test_only_what_was_shown_is_paid_and_only_once(examples, tmp_path):
    run_machine(World, tmp_path, examples=examples, steps=12, with_seed=16)
