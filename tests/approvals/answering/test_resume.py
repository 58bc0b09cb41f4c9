import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from uuid import uuid4

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.func import entrypoint, task
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field, field_validator

from helpers import chat_model, resume_once
from tests.approvals.graphs import (
    Job,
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

NOT_PENDING = "This question is not pending. The thread "


def test_the_first_answer_binds_and_later_callers_are_told_it(any_store):
    job = mail_job(any_store)
    question = job.id_of()
    assert job.answer("approve") == accepted("Accepted.")
    for late in ("approve", "reject"):
        refusal = refused('This question was already answered: "approve".')
        assert job.answer(late, question) == refusal
    assert (job.sent, job.log) == (["job"], ["approve"])


def test_an_outcome_is_true_only_when_accepted():
    job = mail_job()
    assert [bool(job.answer(answer)) for answer in ("maybe", "reject")] == [False, True]
    assert job.sent == []


def test_simultaneous_answers_run_once(any_store):
    job, together = mail_job(any_store), threading.Barrier(4)
    question = job.id_of()

    def click(_):
        together.wait(30)
        return job.answer("approve", question)

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(click, range(4)))
    assert sorted(outcome.accepted for outcome in outcomes) == [False, False, False, True]
    assert job.sent == ["job"]


def test_a_busy_thread_blocks_only_itself(any_store, impatient):
    entered, release = threading.Event(), threading.Event()
    slow = mail_job(any_store, "slow", lambda: (entered.set(), release.wait(60)))
    other, question = mail_job(any_store, "other"), slow.id_of()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(slow.answer, "approve")
        try:
            assert entered.wait(60)
            assert other.answer("approve").accepted
            for outcome in (slow.answer("reject", question), slow.recover()):
                assert not outcome.accepted
                assert outcome.reason.startswith("Another caller is still working on thread slow.")
        finally:
            release.set()
    assert first.result().accepted and slow.sent == ["slow"]


@pytest.mark.parametrize("bad", [" APPROVE", "approve\r\n", "승인", "", None, True, {}])
def test_an_invalid_answer_leaves_the_question_open(any_store, bad):
    job = mail_job(any_store)
    question = job.id_of()
    assert job.answer(bad) == refused(
        "The answer is not valid, and the question is still open. "
        "answer: Input should be 'approve' or 'reject'",
    )
    assert job.sent == []
    assert job.answer("approve", question).accepted and job.sent == ["job"]


def test_an_invalid_answer_names_each_field():
    class Refund(BaseModel):
        amounts: list[int]
        note: str = Field(min_length=1)

    job = Job(chain(InMemorySaver(), review=asks("refund?", Refund))).start()
    assert job.answer({"amounts": [1, None]}).reason.endswith(
        "amounts.1: Input should be a valid integer; note: Field required"
    )


@pytest.mark.parametrize("answer", [None, {}, False, 0, "", [], "승인합니다", {"a": [1.5, None]}])
def test_any_json_answer_reaches_the_node(any_store, answer):
    job = Job(chain(saver(any_store), review=asks("?")), any_store).start()
    assert job.answer(answer).accepted
    assert repr(job.log) == repr([answer])


def test_neither_the_caller_nor_the_node_can_change_a_recorded_answer():
    job = Job(chain(InMemorySaver(), review=lambda s: interrupt("?").append("node"))).start()
    question, answer = job.id_of(), ["yes"]
    job.answer(answer)
    answer.append("caller")
    assert job.answer("no", question).reason.endswith('answered: ["yes"].')


def test_a_validator_s_own_words_are_the_reason():
    class Refund(BaseModel):
        amount: int

        @field_validator("amount")
        @classmethod
        def refuse(cls, amount):
            raise ValueError("금액이 너무 큽니다")

    job = Job(chain(InMemorySaver(), review=asks("?", Refund))).start()
    assert job.answer({"amount": 9}).reason.endswith("still open. amount: 금액이 너무 큽니다")


def two_in_one_node(state):
    return {"log": [interrupt("first"), interrupt("second", response_schema=YesOrNo)]}


def functional(checkpointer):
    @task
    def ask(payload, schema=None):
        return interrupt(payload, response_schema=schema)

    @entrypoint(checkpointer=checkpointer)
    def flow(_):
        return {"log": [ask("first").result(), ask("second", YesOrNo).result()]}

    return flow


