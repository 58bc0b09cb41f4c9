import sys
import threading
import time

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers import recover
from helpers.approvals.answering.thread_status import look
from tests.approvals.graphs import (
    Job,
    State,
    YesOrNo,
    accepted,
    asks,
    chain,
    fails,
    mail_job,
    recovered,
    refused,
    saver,
    side_by_side,
)

WAITING = refused("There is nothing to recover. The thread is waiting for a person.")


def test_a_recorded_decision_outlives_its_caller(any_store):
    job, parts = mail_job(any_store), []
    job.answer_and_die("approve")
    assert job.answer("reject").reason == (
        'This question was already answered: "approve". Its run did not finish: call recover.'
    )
    assert recovered(job.recover(on_part=parts.append)) == ("review",)
    assert job.sent == ["job"] and parts[-1]["data"] == {"send": None}
    assert job.recover() == refused("There is nothing to recover. The thread has finished.")


def test_recover_decides_nothing(any_store):
    job = mail_job(any_store)
    assert job.recover() == WAITING
    assert job.sent == [] and len(job.asked) == 1


def test_recover_voids_an_invalid_answer(any_store):
    job = mail_job(any_store)
    job.answer_and_die("aprove")
    outcome = job.recover()
    assert not outcome.accepted and "the question is still open" in outcome.reason
    assert job.answer("approve").accepted and job.sent == ["job"]


def test_a_failed_node_is_tried_until_it_works(any_store):
    job = mail_job(any_store, before_send=fails(2))
    job.answer("approve")
    again = job.recover()
    assert again.accepted and isinstance(again.error, ConnectionError)
    assert again.reason == "The run failed again. ConnectionError: the line is down"
    assert "on_part raised" in job.recover(on_part=fails(1)).reason
    assert job.sent == ["job"]


def failing_between_two_questions():
    trouble = fails(1)

    def both(state):
        first = interrupt("first")
        trouble()
        return {"log": [first, interrupt("second")]}

    return both


def failing_after_two_questions():
    trouble = fails(1)

    def both(state):
        answers = [interrupt("zeroth"), interrupt("first")]
        trouble()
        return {"log": [answers[1], interrupt("second")]}

    return both


FAILING = {
    "node": lambda saver: chain(saver, both=failing_between_two_questions()),
    "later question": lambda saver: chain(saver, both=failing_after_two_questions()),
    "subgraph": lambda saver: chain(saver, inner=chain(both=failing_between_two_questions())),
    "later node of a subgraph": lambda saver: chain(
        saver, inner=chain(a=asks("first"), trouble=fails(1), b=asks("second"))
    ),
    "two subgraphs deep": lambda saver: chain(
        saver, outer=chain(inner=chain(a=asks("first"), trouble=fails(1), b=asks("second")))
    ),
}


@pytest.mark.parametrize("guarded", [True, False])
@pytest.mark.parametrize("shape", FAILING)
def test_a_saved_answer_is_neither_replaced_nor_given_twice(shape, guarded):
    job = Job(FAILING[shape](InMemorySaver())).start()
    if job.asked == ["zeroth"]:
        job.answer("fine")
    first = job.id_of("first")
    if guarded:
        assert job.answer("approve").error
    else:
        with pytest.raises(ConnectionError):
            job.graph.invoke(Command(resume={first: "approve"}), job.config)
    assert job.asked == ["first"] and look(job.graph, job.config).questions == ()
    refusal = job.answer("reject", first).reason
    assert refusal.startswith("This question was already answered")
    assert refusal.endswith("call recover.") and ("outside resume_once" in refusal) != guarded

    assert len(recovered(job.recover())) == 1
    assert [question.value for question in look(job.graph, job.config).questions] == ["second"]
    assert job.recover() == WAITING
    assert job.answer("reject").accepted and job.log == ["approve", "reject"]


def reviews(store):
    nodes = {name: asks(name, YesOrNo) for name in ("a", "b", "c")}
    return Job(side_by_side(saver(store), **nodes), store).start()


