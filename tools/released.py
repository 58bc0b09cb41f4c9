"""The lessons and solutions that students already have, read from the project's history."""

import ast
import re
import subprocess
from functools import cache
from textwrap import dedent

import nbformat

from tools.lessons import ROOT

COMMIT = "d72e17f"
NUMBERS = [f"{number:02}" for number in range(13)]


@cache
def _git(*arguments: str) -> str:
    done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(
            f"The released lessons are read from commit {COMMIT}, so this needs a clone with its "
            f"history. In a shallow one, run `git fetch --unshallow`. Git said: {done.stderr}"
        )
    return done.stdout


def notebook(number: str) -> nbformat.NotebookNode:
    paths = _git("ls-tree", "--name-only", COMMIT, "notebooks/").splitlines()
    [path] = [path for path in paths if re.fullmatch(rf"notebooks/{number}-.*\.ipynb", path)]
    return nbformat.reads(_git("show", f"{COMMIT}:{path}"), as_version=4)


def solutions(number: str) -> dict[str, str]:
    """Each solution by id. The module is only read, since what it imports has moved."""
    module = ast.parse(_git("show", f"{COMMIT}:helpers/exercises/lesson{number}.py"))
    [listed] = [
        line.value
        for line in module.body
        if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "EXERCISES"
    ]
    return {
        name.value: dedent(keyword.value.value)
        for name, exercise in zip(listed.keys, listed.values, strict=True)
        for keyword in exercise.keywords
        if keyword.arg == "solution"
    }