def functional_parallel(checkpointer):
    @task
    def ask(payload, schema=None):
        return interrupt(payload, response_schema=schema)

    @entrypoint(checkpointer=checkpointer)
    def flow(_):
        return {"log": [future.result() for future in [ask("first"), ask("second", YesOrNo)]]}

    return flow


STAGES = {"a": asks("first"), "b": asks("second", YesOrNo)}
TWO_QUESTIONS = {
    "two stages": lambda saver: chain(saver, **STAGES),
    "one node": lambda saver: chain(saver, both=two_in_one_node),
    "subgraph": lambda saver: chain(saver, inner=chain(**STAGES)),
    "one node of a subgraph": lambda saver: chain(saver, inner=chain(both=two_in_one_node)),
    "parallel": lambda saver: side_by_side(saver, **STAGES),
    "parallel in a subgraph": lambda saver: chain(saver, inner=side_by_side(**STAGES)),
    "functional": functional,
    "functional, parallel": functional_parallel,
}


@pytest.mark.parametrize("dies", [False, True])
@pytest.mark.parametrize("shape", TWO_QUESTIONS)
def test_one_answer_never_answers_two_questions(shape, dies):
    job = Job(TWO_QUESTIONS[shape](InMemorySaver())).start()
    first = job.id_of("first")
    if dies:
        job.answer_and_die("approve", first)
        assert len(recovered(job.recover())) == 1
    else:
        assert job.answer("approve", first).accepted
    assert not job.answer("approve", first).accepted
    assert not job.recover().accepted
    assert job.asked == ["second"]
    assert "not valid" in job.answer("perhaps").reason
    assert not job.recover().accepted
    assert job.answer("reject") == accepted("Accepted.")
    assert job.log == ["approve", "reject"]


def test_an_id_that_is_not_pending_runs_nothing():
    runs = []
    job = Job(chain(InMemorySaver(), review=lambda s: runs.append(1) or interrupt("?"))).start()
    for unknown in ("0" * 32, "x" * 64, job.id_of().upper() + " "):
        assert job.answer("yes", unknown).reason == NOT_PENDING + "is waiting on a different one."
    assert runs == [1]


@pytest.mark.parametrize("bad", [7, ["id"], "x" * 65, "a\0b"])
def test_what_is_not_an_id_is_refused(bad):
    assert mail_job().answer("approve", bad).reason.startswith("That is not an interrupt id.")


def test_a_thread_that_plain_langgraph_finished_is_refused():
    job = mail_job()
    question = job.id_of()
    job.graph.invoke(Command(resume="approve"), job.config)
    assert job.answer("reject", question) == refused(NOT_PENDING + "has finished.")


def test_new_input_an_update_and_a_replay_each_retire_the_old_id():
    job = mail_job()
    seen, pause = [job.id_of()], job.state.config
    job.start()
    assert not job.answer("approve", seen[0]).accepted
    seen.append(job.id_of())
    job.graph.update_state(job.config, {"author": "someone"}, as_node="__start__")
    assert "update_state has changed the thread" in job.answer("approve", seen[1]).reason
    job.graph.invoke(None, job.config)
    seen.append(job.id_of())
    job.graph.invoke(None, pause)
    assert job.id_of() not in seen and len(set(seen)) == 3
    assert not any(job.answer("approve", old) for old in seen) and job.sent == []


def test_a_config_of_an_old_checkpoint_does_not_replay():
    job = mail_job()
    old, question = job.state.config, job.id_of()
    job.graph.invoke(Command(resume="approve"), job.config)
    assert not resume_once(job.graph, old, question, "approve").accepted
    assert job.sent == ["job"]


def test_the_rest_of_the_config_reaches_the_nodes():
    def note(state, config):
        return {"log": [config["configurable"]["tenant"], config["metadata"]["via"]]}

    job = Job(chain(InMemorySaver(), review=asks("?"), note=note)).start()
    config = {"configurable": {**job.state.config["configurable"], "tenant": "seoul"}}
    assert resume_once(job.graph, config | {"metadata": {"via": "web"}}, job.id_of(), "yes")
    assert job.log == ["yes", "seoul", "web"]


