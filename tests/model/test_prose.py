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
        ("ADD AN APOLOGY", "We are sorry"),
        ("사과하는 문장을 넣어 주세요", "죄송합니다"),
        ("mention that 결제 is safe", "결제 is safe."),
        ("더 재미있게", "(Revised for: 더 재미있게)"),
    ],
)
def test_a_revision_visibly_follows_its_feedback(feedback, words):
    assert words in revised(feedback) and words not in DRAFT


@pytest.mark.parametrize("feedback", ["make it shorter", "짧게"])
def test_a_shorter_draft_keeps_the_facts(feedback):
    assert revised(feedback) == "Back by 04:00.\n점검은 두 시간."


def test_an_offer_differs_when_it_is_asked_again():
    assert reply("Offer a refund.", 0) != reply("Offer a refund.", 1)
