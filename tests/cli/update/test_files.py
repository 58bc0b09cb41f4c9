"""Which files an update replaces, and that it loses none."""

import errno
import json
import os
import shutil
import stat
import sys
from itertools import count
from pathlib import Path

import nbformat
import pytest

from helpers.cli import main, origin
from helpers.cli.update import command
from tests.cli.grading.classes import DOUBLE, LESSON, TRIPLE, contents, graded_own
from tests.cli.update.small_course import (
    COPY,
    FIRST,
    FOLDER,
    SECOND,
    answer_and_publish,
    backups,
    editing,
    lesson_with,
    publish,
    sources,
    update,
    write,
)


def test_the_old_file_is_kept_new_lessons_are_added_and_a_second_run_changes_nothing(capsys):
    answer_and_publish()
    publish({"title-text": "New"}, "41-new.ipynb")
    (FOLDER / ".hitl").mkdir()
    (FOLDER / ".hitl/progress.jsonl").write_bytes(b"guesses")
    COPY.write_bytes(b"\xef\xbb\xbf" + COPY.read_bytes().replace(b"\n", b"\r\n"))
    before = contents(FOLDER)
    update(capsys)
    assert backups() == [before.pop(COPY)] and before.items() <= contents(FOLDER).items()
    assert sources() == lesson_with(double=[DOUBLE]) and (FOLDER / "41-new.ipynb").exists()
    after = contents(FOLDER)
    assert LESSON not in update(capsys)
    assert contents(FOLDER) == after


def test_only_a_change_in_the_lesson_makes_a_copy_outdated(monkeypatch):
    write("double", DOUBLE, "print(1)")
    nbformat.write(nbformat.read(COPY, as_version=4), COPY)  # as Jupyter's server saves it
    with editing(publish(FIRST)) as lesson:
        lesson["cells"][0]["outputs"] = []
    monkeypatch.setattr(origin, "version", lambda name: "99.0")
    assert origin.outdated_copies(FOLDER) == []
    publish(SECOND)
    assert origin.outdated_copies(FOLDER) == [COPY]


@pytest.mark.parametrize("saved", [None, 7, {"release": "?"}, {"release": 1, "starters": 2}])
def test_a_damaged_origin_counts_as_none(saved, capsys):
    write("double", DOUBLE)
    with editing() as notebook:
        notebook["metadata"][origin.KEY] = saved
        notebook["cells"].append(None)
    update(capsys)
    assert sources() == lesson_with(FIRST, double=[DOUBLE]) and len(backups()) == 1


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b"<<<<<<< HEAD", b"\xb0\xa1"])
def test_a_damaged_file_is_kept_and_replaced(content, capsys):
    COPY.write_bytes(content)
    assert "damaged" in update(capsys)
    assert backups() == [content] and sources() == list(FIRST.values())


@pytest.mark.parametrize("name", ["{} (old)", "{}-Copy1", "Copy of {}", "{} 복사본"])
def test_a_renamed_copy_is_updated_under_its_own_name(name, capsys):
    answer_and_publish()
    renamed = COPY.rename(COPY.with_stem(name.format(COPY.stem)))
    update(capsys)
    assert sources(renamed) == lesson_with(double=[DOUBLE]) and sources() == lesson_with()


@pytest.mark.parametrize("kind", ["own lesson", "newer release", "nbgrader"])
def test_what_is_no_outdated_copy_is_left_alone(kind, capsys):
    answer_and_publish()
    with editing() as notebook:
        if kind == "newer release":
            notebook["metadata"][origin.KEY] = {"release": "10.0.0"}
        elif kind == "nbgrader":
            notebook["cells"][3]["metadata"]["nbgrader"] = {"solution": True}
    if kind == "own lesson":
        COPY.rename(FOLDER / "40-mine.ipynb")
        main(["copy"])
    before = contents(FOLDER)
    assert ("Left as it is" in update(capsys)) == (kind != "nbgrader")
    assert contents(FOLDER) == before


@pytest.mark.parametrize("folder", ["notebooks", "nowhere"])
def test_a_folder_with_no_copies_is_refused(folder, capsys):
    before = contents(".")
    assert main(["update", "--dir", folder]) == 1
    assert "no copies" in capsys.readouterr().err and contents(".") == before


