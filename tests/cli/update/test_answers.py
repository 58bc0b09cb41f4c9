"""Which cells an update carries over, and what it reports."""

import json
import shutil
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.cli import main
from tests.cli.grading.classes import DOUBLE, JUDGES, STARTERS, TRIPLE, graded_own, passes
from tests.cli.update.small_course import (
    COPY,
    FIRST,
    FOLDER,
    SECOND,
    editing,
    lesson_with,
    publish,
    sources,
    update,
    write,
)

BODY, CHECK = DOUBLE.split("\n\n")
ANSWERS = {
    "in the starter's cell": [DOUBLE],
    "split": [BODY, CHECK],
    "with a helper below": [BODY.replace("2 * n", "twice(n)"), "twice = lambda n: n + n", CHECK],
    "with a scratch cell": [DOUBLE, "print(double(4))"],
    "no check line": [BODY],
    "check line in a comment": [f"{BODY}\n# {CHECK}"],
    "another name": [DOUBLE.replace("def double", "def mine").replace(", double", ", mine")],
    "another name and no check line": [BODY.replace("double", "mine")],
    "a mistyped id": [DOUBLE.replace("40-double", "40-duble")],
    "a syntax error": [DOUBLE.replace("):", ")")],
    "magics, Korean and half an emoji": [f"%time 1\n# 두 배 \ud83d\n{DOUBLE}"],
}


@pytest.mark.parametrize("answer", ANSWERS.values(), ids=ANSWERS)
def test_an_answer_is_carried_through_two_updates(answer, capsys):
    write("double", *(source.replace("\ud83d", "HALF") for source in answer))
    COPY.write_bytes(COPY.read_bytes().replace(b"HALF", rb"\ud83d"))
    for lesson in (SECOND, SECOND | {"end-text": "Goodbye."}):
        publish(lesson)
        assert "Not carried" not in update(capsys)
        assert sources() == lesson_with(lesson, double=answer)


@pytest.mark.parametrize("answer", [[DOUBLE], [BODY, CHECK], [BODY]])
def test_tags_and_cell_ids_are_not_needed(answer, capsys):
    write("double", *answer)
    with editing() as notebook:
        for number, cell in enumerate(notebook["cells"]):
            cell.update(id=f"other-{number}", metadata={})
    publish(SECOND)
    update(capsys)
    assert sources() == lesson_with(double=answer)
    tags = [cell["metadata"].get("tags") for cell in json.loads(COPY.read_bytes())["cells"]]
    assert tags.count(["exercise"]) == 2


def test_an_answer_below_an_untouched_starter_follows_the_new_starter(capsys):
    write("triple", STARTERS[1].replace("\n", " \r\n"), STARTERS[1], TRIPLE)
    publish(SECOND)
    update(capsys)
    assert sources() == lesson_with(triple=[SECOND["triple"], TRIPLE])


def test_an_answer_to_a_changed_starter_is_kept_below_a_note_with_the_new_one(capsys):
    write("triple", TRIPLE)
    publish(SECOND)
    assert "40-triple" in update(capsys)
    *_, note, answer, _ = sources()
    assert SECOND["triple"] in note and answer == TRIPLE
    publish(later := SECOND | {"end-text": "Goodbye."})
    assert "Not carried" not in update(capsys)
    assert sources() == lesson_with(later, triple=[TRIPLE])


def test_answers_follow_their_exercises_when_cells_move_and_get_other_ids(capsys):
    write("double", DOUBLE)
    write("triple", TRIPLE)
    publish({"setup": FIRST["setup"], "double": STARTERS[1], "new": STARTERS[0]})
    update(capsys)
    assert sources() == [FIRST["setup"], TRIPLE, DOUBLE]


def test_a_cell_that_checks_two_exercises_comes_after_both(capsys):
    both = f'{CHECK}\ncheck("40-triple", triple)'
    write("double", DOUBLE)
    write("triple", STARTERS[1], both)
    publish(SECOND)
    update(capsys)
    assert sources() == lesson_with(double=[DOUBLE], triple=[SECOND["triple"], both])


def test_what_an_answer_needs_comes_along_and_it_still_passes(capsys):
    helpers = ["RULES = {}", "RULES['times'] = lambda a, b: a * b"]
    answer = DOUBLE.replace("2 * n", "RULES['times'](FACTOR, n)")
    write("setup", FIRST["setup"] + "  # edited", *helpers, "unused = 1")
    write("double", answer)
    write("triple", TRIPLE)
    publish(SECOND)
    assert " 1, 4." in update(capsys)
    assert sources()[:7] == lesson_with(double=[*helpers, "FACTOR = 2", answer])[:7]
    shutil.copytree(FOLDER, "class/ara")
    assert passes(graded_own()["ara"]) == [True, True]


@pytest.mark.parametrize(("source", "is_told"), [("FACTOR = 3", True), ("FACTOR=2  # two", False)])
def test_a_changed_definition_is_reported_to_the_answer_that_uses_it(source, is_told, capsys):
    write("double", answer := DOUBLE.replace("2 * n", "FACTOR * n"))
    publish(lesson := SECOND | {"teaching": source})
    assert ("FACTOR" in update(capsys)) == is_told
    assert sources() == lesson_with(lesson, double=[answer])