def test_recover_sends_each_parallel_decision(any_store):
    job = reviews(any_store)
    job.answer_and_die("approve", job.id_of("a"))
    job.answer_and_die("reject", job.id_of("c"))
    assert job.recover().accepted
    assert job.asked == ["b"] and job.log == ["approve", "reject"]


def test_an_answer_also_sends_a_parallel_decision_whose_caller_died(any_store):
    job = reviews(any_store)
    job.answer_and_die("approve", job.id_of("a"))
    assert job.answer("reject", job.id_of("b")).accepted
    assert job.asked == ["c"]


def test_a_dead_callers_invalid_answer_is_not_blamed_on_the_next(any_store):
    job = reviews(any_store)
    job.answer_and_die("aprove", job.id_of("a"))
    assert job.answer("reject", job.id_of("b")) == accepted("Accepted.")
    assert job.answer("approve", job.id_of("a")).accepted and job.asked == ["c"]


def test_a_branch_that_failed_beside_an_open_question_is_recovered():
    job = Job(side_by_side(InMemorySaver(), a=asks("a"), work=lambda state: {"log": ["worked"]}))
    assert job.start().recover() == WAITING

    trouble = fails(1)

    def work(state):
        while not broken.state.interrupts:
            pass
        trouble()

    broken = Job(side_by_side(InMemorySaver(), a=asks("a"), work=work))
    with pytest.raises(ConnectionError):
        broken.start()
    assert broken.recover().accepted
    assert broken.recover() == WAITING


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_run_that_stopped_between_nodes_goes_on_only_from_a_recorded_decision(is_recorded):
    job = mail_job()
    if is_recorded:
        job.answer_and_die("approve")
    job.graph.invoke(Command(resume="approve"), job.config, interrupt_before=["send"])
    outcome = job.recover()
    assert (outcome.accepted, len(job.sent)) == (is_recorded, is_recorded)
    assert is_recorded or "may be waiting at a breakpoint" in outcome.reason


@pytest.mark.parametrize("depth", [0, 1, 2])
@pytest.mark.parametrize("stop", [{"interrupt_before": ["send"]}, {"interrupt_after": ["draft"]}])
def test_recover_does_not_pass_a_static_breakpoint(stop, depth):
    nodes = [("draft", lambda state: None), ("send", fails(1))]
    builder = StateGraph(State).add_sequence(nodes).add_edge(START, "draft")
    graph = builder.compile(**stop)
    for _ in range(depth):
        graph = chain(inner=graph)
    graph.checkpointer = InMemorySaver()
    job = Job(graph).start()
    assert job.recover() == WAITING
    with pytest.raises(ConnectionError):
        graph.invoke(None, job.config)
    assert recovered(job.recover()) == ("inner/" * depth + "send",)


def test_recover_refuses_what_it_cannot_read():
    assert "no checkpointer" in recover(chain(a=asks("?")), Job(None).config).reason
    assert "is unknown" in recover(mail_job().graph, {"configurable": {"thread_id": "x"}}).reason


def test_a_node_that_ends_after_its_neighbour_failed_is_saved_before_the_run_ends(store):
    runs, trouble, has_begun = [], fails(1), threading.Event()

    def dawdle(frame, *_):
        """As when this thread loses the processor between its result and the saving of it."""
        if frame.f_code.co_name == "_invoke_callbacks":
            sys.setprofile(None)
            time.sleep(0.2)

    def pay(state):
        has_begun.set()
        time.sleep(0.1)
        runs.append(1)
        sys.setprofile(dawdle)

    both = side_by_side(pay=pay, notify=lambda state: has_begun.wait(60) and trouble())
    job = Job(chain(store.checkpointer, review=asks("?"), both=both)).start()
    assert job.answer("yes").status == "run_failed"
    assert recovered(job.recover()) == ("both/notify",) and runs == [1]