def test_a_question_that_changed_since_it_was_shown_is_refused():
    amounts = iter([10, 9000, 9000])
    nodes = {"a": asks("other"), "b": lambda s: {"log": [interrupt({"refund": next(amounts)})]}}
    job = Job(side_by_side(InMemorySaver(), **nodes)).start()
    shown = job.state.interrupts[1]
    job.graph.invoke(Command(resume={job.id_of("other"): "yes"}), job.config)
    assert job.id_of() == shown.id
    assert job.answer("yes", shown=shown).reason.startswith("The question has changed")
    assert job.answer("yes", shown=job.state.interrupts[0]).accepted


@pytest.mark.parametrize("payload", [("a", "b"), {8, 0, 16}, float("nan"), b"\xff", {1: "one"}])
def test_a_payload_that_is_not_json_is_not_taken_for_a_change(any_store, payload):
    job = Job(chain(saver(any_store), review=asks(payload)), any_store)
    (shown,) = job.graph.invoke({}, job.config, version="v2").interrupts
    assert not job.answer("yes", shown=replace(shown, value="something else")).accepted
    assert job.answer("yes", shown=shown).accepted


def test_a_failed_run_keeps_its_decision(any_store):
    job = mail_job(any_store, before_send=fails(1))
    question = job.id_of()
    outcome = job.answer("approve")
    assert outcome.accepted and isinstance(outcome.error, ConnectionError)
    assert outcome.reason == "Accepted, but the run failed. ConnectionError: the line is down"
    assert not job.answer("reject", question).accepted


def test_another_graphs_invalid_resume_does_not_void_this_decision():
    other = mail_job(thread_id="other")

    def resume_badly():
        with ThreadPoolExecutor() as pool:
            pool.submit(other.graph.invoke, Command(resume="maybe"), other.config).result()

    job = mail_job(before_send=resume_badly)
    outcome = job.answer("approve")
    assert outcome.accepted and outcome.error is not None


def test_each_step_is_saved_before_the_next_begins(monkeypatch):
    job, seen = mail_job(), []
    stream = job.graph.stream
    monkeypatch.setattr(job.graph, "stream", lambda *a, **k: seen.append(k) or stream(*a, **k))
    job.answer("approve")
    assert [options["durability"] for options in seen] == ["sync"]


def test_on_part_gets_every_mode_from_subgraphs_too():
    def write(state):
        get_stream_writer()("working")
        return {"log": [chat_model(faults=[]).invoke("Write a note.").text]}

    job, parts = Job(chain(InMemorySaver(), review=asks("?"), inner=chain(write=write))), []
    assert job.start().answer("yes", on_part=parts.append).reason == "Accepted."
    inner = {part["type"] for part in parts if part["ns"]}
    assert inner == {"updates", "values", "messages", "custom"}


def test_a_failing_on_part_does_not_stop_the_run(any_store):
    job, calls = mail_job(any_store), []
    outcome = job.answer("approve", on_part=lambda part: calls.append(part) or {}["missing"])
    reason = "Accepted. on_part raised KeyError: 'missing', and was not called again."
    assert outcome == accepted(reason)
    assert len(calls) == 1 and job.sent == ["job"] and not job.state.next


def test_stopping_the_cell_inside_on_part_frees_the_thread(any_store, impatient):
    def stop(part):
        raise KeyboardInterrupt

    job = mail_job(any_store)
    with pytest.raises(KeyboardInterrupt):
        job.answer("approve", on_part=stop)
    assert job.recover().accepted and job.sent == ["job"]


@pytest.mark.parametrize(
    "thread_id",
    ["a/b\\..\\c", "o'brien\"; --", "환불 요청 😀", "CON", "100%_", " ", "", "x" * 600, 7, uuid4()],
    ids=range(10),
)
def test_any_thread_id_works(store, thread_id):
    job = mail_job(store, thread_id)
    assert job.answer("approve").accepted and job.sent == [thread_id]
    assert [line.thread_id for line in store.audit(job.config)] == [str(thread_id)]


def test_two_checkpointers_keep_their_decisions_apart():
    first, second = mail_job(), mail_job()
    question = first.id_of()
    first.answer("approve")
    assert second.answer("approve", question).reason.startswith(NOT_PENDING)
