"""What lessons 18 to 22 need beyond the course, and the commands that install it."""

import os
import shutil
import sys
import sysconfig
from dataclasses import dataclass
from importlib.metadata import requires
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement

from helpers.language import tr


@dataclass(frozen=True)
class Elective:
    lesson: str
    modules: tuple[str, ...]  # that its extra installs
    programs: tuple[str, ...]  # any one of them will do


ELECTIVES = {  # by the name of the extra
    "service": Elective("18", ("fastapi", "sse_starlette", "uvicorn"), ("uvicorn",)),
    "server": Elective("19", ("langgraph_cli", "langgraph_api"), ("langgraph",)),
    "redis": Elective(
        "20", ("langgraph_checkpoint_aws", "valkey"), ("valkey-server", "redis-server")
    ),
    "chat": Elective("21", ("streamlit",), ("streamlit",)),
    "mcp": Elective("22", ("deepagents", "fastmcp"), ("fastmcp",)),
}


class NotReady(RuntimeError):
    """An elective lacks something. The message has the command to run."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines in place of a traceback."""
        return str(self).splitlines()


def find_program(*names: str) -> str | None:
    """Look in this Python's own environment first, since it may not be on the PATH."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None)


def missing(extra: str) -> list[str]:
    """Say what the elective lacks, and how to get it. The list is empty when it is ready."""
    if extra not in ELECTIVES:
        raise ValueError(
            tr(
                "There is no elective {extra!r}. Choose from: {choices}.",
                extra=extra,
                choices=", ".join(ELECTIVES),
            )
        )
    elective, lines = ELECTIVES[extra], []
    has_program = find_program(*elective.programs) is not None
    if not all(map(find_spec, elective.modules)) or not (has_program or extra == "redis"):
        lines += _install_extra(extra)
    if extra == "redis" and not has_program:
        lines += _install_redis()
    return lines


def _install_extra(extra: str) -> list[str]:
    wanted = [
        f'"{str(package).partition(";")[0]}"'
        for package in map(Requirement, requires("hitl-course") or ())
        if package.marker
        and package.marker.evaluate({"extra": extra})
        and not package.marker.evaluate({"extra": ""})  # or else the course itself needs it
    ]
    if not wanted:
        return [
            tr(
                "The extra {extra!r} is not offered on this kind of computer, where it would need "
                "a compiler. Read the lesson in the handouts, or run it on another computer.",
                extra=extra,
            )
        ]
    if Path(sys.prefix).with_name("uv.lock").is_file():  # the environment of a uv checkout
        return [
            tr(
                "The extra {extra!r} is not installed. Stop JupyterLab, and start it with:",
                extra=extra,
            ),
            f"    uv run --extra {extra} hitl-course",
        ]
    return [
        tr(
            "The extra {extra!r} is not installed. Run this in a terminal, and restart the kernel:",
            extra=extra,
        ),
        f"    python -m pip install {' '.join(wanted)}",
    ]


def _install_redis() -> list[str]:
    if sys.platform == "win32":
        return [
            tr("Redis has no server for Windows. Install the course inside WSL, and there run:"),
            "    sudo apt install redis-server",
        ]
    if Path(sys.prefix, "conda-meta").is_dir():
        command = "conda install -c conda-forge valkey-server"
    else:
        is_mac = sys.platform == "darwin"
        command = "brew install valkey" if is_mac else "sudo apt install redis-server"
    return [tr("No Redis or Valkey server was found. Run this in a terminal:"), f"    {command}"]
