"""Why a test failed, in one line that quotes the student's own code."""

import ast
import linecache
import reprlib
import traceback
from types import FrameType

import pytest

from helpers.approvals.testing.user_code import students_line
from helpers.language import tr

_BRIEF = reprlib.Repr()
_BRIEF.maxstring = _BRIEF.maxother = 80


def explain(error: BaseException) -> str:
    """Return the failed assert with its variables' values, or else the error with its line."""
    if isinstance(error, pytest.FixtureLookupError):
        return tr(
            "The test takes {argname}, so give run_pytest {argname}=...", argname=error.argname
        )
    if isinstance(error, pytest.skip.Exception | pytest.xfail.Exception):
        return str(error)
    if isinstance(error, pytest.fail.Exception):
        return f"{error}{students_line(error)}"
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    if isinstance(error, AssertionError) and (statement := _assert_at(frame, line)):
        return _failed_assert(statement, frame, str(error) if statement.msg else "")
    return f"{type(error).__name__}: {error}".removesuffix(": ") + students_line(error)


def _assert_at(frame: FrameType, line: int) -> ast.Assert | None:
    try:
        tree = ast.parse("".join(linecache.getlines(frame.f_code.co_filename)))
    except SyntaxError:  # the file has changed since it was run
        return None
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and node.lineno <= line <= (node.end_lineno or line):
            return node
    return None


def _failed_assert(statement: ast.Assert, frame: FrameType, message: str) -> str:
    names = dict.fromkeys(n.id for n in ast.walk(statement.test) if isinstance(n, ast.Name))
    values = [
        f"{name} = {_BRIEF.repr(frame.f_locals[name])}"
        for name in names
        if name in frame.f_locals and not callable(frame.f_locals[name])
    ]
    text = f"assert {ast.unparse(statement.test)}"
    if values:
        text += f" ({', '.join(values)})"
    return f"{text}: {message.splitlines()[0]}" if message else text
