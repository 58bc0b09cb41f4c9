import json

from helpers.cli.lessons import copy_lessons, course_lessons
from helpers.cli.start import describe
from tools.lessons import LESSONS


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_the_first_run_copies_every_lesson_and_nothing_else(tmp_path):
    folder = tmp_path / "내 수업" / "day one"
    copy_lessons(folder)
    assert course_lessons() == LESSONS
    assert contents(folder.iterdir()) == contents(LESSONS)


def test_a_later_run_keeps_every_file_and_adds_what_is_missing(tmp_path):
    edited, emptied, missing, *_ = copy_lessons(tmp_path).added
    edited.write_bytes(edited.read_bytes().replace(b"import", b"# mine\\nimport"))
    emptied.write_bytes(b"")
    missing.unlink()
    (tmp_path / "notes.txt").write_bytes(b"mine")
    before = contents(tmp_path.iterdir())

    copies = copy_lessons(tmp_path)

    assert contents(tmp_path.iterdir()) == before | contents([LESSONS[2]])
    assert (copies.added, copies.different) == ([missing], [edited, emptied])
    message = describe(tmp_path, copies)
    assert all(path.name in message for path in (edited, emptied, missing))
    assert "For a fresh copy of a lesson, rename or delete yours" in message


def test_a_lesson_that_was_only_run_is_not_reported_as_different(tmp_path):
    first = copy_lessons(tmp_path).added[0]
    notebook = json.loads(first.read_bytes())
    for cell in notebook["cells"]:
        cell["outputs"] = []
    notebook["cells"].append({"cell_type": "code", "source": []})
    first.write_text(json.dumps(notebook), encoding="utf-8")
    assert copy_lessons(tmp_path).different == []
