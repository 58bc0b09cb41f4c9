import json
import subprocess
import sys

import ipywidgets as widgets
import pytest

from helpers import check, predict, reveal, surprises
from helpers.checking import record
from helpers.checking.predictions import Prediction
from helpers.exercises.lesson00 import predictions as lesson00

PREDICTIONS = {
    "00-mails": Prediction("How many mails?", 1),
    "00-pauses": Prediction("Does it pause?", True),
    "00-order": Prediction("Which <order>?", ("a", "나"), {("a", "나"): "a first", (): "none"}),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("HITL_PROGRESS")
    monkeypatch.setattr(lesson00, "PREDICTIONS", PREDICTIONS)
    return tmp_path


def guess(name, what):
    box = predict(name)
    controls = box.children[0].children
    if isinstance(controls[0], widgets.Text):
        controls[0].value = what
    else:
        next(button for button in controls if button.description == what).click()
    return repr(box)


@pytest.fixture
def revealed(capsys):
    def run(name, measured):
        reveal(name, measured)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("name", "what", "measured", "verdict"),
    [
        ("00-mails", "2", 1, "A surprise. How many mails?\nYou said 2. It was 1."),
        ("00-mails", " １.0 ", 1.0, "You were right."),
        ("00-pauses", "no", True, "You said no. It was yes."),
        ("00-order", "a first", ["a", "나"], "You were right."),
        ("00-order", "none", ("a", "나"), 'You said "none". The answer is "a first".'),
    ],
)
def test_a_guess_is_compared_with_the_answer(revealed, name, what, measured, verdict):
    guess(name, what)
    assert verdict in revealed(name, measured)


@pytest.mark.parametrize(
    ("name", "measured"),
    [("00-mails", 2), ("00-mails", True), ("00-mails", "1"), ("00-pauses", 1), ("00-order", ["a"])],
)
def test_a_false_claim_raises(name, measured):
    with pytest.raises(AssertionError, match="the lesson expects"):
        reveal(name, measured)


def test_with_no_guess_the_outputs_repeat(revealed):
    def run_all():
        return repr(predict("00-order")), revealed("00-order", ["a", "나"]), surprises("00").text

    first = run_all()
    assert first == run_all()
    assert first[0] == "[a first] [none]" and 'The answer is "a first".' in first[1]


def test_only_the_first_guess_counts(revealed):
    guess("00-mails", "3")
    assert "first guess was 3" in guess("00-mails", "1")
    assert "You said 3" in revealed("00-mails", 1)


def test_a_guess_after_the_answer_is_not_counted(revealed):
    revealed("00-mails", 1)
    assert "not counted" in guess("00-mails", "1")
    assert "not counted" in revealed("00-mails", 1)
    assert surprises("00").text.startswith("No guesses")


@pytest.mark.parametrize("text", ["two", "1,000", "nan", "1e999", " "])
def test_what_is_no_number_does_not_use_up_the_guess(text):
    assert "Not kept." in guess("00-mails", text)
    assert "Your guess is 4." in guess("00-mails", "4")


def test_surprises_lists_the_misses_and_gives_away_nothing_unrevealed(revealed):
    for name, what in [("00-mails", "5"), ("00-pauses", "yes"), ("00-order", "none")]:
        guess(name, what)
    revealed("00-pauses", True)
    assert surprises(0).text.startswith("No surprises.")
    revealed("00-order", ["a", "나"])
    shown = surprises("00")
    assert "2 of the lesson's 3 predictions, and got 1 right" in shown.text
    assert "Which &lt;order&gt;?" in shown.html
    assert "mails" not in shown.text and "pause" not in shown.text


@pytest.mark.parametrize("call", [predict, surprises, lambda name: reveal(name, 1)])
def test_an_unknown_id_is_named(call):
    with pytest.raises(LookupError, match="'99-mails'"):
        call("99-mails")


@pytest.mark.parametrize(("answer", "choices"), [("KeyError", None), (True, {1: "one", 2: "two"})])
def test_a_prediction_that_nobody_could_get_right_is_refused(answer, choices):
    with pytest.raises(ValueError, match="choices"):
        Prediction("What happens?", answer, choices)


def test_two_kernels_lose_none_of_each_others_guesses():
    code = (
        "import sys; from helpers.checking import record\n"
        "for n in range(50): assert record.add('guess', f'{sys.argv[1]}-{n}', value=n)"
    )
    kernels = [subprocess.Popen([sys.executable, "-c", code, name]) for name in "ab"]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert len(record.read().guesses) == 100


@pytest.mark.parametrize(
    "damage",
    [
        b'\n{"format": 1, "event": "gue',
        b"\n\xff\xfe\x00\n[]\nnull",
        b'\n{"format": 1, "event": "guess", "id": []}',
        b'\n{"format": 2, "event": "guess", "id": "00-pauses", "value": false}',
    ],
)
def test_a_damaged_or_newer_line_costs_only_itself(damage):
    guess("00-mails", "3")
    with record.FILE.open("ab") as file:
        file.write(damage)
    guess("00-pauses", "yes")
    assert {name: g.value for name, g in record.read().guesses.items()} == {
        "00-mails": 3,
        "00-pauses": True,
    }
    assert damage in record.FILE.read_bytes()


def test_a_folder_that_cannot_be_written_stops_no_lesson(revealed):
    record.FILE.parent.write_text("a file in the folder's place")
    assert "A restart will forget it" in guess("00-mails", "3")
    assert "You said 3" in revealed("00-mails", 1)


def test_the_first_format_is_read(folder):
    lines = [
        {"format": 1, "event": "guess", "id": "00-mails", "value": 2},
        {"format": 1, "event": "revealed", "id": "00-mails"},
        {"format": 1, "event": "passed", "id": "00-a"},
        {"format": 1, "event": "failed", "id": "00-b"},
    ]
    (folder / ".hitl").mkdir()
    (folder / ".hitl/progress.jsonl").write_text("\r\n".join(map(json.dumps, lines)))
    assert record.read(folder) == record.Record(
        {"00-mails": record.Guess(2, late=False)}, {"00-mails"}, {"00-a"}, {"00-b"}
    )


def test_ids_that_the_course_no_longer_has_stay_in_the_file_and_are_not_counted(revealed):
    record.add("passed", "03-window-schema")
    record.add("guess", "00-gone", value=1)
    record.add("revealed", "00-gone")
    guess("00-mails", "1")
    revealed("00-mails", 1)
    assert "1 of the lesson's 3 predictions" in surprises("00").text
    assert record.read().passed == {"03-window-schema"} and "00-gone" in record.read().guesses


def test_check_notes_each_result():
    check("00-plan-drinks", None)
    check("00-no-such-thing", None)
    assert record.read() == record.Record(failed={"00-plan-drinks"})
    check("00-Plan-Drinks", lambda state: {"drinks": 2 * state["people"]})
    assert record.read().passed == {"00-plan-drinks"}


def test_with_the_record_off_no_file_is_read_or_written(monkeypatch, revealed):
    guess("00-mails", "3")
    before = record.FILE.read_bytes()
    monkeypatch.setenv("HITL_PROGRESS", "off")
    assert "You said" not in revealed("00-mails", 1)
    assert record.FILE.read_bytes() == before
