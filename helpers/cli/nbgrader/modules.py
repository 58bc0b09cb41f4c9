"""Removing the solutions from an instructor's module, since nbgrader gives it to students."""

import ast
from importlib.util import decode_source
from pathlib import Path

from helpers.checking import own_modules
from helpers.language import tr


def without_solutions(path: Path) -> bytes:
    """Return the module with a notice in place of each solution, and with no comments."""
    exercises = getattr(own_modules.load(path), "EXERCISES", {})
    tree = ast.parse(decode_source(path.read_bytes()))
    strings = [node for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    solutions = {exercise.solution for exercise in exercises.values()} - {""}
    written = {node.value for node in strings}
    for name, exercise in exercises.items():
        if exercise.solution in solutions - written:
            cause = tr(
                "Write the solution of {id} as one plain string, so that it can be left out.",
                id=name,
            )
            raise own_modules.OwnModuleError(path, cause)
    for node in strings:
        if node.value in solutions:
            node.value = "# " + tr("This exercise is graded, so its solution is not given out.")
    return f"{ast.unparse(tree)}\n".encode()
