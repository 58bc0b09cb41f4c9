"""Korean feedback does what its English twin does, and a bad setting is explained in Korean."""

import unicodedata

import pytest

from helpers import chat_model
from helpers.model.prose import reply
from tests.leftover_english import english_in

DRAFT = reply("Write a short notice.\nFacts:\nback by 04:00")
SORRY, GLAD = "불편을 드려 죄송합니다.", "언제든지 편하게 문의해 주세요."
in_both_forms = pytest.mark.parametrize("form", ["NFC", "NFD"])


def revised(feedback, form="NFC", draft=DRAFT):
    return reply(f"Revise it.\nDraft:\n{draft}\nFeedback: {unicodedata.normalize(form, feedback)}")


@in_both_forms
@pytest.mark.parametrize(
    ("english", "variants"),
    [
        (
            "shorter",
            "더 짧게|좀 더 짧게 써 주세요|짧게 적어 주세요|간단히 좀 적어 줘|짧게 다시 적어 주세요"
            "|간결하게|간략하게 해 주세요|내용을 줄여 주세요|분량을 줄이세요|요약해 주세요",
        ),
        (
            "change 04:00 to 05:00",
            "04:00을 05:00으로 바꿔 주세요|04:00를 05:00로 교체|04:00 말고 05:00으로 해 주세요"
            "|04:00 대신에 05:00으로 고치세요|시간을 04:00에서 05:00으로 좀 바꿔줘",
        ),
        (
            "say that 결제는 안전하다",
            "결제는 안전하다고 써 주세요|결제는 안전하다고 말해 줘|결제는 안전하다고 적으세요"
            "|결제는 안전하다는 점을 언급해 주세요|결제는 안전하다는 문구 추가",
        ),
        ("add 전화번호", "전화번호를 넣으세요|전화번호 좀 넣어줘|전화번호를 포함해 주세요"),
    ],
)
def test_korean_feedback_gives_the_draft_that_its_english_gives(english, variants, form):
    assert "Revised for" not in revised(english)
    for feedback in variants.split("|"):
        assert revised(feedback, form) == revised(english), feedback


@in_both_forms
@pytest.mark.parametrize(
    ("line", "variants"),
    [
        (SORRY, "사과를 넣어 주세요|사과를넣어주세요|사과 문구 추가|미안하다고 해 주세요"),
        (GLAD, "더 친절하게|따뜻한 말투로 써 주세요|좀 더 친근하게|예의 바르게|정중하게"),
    ],
)
def test_an_apology_or_a_kind_word_is_added_in_korean(line, variants, form):
    first, fact, last = DRAFT.splitlines()
    for feedback in variants.split("|"):
        assert revised(feedback, form).splitlines() == [first, fact, line, last], feedback


@pytest.mark.parametrize("feedback", ["사과는 빼세요", "사과를 없애 주세요", "사과 문구 제거"])
def test_an_apology_is_taken_out_again(feedback):
    assert revised(feedback, draft=revised("사과를 넣어 주세요")) == DRAFT


def test_two_wishes_in_one_sentence_are_both_followed():
    assert revised("사과를 넣고 더 짧게 해 주세요") == f"Back by 04:00.\n{SORRY}"


def test_a_manner_that_it_does_not_know_is_quoted_and_not_added_as_a_fact():
    assert revised("재미있게 적어 주세요") == f"{DRAFT}\n(Revised for: 재미있게 적어 주세요)"


@pytest.mark.korean
@pytest.mark.parametrize(
    ("file", "text", "named"),
    [
        (".env", "HITL_PACE=fast", "HITL_PACE"),
        (".env", "HITL_MODEL=some-model", "OPENAI_API_KEY"),
        (".env", "HITL_MODEL=“some-model”", "HITL_MODEL"),
        (".env.txt", "HITL_MODEL=some-model", ".env.txt"),
    ],
)
def test_a_bad_setting_is_explained_in_korean(file, text, named, tmp_path, monkeypatch):
    for name in ("HITL_PACE", "HITL_MODEL", "OPENAI_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HITL_LANG", "ko")
    monkeypatch.chdir(tmp_path)
    (tmp_path / file).write_text(text, encoding="utf-8")
    with pytest.raises(ValueError, match="세요") as caught:
        chat_model()
    assert named in str(caught.value) and not english_in(str(caught.value))
