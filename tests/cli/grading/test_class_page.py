import json

from bs4 import BeautifulSoup

from helpers.checking import record
from helpers.checking.predictions import Prediction
from helpers.cli.grading.class_page import page
from helpers.cli.grading.marks import Mark, Row

SCRIPT = "<script>alert(1)</script>"


def guessed(*events):
    lines = [{"format": 1, "event": event, "id": name, "value": v} for event, name, v in events]
    return record.parse(json.dumps(line).encode() for line in lines)


def test_the_most_missed_come_first_and_a_students_text_stays_text():
    results = {"00-a": ["passed", "missed", "absent"], "00-b": ["missed", "missed", "open"]}
    rows = [
        Row(f"student-{place}", name, Mark(result, SCRIPT))
        for name, given in results.items()
        for place, result in enumerate(given)
    ]
    predictions = {f"00-{name}": Prediction(f"{name}?", 4) for name in ("easy", "hard", "unasked")}
    records = [
        guessed(("guess", "00-easy", 4), ("guess", "00-hard", SCRIPT), ("guess", "00-hard", 4)),
        guessed(("revealed", "00-easy", None), ("guess", "00-easy", 9), ("guess", "00-hard", 4)),
    ]
    shown = BeautifulSoup(page(rows, predictions, records), "html.parser")

    assert [list(row.stripped_strings) for row in shown.select("tbody tr")] == [
        ["00-b", f"2 students: {SCRIPT}", "2 / 2", "0", "1"],
        ["00-a", "1 / 2", "1", "1"],
        ["hard?", "00-hard", "1 / 2", repr(SCRIPT), "1 student", "4"],
        ["easy?", "00-easy", "0 / 1", "4"],
    ]
    assert not shown.select("script") and "student-" not in shown.text