def test_what_is_not_carried_is_named_on_the_screen_and_beside_the_old_file(capsys):
    write("triple", TRIPLE)
    with editing() as notebook:
        notebook["cells"][1:1] = [new_markdown_cell("My notes"), new_code_cell("")]
    publish(lesson := {key: source for key, source in SECOND.items() if key != "triple"})
    report = update(capsys)
    assert sources() == list(lesson.values())
    [notes] = FOLDER.glob("before-update/*/*.txt")
    for text in (report, notes.read_text(encoding="utf-8")):
        assert "40-triple" in text and " 2." in text and str(notes.with_suffix(".ipynb")) in text


def test_what_an_instructor_added_to_the_lesson_keeps_its_place(capsys):
    (FOLDER / "exercises").mkdir()
    module = FOLDER / "exercises/lesson40.py"
    write("teaching", FIRST["teaching"], *(added := ["# Extra", 'check("40-added", abs)']))
    write("setup", FIRST["setup"], guess := 'predict("40-guess")')
    publish(SECOND)
    module.write_text("1 / 0", encoding="utf-8")
    assert "lesson40.py" in update(capsys, status=1)
    predictions = 'from helpers import Prediction\nPREDICTIONS = {"40-guess": Prediction("?", 1)}\n'
    module.write_text(JUDGES.replace("40-triple", "40-added") + predictions, encoding="utf-8")
    update(capsys)
    assert sources() == lesson_with(setup=[FIRST["setup"], guess], teaching=["TWO = 2", *added])


@pytest.mark.parametrize("release", ["d72e17f", "fdd57fe", "fdd57fe-ko"])
def test_a_copy_with_no_origin_keeps_its_answer_and_not_its_untouched_starter(release, capsys):
    """Each fixture has four cells of lesson 02, as that release copied them."""
    lesson = {"a": 'check("02-count-the-runs", {})', "b": 'check("02-once-only", None)'}
    edition = "ko" if release.endswith("-ko") else ""
    name = publish(lesson, Path(edition, "02-measuring-re-execution.ipynb")).name
    copy = Path(shutil.copy(Path(__file__).parent / f"early_copies/{release}.json", FOLDER / name))
    COPY.unlink()
    answer = "# mine\n" + sources(copy)[1]
    write("cd976f6d", answer, path=copy)
    capsys.readouterr()
    main(["copy"])
    assert name in capsys.readouterr().out

    update(capsys)

    note, *cells = sources(copy)
    assert lesson["a"] in note and cells == [answer, lesson["b"]]
    [notes] = FOLDER.glob("before-update/*/*.txt")
    assert len(notes.read_bytes().splitlines()) == 2  # the changed starter, and the old file


def test_work_in_the_note_that_an_update_wrote_is_carried(capsys):
    write("triple", TRIPLE)
    publish(SECOND)
    update(capsys)
    write("note-triple", "What I learned")
    publish(later := SECOND | {"end-text": "Goodbye."})
    update(capsys)
    assert sources() == lesson_with(later, triple=["What I learned", TRIPLE])


def test_a_lessons_cell_is_carried_only_for_what_the_new_lesson_lacks(capsys):
    write("teaching", "FACTOR = 2\n# mine\nMINE = [1]\nMINE.append(2)\nprint(FACTOR)")
    write("double", answer := DOUBLE.replace("2 * n", "len(MINE) * n"))
    publish(lesson := SECOND | {"teaching": "FACTOR = 3"})
    assert "positions 2." in update(capsys)
    assert sources() == lesson_with(lesson, double=["# mine\nMINE = [1]\nMINE.append(2)", answer])


def test_a_removed_exercise_that_another_answer_needs_is_reported_and_loses_its_check(capsys):
    write("double", DOUBLE)
    write("triple", answer := TRIPLE.replace("3 * n", "double(n) + n"))
    publish(lesson := FIRST | {"double": "pass"})
    assert "your answer to 40-double" in update(capsys)
    assert sources() == lesson_with(lesson, triple=[BODY, answer])


@pytest.mark.parametrize("change", ["renamed", "swapped"])
def test_a_name_that_is_no_longer_defined_in_time_is_reported(change, capsys):
    write("double", DOUBLE)
    write("triple", TRIPLE.replace("3 * n", "double(n) + n"))
    if change == "renamed":
        renamed = STARTERS[0].replace("def double", "def twice").replace(", double", ", twice")
        publish(FIRST | {"double": renamed, "later": "twice(1)"})
    else:
        publish({key: FIRST[key] for key in ("setup", "triple", "double")})
    name = "twice" if change == "renamed" else "double"
    assert f"uses {name}, which no cell above it defines" in update(capsys)


def test_a_changed_definition_that_only_a_helper_cell_uses_is_reported(capsys):
    write("double", "def mine(n):\n    return FACTOR * n", DOUBLE.replace("2 * n", "mine(n)"))
    publish(SECOND | {"teaching": "FACTOR = 3"})
    assert "FACTOR" in update(capsys)


def test_an_import_of_every_name_comes_along(capsys):
    write("setup", FIRST["setup"], star := "from operator import *")
    write("double", answer := DOUBLE.replace("2 * n", "mul(2, n)"))
    publish(SECOND)
    update(capsys)
    assert sources() == lesson_with(double=[star, answer])