@pytest.mark.parametrize("cause", ["read-only", "link", "in use"])
def test_a_file_that_cannot_be_replaced_costs_only_itself(cause, capsys, monkeypatch):
    answer_and_publish()
    other, old = Path(shutil.copy(COPY, COPY.with_stem(f"old {COPY.stem}"))), COPY.read_bytes()
    replace = Path.replace

    def refuse(draft, target):
        if target == COPY:
            raise PermissionError(errno.EACCES, "The file is in use")
        return replace(draft, target)

    if cause == "read-only":
        COPY.chmod(0o444)
    elif cause == "link":
        COPY.symlink_to(COPY.rename("elsewhere.ipynb").absolute())
    else:
        monkeypatch.setattr(Path, "replace", refuse)
    assert cause in update(capsys, status=1)
    assert COPY.read_bytes() == old and sources(other) == lesson_with(double=[DOUBLE])


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_after_a_failure_in_any_write_the_next_run_finishes(error, capsys, monkeypatch):
    answer_and_publish()
    write("teaching", "edited = True")
    old = COPY.read_bytes()
    for failing in count():
        shutil.rmtree(FOLDER / "before-update", ignore_errors=True)
        COPY.write_bytes(old)
        writes = count()

        def fsync(descriptor, writes=writes, failing=failing):
            if next(writes) == failing:
                raise error

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", fsync)
            if main(["update"]) == 0:
                break
        assert COPY.read_bytes() == old
        update(capsys)
        assert backups() == [old] and sources() == lesson_with(double=[DOUBLE])
        assert not list(FOLDER.rglob(".*"))
    assert failing == 3  # the backup, its notes and the copy


def test_a_save_during_the_update_is_not_overwritten(capsys, monkeypatch):
    answer_and_publish()
    merge = command.merge
    monkeypatch.setattr(command, "merge", lambda *given: write("triple", TRIPLE) or merge(*given))
    update(capsys, status=1)
    assert TRIPLE in sources()


def test_an_editor_that_saves_the_old_copy_again_costs_nothing(capsys):
    answer_and_publish()
    first = COPY.read_bytes()
    update(capsys)
    COPY.write_bytes(first)
    write("triple", TRIPLE)
    second = COPY.read_bytes()
    update(capsys)
    assert backups() == [first, second] and {DOUBLE, TRIPLE} <= set(sources())


@pytest.mark.parametrize("with_outputs", [False, True])
def test_stored_outputs_are_copied_only_if_they_were_before(with_outputs, capsys):
    COPY.unlink()
    main(["copy", *["--with-outputs"] * with_outputs])
    answer_and_publish()
    update(capsys)
    assert bool(json.loads(COPY.read_bytes())["cells"][0]["outputs"]) == with_outputs


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permissions")
def test_a_private_file_stays_private(capsys):
    answer_and_publish()
    COPY.chmod(0o600)
    update(capsys)
    assert [stat.S_IMODE(path.stat().st_mode) for path in FOLDER.rglob("*.ipynb")] == [0o600] * 2


def test_grade_and_handouts_do_not_read_the_old_files(capsys):
    write("double", DOUBLE.replace("2 * n", "0"))
    publish(SECOND)
    update(capsys)
    write("double", DOUBLE)
    shutil.copytree(FOLDER, "class/ara")
    shutil.make_archive("class/ben", "zip", FOLDER)
    assert [marks["40-double"] for marks in graded_own().values()] == [(True, "It multiplies.")] * 2
    assert main(["handouts", "--dir", str(FOLDER)]) == 0
    assert len(list(Path("handouts").iterdir())) == 2  # with the index


def test_notes_that_are_named_after_the_lesson_are_left_alone(capsys):
    answer_and_publish()
    notes = publish({"a-text": "My notes", "b": FIRST["setup"], "c": DOUBLE}, "notes.ipynb")
    notes = notes.rename(COPY.with_stem(f"{COPY.stem}-notes"))
    before = notes.read_bytes()
    assert notes.name not in update(capsys)
    assert notes.read_bytes() == before


def test_one_korean_copy_changes_neither_its_language_nor_the_folders(capsys):
    publish({"title-text": "Another lesson"}, "41-other.ipynb")
    main(["copy"])
    korean = publish(FIRST | {"end-text": "끝."}, Path("ko", LESSON))
    with editing(korean) as notebook:
        notebook["cells"][-1]["metadata"]["translates"] = FIRST["end-text"]
    beside = Path(shutil.copy(korean, COPY.with_stem(f"{COPY.stem}-ko")))
    assert origin.outdated_copies(FOLDER) == [beside]
    update(capsys)
    assert (sources()[-1], sources(beside)[-1]) == ("The end.", "끝.")
