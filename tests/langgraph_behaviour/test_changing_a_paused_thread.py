"""`update_state`, a new release and a fork, on a thread that is waiting."""

import pytest
from langgraph.types import interrupt

from tests.langgraph_behaviour.graphs import (
    JOB,
    asked,
    draft,
    gate,
    line,
    ran,
    resume,
    send,
    started,
)


def gated(*nodes):
    """draft, gate and send, where only "yes" leads to send."""
    builder = line(*nodes).add_node(send)
    return builder.add_conditional_edges(
        nodes[-1].__name__, lambda state: "send" if state["answer"] == "yes" else "__end__"
    )


def ask_again(graph, changes, config=JOB):
    graph.update_state(config, changes, as_node="draft")
    graph.invoke(None, JOB)
    return asked(graph)[0]


def renamed(state):
    return gate(state)


def test_15_an_update_closes_the_question_and_none_asks_a_new_one():
    graph = started(gated(draft, gate))
    [old] = asked(graph)
    graph.update_state(JOB, {"text": "new"})
    assert not asked(graph) and graph.get_state(JOB).next == ("gate",)
    graph.invoke(None, JOB)
    resume(graph, {old.id: "yes"})
    [new] = asked(graph)
    assert new.value == "new" and new.id != old.id and "send" not in ran


@pytest.mark.parametrize(("as_node", "sends"), [(None, 1), ("gate", 0)])
def test_15_a_withdrawal_holds_only_when_it_is_made_as_the_gate(as_node, sends):
    graph = started(gated(draft, gate))
    graph.update_state(JOB, {"answer": "withdrawn"}, as_node=as_node)
    resume(graph, "yes")
    assert ran.count("send") == sends


def test_15_an_update_as_an_earlier_node_revives_a_finished_thread():
    graph = started(gated(draft, gate))
    resume(graph, "no")
    assert ask_again(graph, {}).value == "hello"


def test_15_a_renamed_gate_hides_the_thread_and_drops_its_answer_until_it_is_migrated():
    old = started(gated(draft, gate))
    new = gated(draft, renamed).compile(old.checkpointer)
    assert not asked(new) and not new.get_state(JOB).next
    resume(new, {asked(old)[0].id: "yes"})
    assert "after" not in ran
    resume(new, {ask_again(new, {}).id: "yes"})
    assert ran.count("send") == 1


def test_15_a_field_that_the_old_code_never_wrote_is_missing():
    old = started(draft, gate)
    builder = line(draft).add_node("gate", lambda state: interrupt("new") and state["answer"])
    with pytest.raises(KeyError, match="answer"):
        resume(builder.add_edge("draft", "gate").compile(old.checkpointer), "yes")


def test_15_a_new_first_question_takes_the_answer_to_the_old_one():
    def insured(state):
        ran.append(f"insurance: {interrupt('Insure it?')}")
        return gate(state)

    old = started(draft, gate)
    new = line(draft).add_node("gate", insured).add_edge("draft", "gate").compile(old.checkpointer)
    resume(new, {asked(old)[0].id: "yes"})
    assert "insurance: yes" in ran and asked(new)[0].value == "hello"


def test_15_a_new_checkpoint_leaves_a_jamming_answer_behind():
    def picky(state):
        return {"answer": {"yes": "yes"}[interrupt("Send?")]}

    graph = started(gated(draft, picky))
    for answer in ("yse", "yes"):
        with pytest.raises(KeyError, match="yse"):
            resume(graph, answer)
    resume(graph, {ask_again(graph, {}).id: "yes"})
    assert ran.count("send") == 1


def test_15_a_fork_becomes_the_present_and_sends_again():
    graph = started(gated(draft, gate))
    pause = graph.get_state(JOB)
    resume(graph, "yes")
    question = ask_again(graph, {"text": "what if"}, pause.config)
    assert question.value == "what if" and question.id != pause.interrupts[0].id
    resume(graph, {question.id: "yes"})
    assert ran.count("send") == 2
