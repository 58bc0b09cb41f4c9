import json

import nbformat
from nbformat.sign import NotebookNotary

from helpers.cli import main
from helpers.cli.lessons import copy_lessons, course_lessons, describe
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
    assert contents(folder.iterdir()) == contents(LESSONS)


def test_a_later_run_keeps_every_file_and_adds_what_is_missing(tmp_path):
    edited, emptied, missing, *_ = copy_lessons(tmp_path).added
    edited.write_bytes(edited.read_bytes().replace(b"import", b"# mine\\nimport"))
    emptied.write_bytes(b"")
    missing.unlink()
    (tmp_path / "notes.txt").write_bytes(b"mine")
    before = contents(tmp_path.iterdir())

    copies = copy_lessons(tmp_path, with_outputs=True)

    assert contents(tmp_path.iterdir()) == before | contents([LESSONS[2]])
    assert (copies.added, copies.different) == ([missing], [edited, emptied])
    message = describe(tmp_path, copies)
    assert all(path.name in message for path in (edited, emptied, missing))
    assert "For a fresh copy of a lesson, rename or delete yours" in message


def test_a_lesson_that_was_only_run_is_not_reported_as_different(tmp_path):
    first = copy_lessons(tmp_path).added[0]
    notebook = json.loads(first.read_bytes())
    for cell in notebook["cells"]:
        cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "ran"}]
    notebook["cells"].append({"cell_type": "code", "source": []})
    first.write_text(json.dumps(notebook), encoding="utf-8")
    assert copy_lessons(tmp_path).different == []
