"""The files that lesson 21 writes, made by its own cells."""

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
    "in_a_file = ",
    "text_box = ",
    "first_page = ",
    "def rerun",
    "def open_tab",
    "def click_in_a_stale_tab",
    "tied_page = ",
    "callback_with_notice = ",
    "page += callback_with_notice",
    "settings = ",
    "guard_with_mail = ",
    "careful_text_box = ",
    "last_page = ",
)


@contextmanager
def lesson_files(*more_cells):
    """Yield the lesson's variables. The cells change `sys.path`."""
    with patch.object(sys, "path", list(sys.path)):
        try:
            yield ExerciseCells(NOTEBOOK).namespace(*_CELLS, *more_cells)
        finally:
            sys.modules.pop("refund_agent", None)
