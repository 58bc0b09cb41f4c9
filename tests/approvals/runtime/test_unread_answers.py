"""A node that goes on without reading its answer is stopped."""

import time

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import (
    HumanInTheLoopMiddleware,
    ToolRetryMiddleware,
    wrap_tool_call,
)
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.func import task
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import Status, inbox, withdraw
from tests.approvals.agents import REJECT, Payer, agent, pay_tool
from tests.approvals.graphs import PLACES, Job, State, asks, chain, fails, nested, side_by_side


class Gate:
    """Asks about 500 until its limit is raised."""

    limit = 100

    def allows(self):
        return self.limit > 500 or interrupt({"won": 500}) == "approve"


def assert_stopped(job, answer, paid):
    question = job.id_of()
    outcome = job.answer(answer)
    assert outcome.status == Status.CHANGED and "without asking" in outcome.reason
    assert paid == [] and [q.id for q in inbox(job.graph)[0].interrupts] == [question]
    assert job.recover().status == Status.NOT_PENDING and paid == []


@pytest.mark.parametrize("place", PLACES)
def test_the_step_is_not_saved_and_the_next_does_not_run(store, place, is_async):
    gate, paid = Gate(), []
    inner = chain(review=lambda s: {"log": [gate.allows()]}, pay=paid.append)
    job = Job(nested(place, inner, store.checkpointer), is_async=is_async).start()
    gate.limit = 1000
    assert_stopped(job, "reject", paid)
    assert job.log == [] and store.audit(job.config) == []
    gate.limit = 100
    assert job.answer("reject").accepted and job.log == [False]


def swallowing(work):
    def call():
        try:
            work()
        except Exception:
            return None

    return call


WAYS_TO_PAY = {
    "ledger": lambda ledger, pay: ledger.run("k", pay),
    "ledger, swallowed": lambda ledger, pay: swallowing(lambda: ledger.run("k", pay))(),
    "task": lambda ledger, pay: task(pay)().result(),
    "subgraph": lambda ledger, pay: chain(pay=lambda state: pay()).invoke({}),
}


@pytest.mark.parametrize("asks_in", ["node", "task"])
@pytest.mark.parametrize("way", WAYS_TO_PAY)
def test_the_node_begins_no_new_work(store, way, asks_in, is_async):
    gate, paid = Gate(), []

    def buy(state):
        if gate.allows() if asks_in == "node" else task(gate.allows)().result():
            WAYS_TO_PAY[way](store.ledger, lambda: paid.append(500))

    job = Job(chain(store.checkpointer, buy=buy), is_async=is_async).start()
    gate.limit = 1000
    assert_stopped(job, "reject", paid)
    assert store.ledger.history("k") == []


def test_work_that_was_done_before_the_question_is_no_obstacle(store, is_async):
    done = []

    def review(state):
        for name, way in list(WAYS_TO_PAY.items())[1:]:
            way(store.ledger, lambda name=name: done.append(name))
        return {"log": [pay_tool(abs).invoke({"won": 1}), interrupt({"tool": "pay"})]}

    job = Job(chain(store.checkpointer, review=review), is_async=is_async).start()
    assert job.answer("yes").status == Status.ACCEPTED and len(done) == 3


@pytest.mark.parametrize("mode", ["batched", "per_call"])
def test_a_rejected_call_does_not_run_once_the_middleware_no_longer_asks(mode, is_async):
    gate, paid = Gate(), []
    graph = agent(InMemorySaver(), paid, mode, when=lambda request: gate.limit < 500)
    job = Job(graph, is_async=is_async).start(messages="500")
    gate.limit = 1000
    assert_stopped(job, REJECT[mode], paid)
    assert withdraw(graph, job.config, job.id_of()).accepted and paid == []


@pytest.mark.parametrize(
    "names_it", [lambda call: call, lambda c: {"do": c["name"], "with": c["args"]}]
)
def test_nor_does_one_behind_a_middleware_of_your_own(names_it):
    gate, paid = Gate(), []

    @wrap_tool_call
    def review(request, handler):
        if gate.limit < 500:
            assert interrupt(names_it(request.tool_call)) == "approve"
        return handler(request)

    tools = [pay_tool(paid.append)]
    job = Job(create_agent(Payer(), tools, middleware=[review], checkpointer=InMemorySaver()))
    job.start(messages="500")
    gate.limit = 1000
    assert_stopped(job, "reject", paid)


