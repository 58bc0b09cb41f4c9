"""An instructor's modules, in the lesson folder."""

import os
import re
import subprocess
import sys
import unicodedata

import cloudpickle
import pytest

from helpers import check, hint, predict, reveal, solution, surprises
from helpers.checking import catalogue, record
from helpers.checking.own_modules import OwnModuleError
from tools.lessons import ROOT

PAGE = (ROOT / "docs/instructors/own-lessons.md").read_text(encoding="utf-8")
SAMPLE = re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]


def over_100(amount):
    return amount > 100


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "내 수업 [1]"
    (folder / "exercises").mkdir(parents=True)
    monkeypatch.chdir(folder)
    return folder


def write(folder, source=SAMPLE, name="lesson30.py"):
    path = folder / "exercises" / name
    path.write_bytes(source if isinstance(source, bytes) else source.encode())
    return path


def test_the_manuals_module_serves_every_call(folder, capsys):
    write(folder)
    assert catalogue.lessons()[-1] == "30"
    assert check("30-limit", over_100).text.endswith("Only a refund over 100 needs a person.")
    assert "For 100, it returned True" in check("30-limit", lambda amount: amount >= 100).text
    assert "Hint" in hint("30-limit").text and "amount > 100" in solution("30-limit").text
    predict("30-asked").children[0].children[0].value = "3"
    reveal("30-asked", 2)
    assert "You said 3. It was 2." in surprises(30).text
    assert record.read().passed == {"30-limit"}


def test_look_in_reads_that_folder_alone_and_then_the_current_one_again(folder, tmp_path):
    write(folder)
    other = tmp_path / "other"
    (other / "exercises").mkdir(parents=True)
    write(other, SAMPLE.replace("30-limit", "30-other"))
    with catalogue.look_in("../other"):
        os.chdir(tmp_path)
        assert list(catalogue.exercises("30")) == ["30-other"]
        with pytest.raises(ZeroDivisionError), catalogue.look_in(tmp_path / "missing"):
            assert "30" not in catalogue.lessons()
            _ = 1 / 0
        assert list(catalogue.exercises("30")) == ["30-other"]
    os.chdir(folder)
    assert list(catalogue.exercises("30")) == ["30-limit"]


