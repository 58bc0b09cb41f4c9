"""Telling a student's code from the libraries around it."""

import linecache
import sys
import traceback
from types import FrameType


def is_students(frame: FrameType) -> bool:
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return not (
        package in sys.stdlib_module_names
        or package.startswith("namedtuple_")
        or package == "helpers"
        or "-packages" in str(frame.f_globals.get("__file__"))
    )


def students_line(error: BaseException) -> str:
    """The last line of the student's that `error` came through, to follow a message."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_students(frame):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            return f" (in {frame.f_code.co_name}{f', at `{line}`' * bool(line)})"
    return ""
