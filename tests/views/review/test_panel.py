"""`ReviewPanel` on graphs that no lesson uses."""

from typing import Literal

import ipywidgets as widgets
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt
from pydantic import BaseModel, Field

from helpers import Policy, ReviewPanel
from tests.approvals.graphs import Job, YesOrNo, asks, chain, fails, mail_job, person, side_by_side
from tests.views.screen import buttons, cards, click, fill, find, html


class Review(BaseModel):
    action: Literal["approve", "revise"]
    feedback: str = Field("", max_length=10)
    copies: int = 1


def reviews(state):
    return {"log": [interrupt("draft", response_schema=Review).model_dump()]}


def opened(wiring=chain, options=None, **nodes):
    job = Job(wiring(InMemorySaver(), **nodes)).start()
    return job, ReviewPanel(job.graph, job.config, **options or {})


def test_a_literal_gives_one_button_for_each_action():
    job, panel = opened(gate=asks("send?", YesOrNo))
    assert list(buttons(panel)) == ["approve", "reject"]
    click(panel, "reject")
    assert job.log == ["reject"]
    assert "You sent: reject" in repr(panel) and "Rejected." in repr(panel)


@pytest.mark.parametrize("options", [{}, {"show_state": False}, {"show_state": True}])
def test_the_final_state_is_shown_only_if_the_caller_asks(options):
    nodes = {"gate": asks("send?", YesOrNo), "after": lambda state: {"log": ["비밀"]}}
    _, panel = opened(options=options, **nodes)
    click(panel, "approve")
    assert "Finished." in repr(panel)
    assert ("비밀" in html(panel)) == ("비밀" in repr(panel)) == options.get("show_state", False)


def test_choices_give_the_buttons_when_there_is_no_schema():
    job, panel = opened(options={"choices": {"네": True, "아니요": False}}, gate=asks("send?"))
    click(panel, "아니요")
    assert job.log == [False]


def test_with_neither_there_is_a_text_box_whose_text_is_sent_untidied():
    job, panel = opened(gate=asks("name?"))
    click(panel, "send")
    assert "Type an answer first" in repr(panel) and job.asked == ["name?"]
    fill(panel, "answer", " APPROVE 한글")
    click(panel, "send")
    assert job.log == [" APPROVE 한글"]


def test_an_invalid_answer_keeps_the_typed_text_and_the_question():
    job, panel = opened(gate=reviews)
    box = fill(panel, "feedback", "너무 길어서 받아들여지지 않는 의견")
    click(panel, "revise")
    assert "feedback may have at most 10 characters" in repr(panel)
    assert box.value.startswith("너무 길어서") and not box.disabled

    box.value = "짧게"
    fill(panel, "copies", "two")
    click(panel, "revise")
    assert "copies must be a whole number" in repr(panel) and job.asked == ["draft"]

    fill(panel, "copies", " 2 ")
    click(panel, "revise")
    assert job.log == [{"action": "revise", "feedback": "짧게", "copies": 2}]


def test_parallel_questions_have_a_card_each_and_take_any_order():
    job, panel = opened(side_by_side, legal=asks("법무", YesOrNo), money=asks("재무", YesOrNo))
    legal, money = sorted(cards(panel), key=lambda card: card.item.question.value)
    click(money, "reject")
    assert job.asked == ["법무"] and cards(panel) == [legal, money]
    click(legal, "approve")
    assert sorted(job.log) == ["approve", "reject"]


def two_questions(state):
    return {"log": [interrupt(text, response_schema=YesOrNo) for text in ("first", "second")]}


