"""With this repository's settings, nbdime shows what changed in a lesson and merges by cell."""

import os
import shutil
from functools import partial

import pytest

from tests.cli import processes
from tools.lessons import LESSONS, ROOT, read, write

pytestmark = pytest.mark.school

run = partial(processes.run, command=())
NAME = LESSONS[1].name


@pytest.fixture(autouse=True)
def _repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    apart = processes.own_jupyter(tmp_path / "home") | {"GIT_CONFIG_GLOBAL": os.devnull}
    for name, value in apart.items():
        monkeypatch.setenv(name, value)
    for path in (ROOT / ".gitattributes", ROOT / "nbdime_config.json", LESSONS[1]):
        shutil.copy(path, tmp_path)
    run("git", "init", "--initial-branch=main")
    run("git", "config", "user.name", "Test")
    run("git", "config", "user.email", "test@example.com")
    run("git", "add", ".")
    run("git", "commit", "--message=first")


def edit(path, index, line, renumber_by):
    """Add a line to a code cell, and count the runs as a kernel that was not restarted would."""
    notebook = read(path)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    code[index].source += f"\n{line}"
    for cell in code:
        for counted in [cell, *cell.outputs]:
            if "execution_count" in counted:
                counted.execution_count += renumber_by
    write(notebook, path)


@pytest.mark.parametrize("command", [("nbdiff", "main"), ("git", "diff", "main")], ids=" ".join)
def test_a_diff_has_the_changed_code_and_output_and_no_counts(tmp_path, command):
    if command[0] == "git":
        run("nbdime", "config-git", "--enable")
    edit(tmp_path / NAME, 0, "승인 = True", 100)
    notebook = read(tmp_path / NAME)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    next(output for output in outputs if output.output_type == "stream").text += "one more line\n"
    write(notebook, tmp_path / NAME)
    shown = run(*command)
    assert "승인 = True" in shown and "one more line" in shown
    assert shown.count("## modified") == 2 and "execution_count" not in shown
    assert run("git", "status", "--short").split() == ["M", NAME]


def test_two_edits_of_one_lesson_merge(tmp_path):
    run("nbdime", "config-git", "--enable")
    run("git", "switch", "--create", "other")
    edit(tmp_path / NAME, 0, "theirs = 1", 100)
    run("git", "commit", "--all", "--message=theirs")
    run("git", "switch", "main")
    edit(tmp_path / NAME, -1, "ours = 1", 200)
    run("git", "commit", "--all", "--message=ours")
    run("git", "merge", "--no-edit", "other")
    sources = "\n".join(cell.source for cell in read(tmp_path / NAME).cells)
    assert "\ntheirs = 1" in sources and "\nours = 1" in sources
