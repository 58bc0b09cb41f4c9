from importlib.metadata import version

import nbformat
from nbformat.sign import NotebookNotary

from helpers.cli import main, origin
from helpers.cli.copy import copy_lessons
from helpers.cli.folders import course_lessons
from tools.lessons import LESSONS, read


def contents(paths):
    return {path.name: path.read_bytes() for path in paths}


def test_a_students_copy_is_the_whole_lesson_with_no_outputs(tmp_path, capsys):
    assert main(["copy"]) == 0
    assert "JupyterLab" not in capsys.readouterr().out
    for lesson in LESSONS:
        copy, expected = read(tmp_path / "my-lessons" / lesson.name), read(lesson)
        nbformat.validate(copy)
        for cell in (cell for cell in expected.cells if cell.cell_type == "code"):
            cell.update(outputs=[], execution_count=None)
        assert copy.metadata.pop(origin.KEY)["release"] == version("hitl-course")
        assert copy == expected


def test_asking_for_outputs_replaces_no_earlier_copy(tmp_path):
    main(["copy", "--dir", "mine"])
    before = contents((tmp_path / "mine").iterdir())
    assert main(["copy", "--dir", "mine", "--with-outputs"]) == 0
    assert contents((tmp_path / "mine").iterdir()) == before


def test_with_outputs_it_copies_every_lesson_as_it_is_and_trusts_it(tmp_path):
    folder = tmp_path / "내 수업" / "day one"
    assert main(["copy", "--with-outputs", "--dir", str(folder)]) == 0
    with NotebookNotary() as notary:
        assert notary.check_signature(read(folder / LESSONS[0].name))
    assert course_lessons() == LESSONS
    assert [read(folder / one.name).cells for one in LESSONS] == [
        read(one).cells for one in LESSONS
    ]


def test_a_later_run_keeps_every_file_and_adds_what_is_missing(tmp_path, capsys):
    edited, emptied, missing, *_ = copy_lessons(tmp_path)
    edited.write_bytes(edited.read_bytes().replace(b"import", b"# mine\\nimport"))
    emptied.write_bytes(b"")
    (tmp_path / "notes.txt").write_bytes(b"mine")
    before = contents(tmp_path.iterdir())
    missing.unlink()

    assert main(["copy", "--dir", "."]) == 0

    assert contents(tmp_path.iterdir()) == before
    message = capsys.readouterr().out
    assert [path.name in message for path in (edited, emptied, missing)] == [False, True, True]
