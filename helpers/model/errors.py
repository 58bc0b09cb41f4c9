"""Errors about a setting, where a traceback would only hide the message."""

from functools import partial
from typing import TypeVar

E = TypeVar("E", bound=Exception)


def hide_traceback(error: E) -> E:
    """Make a notebook show `error` as one line. Its type stays, so `except` clauses still work."""
    # IPython's hook. A partial, unlike a lambda, lets the error pass between processes.
    vars(error)["_render_traceback_"] = partial(list, [f"{type(error).__name__}: {error}"])
    return error