def test_an_edit_of_the_same_size_and_time_takes_effect(folder):
    before = write(folder).stat()
    assert check("30-limit", over_100)
    assert catalogue.find_exercise("30-limit") is catalogue.find_exercise("30-limit")
    path = write(folder, SAMPLE.replace("(101,", "( 99,"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "For 99" in check("30-limit", over_100).text
    path.unlink()
    assert "needs exercises/lesson30.py beside it" in check("30-limit", over_100).text


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1\ndef (:", "Line 2 raised SyntaxError"),
        ("\n\nimport not_installed", "Line 3 raised ModuleNotFoundError"),
        ("raise SystemExit(0)", "Line 1 raised SystemExit"),
        (("# 환불\n" + SAMPLE).encode("cp949"), "not UTF-8"),
        (SAMPLE.encode("utf-16"), "not UTF-8"),
        ("exercises = {}", "neither EXERCISES nor PREDICTIONS"),
        ("EXERCISES = [1]", "EXERCISES must be a dictionary from each id to its Exercise"),
        (SAMPLE + "EXERCISES = PREDICTIONS", "EXERCISES must be a dictionary"),
        (SAMPLE.replace("30-limit", "31-limit"), """'31-limit' must start with "30-\""""),
        (SAMPLE.replace("30-limit", "300-limit"), """'300-limit' must start with "30-\""""),
        (SAMPLE + "EXERCISES['30-LIMIT'] = EXERCISES['30-limit']", "'30-limit' twice"),
        (SAMPLE + "Exercise(judge, ('one hint'), '')", "needs a list of hints"),
        (SAMPLE + "Exercise(judge, (), '')", "needs a list of hints"),
        (SAMPLE + "Exercise('judge', ['hint'], '')", "judge must be a function"),
        (SAMPLE + "Exercise(judge, ['hint'], judge)", "solution must be its code"),
        (SAMPLE + "Prediction('Who?', 'Ara')", "'Who?' needs choices"),
    ],
    ids=lambda value: value[-24:] if isinstance(value, str) else "bytes",
)
def test_a_broken_module_is_named_with_its_cause_until_it_is_fixed(folder, source, cause):
    path = write(folder, source)
    verdict = check("30-limit", over_100)
    assert not verdict and f"{path} cannot be used." in verdict.text and cause in verdict.text
    write(folder)
    assert check("30-limit", over_100)


def test_a_module_adds_to_a_lesson_of_the_course(folder):
    ours = list(catalogue.exercises("01"))
    write(folder, SAMPLE.replace("30-", "01-"), "lesson01.py")
    assert list(catalogue.exercises("01")) == [*ours, "01-limit"]
    assert list(catalogue.predictions("01"))[-1] == "01-asked"
    assert catalogue.lessons().count("01") == 1


def test_a_retired_exercise_is_still_checked_but_is_not_suggested(folder):
    write(folder, SAMPLE + "EXERCISES['30-old'] = Exercise(judge, ['A hint.'], '', retired=True)")
    assert check("30-old", over_100)
    told = check("30-unknown", over_100).text
    assert "30-limit" in told and "30-old" not in told and "hitl-course update" not in told


def test_a_module_cannot_replace_an_exercise_of_the_course(folder):
    source = SAMPLE.replace("30-limit", "01-Strict-Approval").replace("30-", "01-")
    write(folder, source, "lesson01.py")
    verdict = check("01-strict-approval", over_100)
    assert not verdict and "The course has the id '01-strict-approval'" in verdict.text


def test_the_courses_exercises_work_beside_a_broken_module(folder):
    write(folder, "1 / 0", "lesson01.py")
    assert check(
        "01-strict-approval", lambda s: "send" if s["decision"] == "approve" else "__end__"
    )
    with pytest.raises(OwnModuleError, match="ZeroDivisionError"):
        catalogue.exercises("01")


def test_two_modules_for_one_lesson_are_refused(folder):
    write(folder, name="lesson01.py")
    write(folder, name="lesson1.py")
    assert "lesson1.py is for the same lesson" in check("01-limit", over_100).text


def test_a_module_as_notepad_or_a_mac_saves_it(folder):
    source = SAMPLE.replace("30-limit", unicodedata.normalize("NFD", "30-한도"))
    write(folder, source.replace("\n", "\r\n").encode("utf-8-sig"), "Lesson30.PY")
    assert check("30-한도", over_100) and check(unicodedata.normalize("NFD", "30-한도"), over_100)


@pytest.mark.parametrize(
    ("returned", "passed"), [(None, True), (True, True), (False, False), (0, False)]
)
def test_a_judge_that_returns_no_sentence(folder, returned, passed):
    write(folder, SAMPLE.replace('"Only a refund over 100 needs a person."', repr(returned)))
    assert check("30-limit", over_100).passed is passed


def test_the_judges_line_is_not_shown_as_the_students(folder):
    write(folder)
    assert "in judge" not in check("30-limit", None).text


def test_a_modules_function_can_go_to_another_process(folder):
    write(folder)
    pickled = cloudpickle.dumps(catalogue.find_exercise("30-limit").judge)
    code = "import pickle, sys; print(pickle.load(sys.stdin.buffer)(lambda amount: amount > 100))"
    done = subprocess.run([sys.executable, "-c", code], input=pickled, capture_output=True)
    assert done.stdout.startswith(b"Only a refund"), done.stderr


def test_the_courses_modules_are_not_taken_for_an_instructors():
    with catalogue.look_in(ROOT / "helpers"):
        assert "01-strict-approval" in catalogue.exercises("01")


@pytest.mark.korean
def test_in_korean_a_label_is_translated_and_the_value_is_kept(folder, monkeypatch):
    monkeypatch.setenv("HITL_LANG", "ko")
    write(folder, SAMPLE + "PREDICTIONS['30-ran'] = Prediction('Did it run?', False)")
    button = predict("30-ran").children[0].children[0]
    button.click()
    reveal("30-ran", False)
    assert button.description == "예" and record.read().guesses["30-ran"].value is True
    assert "예측: 예, 측정값: 아니요." in surprises("30").text
    assert check("30-limit", over_100).text.startswith("통과했습니다.")
