"""Answers, plain resumes, failures and recoveries, mixed at random on generated graphs."""

from itertools import count
from typing import TypedDict

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
)
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send, interrupt

from helpers import Status, inbox
from helpers.approvals.answering.thread_status import look
from tests.approvals.graphs import Job, State, called, chain, side_by_side
from tests.approvals.machines import run_machine

# A shape is a number of questions in one node, or a way to combine shapes.
SHAPES = st.recursive(
    st.integers(1, 3),
    lambda inner: st.tuples(
        st.sampled_from(["in a row", "side by side", "Send", "called"]),
        st.lists(inner, min_size=1, max_size=2),
    ),
    max_leaves=4,
)
PICK = st.integers(0, 20)


class Gate(TypedDict, total=False):
    answers: list


class Approvals(RuleBasedStateMachine):
    """Each answer names the payload that it was given for, so a node can tell a stray one."""

    store = None
    threads = count()

    @initialize(shape=SHAPES, is_async=st.booleans())
    def start(self, shape, is_async):
        self.names, self.trouble = count(), set()
        self.payloads, self.seen, self.given, self.effects = [], [], {}, []
        graph = chain(self.store.checkpointer, top=self.build(shape))
        self.job = Job(graph, None, f"{next(self.threads)}.", is_async=is_async).start()

    def fail_if(self, where):
        if where in self.trouble:
            self.trouble.discard(where)
            raise ConnectionError(where)

    def build(self, shape):
        if isinstance(shape, int):
            return self.gate([f"pay {next(self.names)}" for _ in range(shape)])
        kind, parts = shape
        nodes = {f"n{next(self.names)}": self.build(part) for part in parts}
        if kind == "Send":
            builder = StateGraph(State)
            for name, node in nodes.items():
                builder.add_node(name, node)
            builder.add_conditional_edges(START, lambda s: [Send(name, {}) for name in nodes])
            return builder.compile()
        if kind == "side by side":
            return side_by_side(**nodes)
        return called(chain(**nodes)) if kind == "called" else chain(**nodes)

    def gate(self, payloads):
        self.payloads += payloads

        def ask(state):
            self.fail_if("before asking")
            answers = []
            for payload in payloads:
                answers.append([payload, interrupt(payload)])
                self.fail_if("after an answer")
            return {"answers": answers}

        def pay(state):
            self.fail_if("before paying")
            self.effects += [
                (p, answer) for p, answer in state["answers"] if answer[0] == "approve"
            ]

        builder = StateGraph(Gate).add_node(ask).add_node(pay)
        builder.add_conditional_edges("ask", lambda s: self.fail_if("in the router") or "pay")
        return builder.add_edge(START, "ask").compile()

    def waiting(self):
        questions = [q.interrupt for q in look(self.job.graph, self.job.config).questions]
        self.seen += [question for question in questions if question not in self.seen]
        return questions

    def give(self, question, decision):
        outcome = self.job.answer([decision, question.value], question.id)
        if outcome.accepted:
            assert question.value not in self.given, "One question took two answers."
            self.given[question.value] = decision
        return outcome

    @rule(pick=PICK, decision=st.sampled_from(["approve", "reject"]))
    def answer(self, pick, decision):
        if questions := self.waiting():
            assert self.give(questions[pick % len(questions)], decision).accepted

    @rule(pick=PICK)
    def answer_again(self, pick):
        waiting = self.waiting()
        if old := [question for question in self.seen if question not in waiting]:
            assert not self.give(old[pick % len(old)], "approve").accepted

    @rule(pick=PICK)
    def answer_and_die(self, pick):
        progress = look(self.job.graph, self.job.config)
        if (questions := self.waiting()) and not progress.stalled:
            question = questions[pick % len(questions)]
            self.job.answer_and_die(["approve", question.value], question.id)
            self.given[question.value] = "approve"

    @rule(pick=PICK, is_bare=st.booleans())
    def resume_plainly(self, pick, is_bare):
        """Only where plain LangGraph is right by itself: it has traps that are not the guard's."""
        questions = self.waiting()
        if not questions or self.trouble or look(self.job.graph, self.job.config).stalled:
            return
        saved = self.job.graph.checkpointer.list(self.job.config)
        if any(w[0].startswith("0000") and w[2] for s in saved for w in s.pending_writes):
            return  # an earlier bare answer is still about
        question = questions[pick % len(questions)]
        answer = ["approve", question.value]
        is_bare = is_bare and len(self.job.state.interrupts) == 1 and len(self.payloads) <= 3
        self.job.graph.invoke(
            Command(resume=answer if is_bare else {question.id: answer}), self.job.config
        )
        self.given[question.value] = "approve"

    @rule(
        where=st.sampled_from(
            ["before asking", "after an answer", "in the router", "before paying"]
        )
    )
    def break_something(self, where):
        self.trouble.add(where)

    @rule()
    def recover(self):
        was_stalled = look(self.job.graph, self.job.config).stalled
        assert self.job.recover().accepted == was_stalled

    @invariant()
    def every_effect_has_its_own_approval(self):
        for payload, answer in self.effects:
            assert answer == ["approve", payload] and self.given[payload] == "approve"

    @invariant()
    def the_inbox_lists_what_waits(self):
        rows = inbox(self.job.graph, prefix=self.job.thread_id)
        listed = {question.id for row in rows for question in row.interrupts}
        assert listed == {question.id for question in self.waiting()}

    def teardown(self):
        """Whatever has happened, the run can be finished, and no approved payment is missing."""
        if not hasattr(self, "job"):
            return
        self.trouble.clear()
        self.job.recover()
        while questions := self.waiting():
            assert self.give(questions[0], "reject").status == Status.ACCEPTED
        assert look(self.job.graph, self.job.config).finished
        self.every_effect_has_its_own_approval()
        approved = {payload for payload, decision in self.given.items() if decision == "approve"}
        assert {payload for payload, _ in self.effects} == approved
        assert self.given.keys() == set(self.payloads)


@pytest.mark.parametrize("examples", [5, pytest.param(80, marks=pytest.mark.slow)])
def test_no_effect_runs_without_an_approval_of_its_payload(examples, tmp_path):
    run_machine(Approvals, tmp_path, examples=examples, steps=14, with_seed=8)