@pytest.mark.parametrize("leaves_by", ["Command.PARENT", "error handler"])
def test_a_node_cannot_leave_its_answer_behind_by_another_door(leaves_by, is_async):
    gate, paid = Gate(), []

    def review(state):
        if leaves_by == "error handler" and gate.limit > 500:
            raise ConnectionError
        gate.allows()
        return Command(graph=Command.PARENT, goto="pay")

    inner = StateGraph(State).add_node(review, error_handler=paid.append).add_edge(START, "review")
    outer = StateGraph(State).add_node("inner", inner.compile()).add_node("pay", paid.append)
    job = Job(outer.add_edge(START, "inner").compile(InMemorySaver()), is_async=is_async).start()
    gate.limit = 1000
    assert_stopped(job, "reject", paid)


def test_recover_does_not_pass_a_saved_rejection_by(store, is_async):
    gate, paid, trouble = Gate(), [], fails(1)

    def buy(state):
        is_allowed = gate.allows()
        trouble()
        if is_allowed:
            store.ledger.run("k", lambda: paid.append(500))

    job = Job(chain(store.checkpointer, buy=buy), is_async=is_async).start()
    assert job.answer("reject").status == Status.RUN_FAILED
    gate.limit = 1000
    assert job.recover().status == Status.CHANGED and paid == []
    gate.limit = 100
    assert job.recover().status == Status.ACCEPTED and paid == []


def test_stopping_a_node_logs_nothing(caplog):
    gate = Gate()
    job = Job(chain(InMemorySaver(), review=lambda state: gate.allows() and None)).start()
    gate.limit = 1000
    assert not job.answer("reject").accepted and caplog.records == []


def test_a_node_does_not_call_the_tool_that_it_no_longer_asks_about(is_async):
    gate, paid = Gate(), []

    def buy(state):
        if gate.limit > 500 or interrupt({"tool": "pay", "args": {"won": 500}}) == "approve":
            pay_tool(paid.append).invoke({"won": 500})

    job = Job(chain(InMemorySaver(), buy=buy), is_async=is_async).start()
    gate.limit = 1000
    assert_stopped(job, "reject", paid)


def test_a_tool_may_ask_about_itself_behind_langchain_s_own_middleware(is_async):
    paid = []
    tool = pay_tool(lambda n: interrupt({"tool": "pay", "args": {"won": n}}) and paid.append(n))
    middleware = [HumanInTheLoopMiddleware({"other": True}), ToolRetryMiddleware()]
    graph = create_agent(Payer(), [tool], middleware=middleware, checkpointer=InMemorySaver())
    assert Job(graph, is_async=is_async).start(messages="5").answer("yes") and paid == [5]


@pytest.mark.parametrize("place", ["alone", "called"])
@pytest.mark.parametrize("way", WAYS_TO_PAY)
def test_a_waiting_neighbour_that_no_longer_asks_goes_on_waiting(store, way, place, is_async):
    gate, paid = Gate(), []

    def buy(state):
        if gate.allows():
            WAYS_TO_PAY[way](store.ledger, lambda: paid.append(500))

    inner = side_by_side(buy=buy, other=chain(first=asks(1), second=asks(2)))
    job = Job(nested(place, inner, store.checkpointer), is_async=is_async).start()
    gate.limit = 1000
    assert job.answer("yes", job.id_of(1)).status == Status.ACCEPTED and paid == []
    waiting = [question.value for question in inbox(job.graph)[0].interrupts]
    assert len(waiting) == 2 and {"won": 500} in waiting and 2 in waiting


def test_a_rejection_whose_caller_died_is_not_passed_by(store):
    gate, paid = Gate(), []
    job = Job(chain(store.checkpointer, review=lambda s: gate.allows() and None, pay=paid.append))
    job.start().answer_and_die("reject")
    gate.limit = 1000
    assert job.recover().status == Status.CHANGED and paid == []


def test_a_stopped_node_does_not_hold_up_one_that_fails(is_async):
    gate = Gate()

    def failing(state):
        interrupt("?")
        time.sleep(0.05)
        raise ConnectionError

    graph = side_by_side(InMemorySaver(), a=lambda state: gate.allows() and None, b=failing)
    job = Job(graph, is_async=is_async).start()
    gate.limit = 1000
    assert job.answer("yes", job.id_of("?")).status == Status.RUN_FAILED