@pytest.mark.parametrize(
    "nodes",
    [
        {"one": asks("first", YesOrNo), "two": asks("second", YesOrNo)},
        {"both": two_questions},
        {"outer": chain(one=asks("first", YesOrNo), two=asks("second", YesOrNo))},
    ],
    ids=["two nodes", "one node", "a subgraph"],
)
def test_a_double_click_leaves_the_next_question_open(nodes):
    job, panel = opened(**nodes)
    [first] = cards(panel)
    click(first, "approve")
    click(first, "approve")
    assert job.asked == ["second"]
    assert "Question 1: answered. You sent: approve" in repr(panel)
    click(panel, "reject")
    assert job.log == ["approve", "reject"]


def test_a_stale_button_answers_nothing_and_the_current_question_appears():
    job, panel = opened(one=asks("first", YesOrNo), two=asks("second", YesOrNo))
    job.graph.invoke(Command(resume="approve"), job.config)
    click(panel, "approve")
    assert job.asked == ["second"]
    assert "Question 1: no longer waiting. Refused. This question is not pending" in repr(panel)
    assert [card.item.question.value for card in cards(panel)] == ["second"]


def test_a_second_panel_is_told_the_decision_that_stands():
    job, panel = opened(gate=asks("send?", YesOrNo))
    other = ReviewPanel(job.graph, job.config)
    click(panel, "approve")
    click(other, "reject")
    assert 'already answered: "approve"' in repr(other) and job.log == ["approve"]


def test_a_question_that_changed_under_the_same_id_is_shown_again():
    prices = [10, 9000, 9000]
    job, panel = opened(gate=lambda state: asks(prices.pop(0), YesOrNo)(state))
    job.graph.invoke(None, job.config)
    click(panel, "approve")
    assert job.log == [] and "has changed since it was shown" in repr(panel)
    assert [card.item.question.value for card in cards(panel) if card.item.is_open] == [9000]


def test_an_answer_that_the_guard_calls_changed_gets_a_new_card_with_the_reason():
    price = [10]
    job, panel = opened(gate=lambda state: asks({"<price>": price[0]}, YesOrNo)(state))
    price[0] = 9000
    [old] = cards(panel)
    click(old, "approve")
    click(old, "approve")
    [new] = cards(panel)
    assert new.item.question.id == old.item.question.id and job.log == []
    assert "<price> was 10 and is now 9000" in repr(new) and "&lt;price&gt; was" in html(new)
    assert "Your answer was not used." in repr(panel)
    click(new, "approve")
    assert job.log == ["approve"]


def test_may_change_lets_a_time_in_the_payload_differ():
    ticks = iter(range(9))
    job = Job(chain(InMemorySaver(), gate=lambda s: asks({"at": next(ticks)}, YesOrNo)(s))).start()
    click(ReviewPanel(job.graph, job.config, may_change=["at"]), "approve")
    assert job.log == ["approve"]


def test_a_neighbour_that_changes_while_another_is_answered_is_marked():
    prices = iter([10, 9000])
    job, panel = opened(
        side_by_side, a=asks("a", YesOrNo), b=lambda state: asks(next(prices), YesOrNo)(state)
    )
    click(cards(panel)[0], "approve")
    assert "Changed. This question replaces question 2.\n9000" in repr(panel)
    assert job.log == ["approve"]


def test_new_buttons_are_on_the_side_that_was_not_clicked_last():
    _, panel = opened(**{name: asks(name, YesOrNo) for name in ("one", "two", "three")})
    sides = []
    for _ in range(3):
        sides.append("hitl-right" in cards(panel)[0]._dom_classes)
        click(panel, "approve")
    assert sides == [False, True, False]


def test_reusing_the_config_for_another_thread_does_not_move_the_buttons():
    job = Job(chain(InMemorySaver(), gate=asks("send?", YesOrNo))).start()
    config = job.config
    panel = ReviewPanel(job.graph, config)
    config["configurable"]["thread_id"] = "another"
    click(panel, "approve")
    assert job.log == ["approve"]


def test_a_finished_thread_shows_its_state_and_no_button():
    job, panel = opened(options={"show_state": True}, work=lambda state: {"log": ["끝"]})
    assert "Finished." in repr(panel) and "끝" in html(panel) and not buttons(panel)
    assert job.log == ["끝"]


