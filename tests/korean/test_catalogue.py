"""Every message has one Korean translation, which fits its placeholders.

Only the tests marked `korean` fail when a translation is missing or out of date.
"""

import ast
import re
from string import Formatter

import pytest

from helpers import language
from tools import messages

KOREAN = messages.stored()
CALLS = [
    (f"{path.relative_to(messages.SOURCE)}:{node.lineno}", node)
    for path in sorted(messages.SOURCE.rglob("*.py"))
    for node in ast.walk(ast.parse(path.read_bytes()))
    if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
]


def placeholders(text):
    return {(name, form, how) for _, name, form, how in Formatter().parse(text) if name is not None}


@pytest.mark.korean
def test_the_catalogue_lists_the_messages_of_the_source():
    assert KOREAN.keys() == messages.in_source().keys(), "Run: python -m tools.messages"


@pytest.mark.korean
def test_no_translation_is_missing():
    assert [english for english, text in KOREAN.items() if not text] == []
    sentences = [english for english in KOREAN if re.search(r"(\b[a-z]+ ){3}", str(english))]
    assert [english for english in sentences if not re.search("[가-힣]", KOREAN[english])] == []


def test_each_call_fills_the_placeholders_of_both_languages():
    for place, call in CALLS:
        if call.func.id not in messages.KEYWORDS or not isinstance(call.args[0], ast.Constant):
            continue
        plural = call.func.id == "trn"
        forms = [argument.value for argument in call.args[: 1 + plural]]
        translated = KOREAN.get(tuple(forms) if plural else forms[0]) or forms[-1]
        given = {keyword.arg for keyword in call.keywords} | ({"count"} if plural else set())
        if given and None not in given:
            assert placeholders(translated) == placeholders(forms[-1]), place
            assert {name for form in forms for name, *_ in placeholders(form)} <= given, place


def test_a_constants_translation_keeps_its_placeholders():
    def names(text):
        return set(re.findall(r"\{[a-z_]+(?:![rs])?(?::[^{}\s]*)?\}", text))

    constants = [call.args[0].value for _, call in CALLS if call.func.id == "translatable"]
    assert [text for text in constants if names(text) != names(KOREAN.get(text) or text)] == []


def test_a_message_with_no_translation_is_shown_in_english(tmp_path, monkeypatch):
    texts = {"Done.": "완료.", "It paid {dollars}.": "", ("{count} day", "{count} days"): ""}
    messages.write(tmp_path / "ko.po", texts, {})
    monkeypatch.setattr(language, "CATALOGUES", tmp_path)
    monkeypatch.setattr(language, "_catalogue", language._catalogue.__wrapped__)
    monkeypatch.setenv("HITL_LANG", "ko")
    assert language.tr("Done.") == "완료."
    assert language.tr("It paid {dollars}.", dollars=5) == "It paid 5."
    assert language.tr("In no catalogue.") == "In no catalogue."
    assert language.trn("{count} day", "{count} days", 2).startswith("2 day")


@pytest.mark.parametrize(
    ("function", "position"),
    [
        ("expect", 1),
        ("NotYet", 0),
        ("Failed", 0),
        ("NotChecked", 0),
        ("CommandError", 0),
        ("note", 1),
        ("note", 2),
        ("tr", 0),
    ],
)
def test_no_english_is_handed_on_unmarked(function, position):
    def is_english(node):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node] * (function != "tr")
        written = " ".join(str(part.value) for part in parts if isinstance(part, ast.Constant))
        return re.search(r"[a-z]{2,}[ .]", written)

    calls = [(place, call.args) for place, call in CALLS if call.func.id == function]
    assert calls
    assert [place for place, given in calls if any(map(is_english, given[position:][:1]))] == []
