"""The command that checks one lesson, run on a copy of the repository."""

import os
import re
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest
from nbformat.v4 import new_code_cell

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
    replace(copy / "helpers/exercises/lesson00/checks.py", "    return tr(", "    return not tr(")
    before = (copy / NOTEBOOK).read_bytes()

    code, printed = check_lesson(copy, "00")
    assert code == 1 and "assert 1 == 2" in printed
    summary = printed.partition("=== Summary")[2]
    for line in ("FAILED  Run the notebook", "not run Run it again", "FAILED  Starters"):
        assert line in summary
    assert (copy / NOTEBOOK).read_bytes() == before


@pytest.mark.slow
def test_a_broken_lesson_folder_is_named_in_one_line_before_the_notebook_runs(copy):
    replace(copy / "helpers/exercises/lesson00/hints.toml", " = [", ' = ["')
    before = (copy / NOTEBOOK).read_bytes()
    code, printed = check_lesson(copy, "00")
    assert code == 1 and "hints.toml" in printed and len(printed.splitlines()) == 1
    assert (copy / NOTEBOOK).read_bytes() == before


@pytest.mark.slow
def test_the_manuals_steps_add_an_exercise(copy):
    page = (lessons.ROOT / "docs/contributing/changing.md").read_text(encoding="utf-8")
    steps = page.partition("## Add an exercise")[2]
    starter, *blocks = map(dedent, re.findall(r"```(?:py|toml)\n(.*?) *```", steps, re.DOTALL))
    files = [
        "helpers/exercises/lesson03/checks.py",
        "helpers/exercises/lesson03/hints.toml",
        "helpers/exercises/lesson03/solutions/03-needs-review.py",
        "tests/exercises/lesson03/03-needs-review.py",
    ]
    for name, block in zip(files, blocks, strict=True):
        assert name in steps
        before = (
            (copy / name).read_text(encoding="utf-8") + "\n\n" if (copy / name).exists() else ""
        )
        (copy / name).write_text(before + block, encoding="utf-8")
    path = next(copy.glob("notebooks/03-*.ipynb"))
    notebook = lessons.read(path)
    place = [cell.metadata.get("tags") for cell in notebook.cells].index(["exercise"])
    notebook.cells.insert(place, new_code_cell(starter.strip(), metadata={"tags": ["exercise"]}))
    lessons.write(notebook, path)

    code, printed = check_lesson(copy, "03")
    assert code == 0, printed
    assert "For 61 minutes, it returned False." in path.read_text(encoding="utf-8")
