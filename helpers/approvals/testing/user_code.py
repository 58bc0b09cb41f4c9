"""Telling a student's code from the libraries around it."""

import linecache
import re
import sys
import traceback
from types import FrameType, ModuleType
from typing import Any

from ..messages import tr

# "helpers" in the course. Beside `hitl_guard`, a module named helpers is the user's own.
_OUR_PACKAGE = __name__.partition(".")[0]
_CALLS_NODES = {"langgraph", "langchain", "langchain_core"}
# Their own locks would stall a race, and their own timestamps are in no key.
_LIBRARIES = re.compile(
    rf"{_OUR_PACKAGE}|hitl_guard|lang(graph|chain|smith).*|pydantic.*|psycopg.*|http(x|core)\d*"
    r"|anthropic|requests|urllib3|aiohttp|anyio|sqlalchemy|redis|tenacity|typing_.*|uuid_utils"
    r"|openai|ipykernel|IPython|_pytest|coverage|hypothesis"
)


def is_students(frame: FrameType) -> bool:
    """Whether the frame's code is in a notebook or a script, and not in an installed package."""
    return _is_students(frame.f_globals)


def is_students_module(module: object) -> bool:
    """Return whether this is Python code of the student's, and not of an installed package."""
    names = vars(module) if type(module) is ModuleType else {}
    # A module that was made in memory has no file, but running code in it adds `__builtins__`.
    is_source = "__builtins__" in names and str(names.get("__file__", ".py")).endswith(".py")
    return is_source and _is_students(names) and not _LIBRARIES.fullmatch(_package_of(names))


def _is_students(names: dict[str, Any]) -> bool:
    package = _package_of(names)
    return not (
        _is_pythons(package) or package == _OUR_PACKAGE or "-packages" in str(names.get("__file__"))
    )


def is_graph_code(frame: FrameType) -> bool:
    """Return whether the frame is a node's code or was called from it, wherever it is installed."""
    if _is_pythons(_package(frame)):
        return False
    caller: FrameType | None = frame
    while caller and not is_students(caller):
        if _LIBRARIES.fullmatch(package := _package(caller)):
            is_build = str(caller.f_globals.get("__name__")).startswith(str(__package__))
            return caller is not frame and (package in _CALLS_NODES or is_build)
        caller = caller.f_back
    return True


def _package(frame: FrameType) -> str:
    return _package_of(frame.f_globals)


def _package_of(names: dict[str, Any]) -> str:
    return str(names.get("__name__")).partition(".")[0]


def _is_pythons(package: str) -> bool:
    return package in sys.stdlib_module_names or package.startswith("namedtuple_")


def students_line(error: BaseException) -> str:
    """Return the last line of the student's that `error` came through, to follow a message."""
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        if is_students(frame):
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            name = frame.f_code.co_name
            if line:
                return tr(" (in {name}, at `{line}`)", name=name, line=line)
            return tr(" (in {name})", name=name)
    return ""