@pytest.mark.parametrize(
    ("graph", "config", "words"),
    [
        (chain(InMemorySaver(), gate=asks("?")), Job(None).config, "is unknown"),
        (chain(gate=asks("?")), Job(None).config, "has no checkpointer"),
        (chain(InMemorySaver(), gate=asks("?")), {}, "needs a thread id"),
        (chain(InMemorySaver(), gate=asks("?")).builder, Job(None).config, "compiled graph"),
    ],
)
def test_what_cannot_be_answered_says_why(graph, config, words):
    panel = ReviewPanel(graph, config, choices=["approve"])
    assert words in repr(panel) and not buttons(panel)


def test_a_node_that_raises_is_reported_and_can_be_retried_with_the_same_answer():
    job = mail_job(before_send=fails(2))
    panel = ReviewPanel(job.graph, job.config)
    click(panel, "approve")
    assert "ConnectionError: the line is down" in repr(panel) and not cards(panel)[0].item.is_open
    first_retry = buttons(panel)["retry"]
    first_retry.click()
    first_retry.click()
    assert "The run failed." in repr(panel) and job.sent == []
    click(panel, "retry")
    assert "Finished." in repr(panel) and job.sent == ["job"]


def test_a_decision_whose_caller_died_stands_and_can_be_finished(store):
    job = mail_job(store)
    job.answer_and_die("approve")
    panel = ReviewPanel(job.graph, job.config, store=store)
    assert "The run is half done." in repr(panel) and not cards(panel) and job.sent == []
    click(panel, "continue")
    assert "Finished." in repr(panel) and job.sent == ["job"]


def test_a_dead_callers_invalid_answer_opens_the_question_again(store):
    job = mail_job(store)
    job.answer_and_die("aprove")
    panel = ReviewPanel(job.graph, job.config, store=store)
    click(panel, "continue")
    assert "The run did not go on. The answer is not valid" in repr(panel)
    click(cards(panel)[-1], "approve")
    assert job.sent == ["job"]


def test_a_failing_on_part_is_mentioned():
    job, panel = opened(options={"on_part": fails(1)}, gate=asks("send?", YesOrNo))
    click(panel, "approve")
    assert "on_part raised ConnectionError" in repr(panel) and job.log == ["approve"]


def test_a_refusal_by_the_policy_leaves_the_card_open():
    options = {"reviewer": person("민지", "intern"), "policy": Policy(roles={"gate": "boss"})}
    job, panel = opened(options=options, gate=asks("send?", YesOrNo))
    click(panel, "approve")
    assert "Signed in: 민지 (intern)" in repr(panel) and "lacks the role 'boss'" in repr(panel)
    assert cards(panel)[0].item.is_open and job.asked == ["send?"]


@pytest.mark.parametrize(
    "wrap", [str, lambda x: [1, x], lambda x: {"a": {"b": [{"c": x}]}}, lambda x: {x: None}]
)
def test_any_payload_is_shown_as_text(wrap):
    _, panel = opened(gate=asks(wrap("<script>alert('안녕')</script>\u202e")))
    still = panel._repr_mimebundle_()
    for page in (html(panel), still["text/html"]):
        assert "<script>" not in page and "&lt;script&gt;alert(&#39;안녕" in page
        assert "\u202e" not in page and "[U+202E]" in page
    assert "안녕" in still["text/plain"]


def test_a_very_long_payload_says_so_and_can_be_read_to_its_end():
    _, panel = opened(gate=asks("가" * 1_000_000 + "the catch"))
    assert "1,000,009 characters" in html(panel) and "page 1 of 51" in html(panel)
    assert len(html(cards(panel)[0])) < 25_000
    [pager] = find(panel, widgets.BoundedIntText)
    pager.value = pager.max
    assert "the catch" in html(panel)
