"""The three parts of one of the course's exercises, which its id ties together."""

import shutil

import pytest

from helpers import check, hint, solution
from helpers.checking import catalogue, exercise, lesson_folders
from helpers.exercises.lesson00 import checks

NAME = "00-plan-drinks"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.copytree(lesson_folders.ROOT / "lesson00", tmp_path / "lesson00")
    monkeypatch.setattr(lesson_folders, "ROOT", tmp_path)
    exercise._hints_given.clear()
    return tmp_path / "lesson00"


@pytest.fixture
def add(folder, monkeypatch):
    """Add some parts of the exercise 00-say-yes, saved as Notepad saves them."""

    def write(path, text):
        path.write_text(text, encoding="utf-8-sig", newline="\r\n")

    def add(*parts):
        if "checker" in parts:
            monkeypatch.setattr(checks, "check_say_yes", lambda said: said == "네", raising=False)
        if "hints" in parts:
            before = (folder / "hints.toml").read_text(encoding="utf-8")
            write(folder / "hints.toml", f'{before}00-say-yes = ["Say 네."]\n')
        if "solution" in parts:
            write(folder / "solutions/00-say-yes.py", '# Yes\nsaid = "네"\n')

    return add


@pytest.mark.parametrize("language", ["en", "ko"])
def test_three_parts_make_an_exercise_that_needs_no_translation(add, monkeypatch, language):
    monkeypatch.setenv("HITL_LANG", language)
    add("checker", "hints", "solution")
    assert list(catalogue.exercises("00"))[-1] == "00-say-yes"
    assert check("00-say-yes", "네") and not check("00-say-yes", "no")
    assert "Say 네." in hint("00-say-yes").text
    assert solution("00-say-yes").text == '# Yes\nsaid = "네"'


@pytest.mark.parametrize(
    ("parts", "advice"),
    [
        (("hints", "solution"), "has no checker. Define check_say_yes in .*checks.py"),
        (("checker", "solution"), "has no hints. .*hints.toml"),
        (("checker", "hints"), "has no solution. .*00-say-yes.py"),
    ],
)
def test_a_missing_part_is_named(add, parts, advice):
    add(*parts)
    with pytest.raises(LookupError, match=f"00-say-yes {advice}"):
        catalogue.exercises("00")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'00-a = ["It is "quoted"."]', "hints.toml cannot be read .*line 1"),
        ('00-a = ["힌트"]'.encode("cp949"), "UTF-8"),
        (b'00-a = "One hint."', "write the hints as 00-a = "),
        (b"00-a = []", "write the hints as"),
        (b'01-a = ["A hint."]', "01-a .* must look like 00-"),
        (b'00-say_yes = ["A hint."]', "must look like 00-"),
    ],
)
def test_a_mistake_in_the_hints_is_named(folder, content, cause):
    (folder / "hints.toml").write_bytes(content)
    with pytest.raises(LookupError, match=cause):
        hint(NAME)
