"""The files that lesson 21 writes, made by its own cells but without its experiments."""

import sys
from contextlib import contextmanager
from unittest.mock import patch

from tools import lessons
from tools.exercise_cells import ExerciseCells

NOTEBOOK = lessons.read(lessons.numbered("21"))
_CELLS = (
    "agent_code = ",
    "agent_code += ",
    "TemporaryDirectory",
    "typing = ",
    "def open_tab",
    "in_a_file = ",
    "button = ",
    "guard = ",
    "def click_in_a_stale_tab",
    "tied_buttons = ",
    "actions = ",
    "+ tied_buttons",
    "settings = ",
)


@contextmanager
def lesson_files(*more_cells):
    """Yield the lesson's variables. The cells change `sys.path`, and `AppTest` `__main__`."""
    main = sys.modules["__main__"]
    with patch.object(sys, "path", list(sys.path)):
        try:
            yield ExerciseCells(NOTEBOOK).namespace(*_CELLS, *more_cells)
        finally:
            sys.modules["__main__"] = main
            sys.modules.pop("refund_agent", None)
