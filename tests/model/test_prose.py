import pytest

from helpers.model.prose import reply

DRAFT = reply("Write a short notice.\nFacts:\nback by 04:00\n- 점검은 두 시간")


def revised(feedback):
    return reply(f"Revise the notice.\nDraft:\n{DRAFT}\nFeedback: {feedback}")


def test_a_draft_has_every_fact():
    assert DRAFT.splitlines()[1:-1] == ["Back by 04:00.", "점검은 두 시간."]


@pytest.mark.parametrize(
    ("feedback", "words"),
    [
        ("Change 04:00 to 05:00.", "Back by 05:00."),
        ("change the time from 04:00 to 05:00", "Back by 05:00."),
        ("04:00을 05:00으로 바꿔 주세요", "Back by 05:00."),
        ("시간을 04:00에서 05:00로 변경해주세요.", "Back by 05:00."),
        ("“두 시간” 대신 “세 시간”으로 고쳐 줘", "점검은 세 시간."),
        ("사과를 넣어 주세요", "죄송합니다"),
        ("결제는 안전하다고 적어 주세요", "\n결제는 안전하다.\n"),
        ("결제는 안전하다는 문장을 추가해 주세요", "\n결제는 안전하다.\n"),
        ("문의 전화 1588-0000을 넣어 주세요", "\n문의 전화 1588-0000.\n"),
        ("change the work plan to something else", "(Revised for: change the work plan"),
        ("ADD AN APOLOGY", "We are sorry"),
        ("사과하는 문장을 넣어 주세요", "죄송합니다"),
        ("mention that 결제 is safe", "결제 is safe."),
        ("더 재미있게", "(Revised for: 더 재미있게)"),
    ],
)
def test_a_revision_visibly_follows_its_feedback(feedback, words):
    assert words in revised(feedback) and words not in DRAFT


@pytest.mark.parametrize("feedback", ["make it shorter", "짧게", "더 짧게"])
def test_a_shorter_draft_keeps_the_facts(feedback):
    assert revised(feedback) == "Back by 04:00.\n점검은 두 시간."


@pytest.mark.parametrize(
    ("add", "remove"),
    [("add an apology", "Remove the apology."), ("사과를 넣어 주세요", "사과는 빼 주세요")],
)
def test_a_line_that_was_added_can_be_taken_out_again(add, remove):
    assert reply(f"Revise it.\nDraft:\n{revised(add)}\nFeedback: {remove}") == DRAFT


def test_an_offer_differs_when_it_is_asked_again():
    assert reply("Offer a refund.", 0) != reply("Offer a refund.", 1)
