"""The command that checks one lesson, run on a copy of the repository."""

import os
import shutil
import subprocess
import sys

import pytest

from tools import lessons

NOTEBOOK = "notebooks/00-start-here.ipynb"


@pytest.fixture
def copy(tmp_path):
    root = tmp_path / "내 저장소"
    for name in ("helpers", "notebooks", "tests", "tools"):
        shutil.copytree(lessons.ROOT / name, root / name, ignore=shutil.ignore_patterns("*.pyc"))
    for name in ("conftest.py", "pyproject.toml"):
        shutil.copy(lessons.ROOT / name, root)
    return root


def check_lesson(root, number):
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-m", "tools.check_lesson", number],
        cwd=root,
        env=os.environ | {"PYTHONPATH": str(root)},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stdout + done.stderr


def replace(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def add_to_first_cell(root, kind, line):
    notebook = lessons.read(root / NOTEBOOK)
    cell = next(cell for cell in notebook.cells if cell.cell_type == kind)
    cell.source += f"\n\n{line}"
    lessons.write(notebook, root / NOTEBOOK)
    return cell.id


def test_an_unknown_lesson_is_named():
    code, printed = check_lesson(lessons.ROOT, "99")
    assert code == 2 and "no notebooks/99-" in printed


def test_a_notebook_that_is_not_json_is_named(copy):
    replace(copy / NOTEBOOK, '"cells"', "cells")
    code, printed = check_lesson(copy, "0")
    assert code == 2 and "00-start-here.ipynb is not a valid notebook" in printed


@pytest.mark.slow
def test_changes_in_english_alone_pass_and_their_korean_is_listed(copy):
    text = add_to_first_cell(copy, "markdown", "One more sentence.")
    code_cell = add_to_first_cell(copy, "code", "print(6 * 7)")
    replace(copy / "helpers/exercises/lesson00/hints.toml", " = [", ' = [\n    "A new hint.",')
    replace(copy / "helpers/exercises/lesson00/checks.py", "10 people get", "Ten people get")
    (copy / "helpers/exercises/lesson01/hints.toml").write_text("")  # not this lesson's concern

    code, printed = check_lesson(copy, "0")
    assert code == 0, printed
    summary = printed.partition("=== Summary")[2]
    for line in (f"text cell {text}", f"code cell {code_cell}", "A new hint.", "Ten people get"):
        assert line in summary
    assert '"42\\n"' in (copy / NOTEBOOK).read_text(encoding="utf-8")


@pytest.mark.slow
def test_each_failed_step_is_in_the_summary_and_the_notebook_is_left_alone(copy):
    add_to_first_cell(copy, "code", "assert 1 == 2")
    replace(copy / "helpers/exercises/lesson00/hints.toml", " = [", ' = ["')
    before = (copy / NOTEBOOK).read_bytes()

    code, printed = check_lesson(copy, "00")
    assert code == 1 and "assert 1 == 2" in printed
    summary = printed.partition("=== Summary")[2]
    for line in ("FAILED  Run the notebook", "not run Run it again", "FAILED  Starters"):
        assert line in summary
    assert "hints.toml" in summary
    assert (copy / NOTEBOOK).read_bytes() == before
