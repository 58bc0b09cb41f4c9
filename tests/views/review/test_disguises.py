"""Disguised text raises a warning, and ordinary text does not."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver

from helpers import ReviewPanel
from helpers.views.html import visible
from helpers.views.review.disguises import Disguises
from tests.approvals.graphs import Job, asks, chain
from tests.views.screen import html

HIDDEN = "\0\x1b\r\x85\xad\u034f\u061c\u115f\u180e\u200b\u200c\u200d\u200e\u200f\u2028\u202e"
HIDDEN += "\u2060\u2062\u2066\u2800\u3164\ufe00\ufe0f\ufeff\uffa0\ud800\U000e0041\U000e0100"


@pytest.mark.parametrize("character", HIDDEN, ids=ascii)
@pytest.mark.parametrize("around", ["a", "가"])
def test_a_hidden_character_is_spelt_out(character, around):
    text, code = f"{around}{character}{around}", f"U+{ord(character):04X}"
    assert visible(text) == f"{around}[{code}]{around}"
    assert code in Disguises({"body": [text]}).warnings[0]


def test_a_message_cannot_hide_behind_an_emoji():
    assert visible("😀\ufe0f\ufe01\ufe02") == "😀\ufe0f[U+FE01][U+FE02]"
    assert visible("🏴\U000e0070\U000e0061\U000e0079\U000e007f").count("[U+E00") == 4


@pytest.mark.parametrize(
    "text",
    [
        "안녕하세요, mina@example.com으로 보내 주세요. ㅋㅋㅋ ㅇㅇ.ok",
        "민지@회사.한국 and www.서울.kr",
        "\u1112\u1161\u11ab\u1100\u1173\u11af.txt",
        "👨\u200d👩\u200d👧 ❤\ufe0f 👍🏽 1\ufe0f\u20e3 🇰🇷 🏳\ufe0f\u200d🌈 🧑🏽\u200d💻",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "می\u200cخواهم, שלום\u200f, क्\u200dष, 葛\U000e0100",
        "メールはinfo@example.jpへ。サーバー.log",
        "Привет, т.е. почта.рф и яндекс.ru",
        "josé@münchen.de, café\xa0crème, 5 µg, Ω = 3.14",
        "line one\r\nline two\tend.",
        "a@example.com, A@Example.COM, b@example.org, report1.pdf, report2.pdf",
    ],
    ids=ascii,
)
def test_ordinary_text_raises_no_alarm(text):
    assert visible(text) == text and Disguises(text).warnings == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pay@ex\u0430mple.com으로", 'what reads as "a" is U+0430 CYRILLIC SMALL LETTER A'),
        ("b\u03bfss@example.com", "GREEK SMALL LETTER OMICRON"),
        ("see https://\u0441\u043e\u0440.com/login", "CYRILLIC"),
        ("a@example.c\u043em", "CYRILLIC"),
        ("a@\uff45xample.com", "FULLWIDTH"),
        ("a@xn--exmple-4nf.com", "CYRILLIC"),
        ("from a@example.com to a@examp1e.com", "it is not at example.com"),
        ("from a@example.com to a@exarnple.com", "it is not at example.com"),
        ("from a@example.com to a@exämple.com", "it is not at example.com"),
    ],
    ids=ascii,
)
def test_a_look_alike_address_is_named_and_marked(text, words):
    found = Disguises({"to": text})
    assert words in " ".join(found.warnings) and "<mark" in found.write(text)


@pytest.mark.parametrize("show_state", [True, False])
def test_an_address_is_compared_with_those_of_the_state_unless_that_is_secret(show_state):
    job = Job(chain(InMemorySaver(), gate=asks({"to": "<b>boss@examp1e.com"})))
    job.start(author="mina@example.com")
    panel = ReviewPanel(job.graph, job.config, show_state=show_state)
    assert ("Look closely. boss@examp1e.com" in repr(panel)) == show_state
    assert ("<mark" in html(panel)) == show_state and "<b>boss" not in html(panel)
