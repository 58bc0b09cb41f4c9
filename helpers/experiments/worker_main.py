"""The main loop of a worker process.

Orders arrive as pickles on standard input: a `Job`, or `GO` to leave a point. Reports go back on
standard output as (kind, value). If standard input closes, the parent has gone: the worker ends.
"""

import gc
import io
import os
import pickle
import signal
import sys
import threading
import traceback
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from importlib import import_module
from queue import SimpleQueue
from typing import Any

import psutil

from helpers.approvals.testing.pickling import ClassPickler
from helpers.language import tr

GO = "go"


@dataclass(frozen=True)
class Job:
    """A pickled call, with the parent's folder, import path and environment."""

    call: bytes
    point: str | None
    fatal: bool  # at the point: die, or else wait for GO
    folder: str
    path: list[str]
    environ: dict[str, str]


def dumps(value: Any) -> bytes:
    """Like `pickle.dumps`, but functions and classes from notebook cells are copied by value."""
    with io.BytesIO() as copy:
        ClassPickler(copy).dump(value)
        return copy.getvalue()


class _Parent(io.TextIOBase):
    """The pipes to the parent process. Text written here is printed there."""

    def __init__(self) -> None:
        self.orders: SimpleQueue[Job | str] = SimpleQueue()
        self._lock = threading.Lock()
        # Move the pipes off the standard streams, which a job may read or write.
        self._in, self._out = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        try:
            while True:
                self.orders.put(pickle.load(self._in))
        finally:
            os._exit(0)

    def report(self, kind: str, value: Any = None) -> None:
        with self._lock, suppress(OSError):  # the parent has gone, which `_listen` will notice
            pickle.dump((kind, value), self._out)
            self._out.flush()

    def write(self, text: str) -> int:
        self.report("printed", text)
        return len(text)


# The point at which the running job must stop. The first thread to reach it removes it.
_armed: dict[str | None, tuple[_Parent, Job]] = {}


def point(name: str) -> None:
    """Name this place in the code, for `kill(at=name)` or `race(meet_at=name)`.

    Anywhere else, the notebook's own process included, it does nothing.
    """
    if armed := _armed.pop(name, None):
        parent, job = armed
        parent.report("arrived")
        if job.fatal:
            psutil.Process().kill()
        parent.orders.get()


def serve() -> None:
    """Import the modules named on the command line, then do jobs for as long as they come."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    parent = _Parent()
    gc.disable()  # imports make no garbage, and looking for it slows them
    for name in sys.argv[1:]:
        import_module(name)
    gc.freeze()
    gc.enable()
    while True:
        # A GO is left over when a job ended without reaching its point.
        if isinstance(job := parent.orders.get(), Job):
            parent.report(*_attempt(parent, job))


def _attempt(parent: _Parent, job: Job) -> tuple[str, Any]:
    try:
        os.chdir(job.folder)
        sys.path[:] = job.path
        for name in os.environ.keys() - job.environ.keys():
            del os.environ[name]
        os.environ.update(job.environ.items() - os.environ.items())
        function, args = pickle.loads(job.call)
        parent.report("ready")
        parent.orders.get()
        _armed[job.point] = parent, job
        with redirect_stdout(parent):
            result = function(*args)
    except BaseException as error:
        return "raised", _describe(error)
    finally:
        _armed.clear()
    try:
        return "returned", dumps(result)
    except Exception as error:
        return "raised", tr(
            "Its result cannot be copied back ({error}). Return plain data.", error=error
        )


def _describe(error: BaseException) -> str:
    """Return the error, and the lines of the student's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    # cloudpickle gives this file name to all the code that it copies, and keeps the line numbers.
    own = [frame for frame in frames if frame.filename == "<dynamic-code>"] or frames[-1:]
    places = [
        tr("  in {name}, line {lineno}", name=frame.name, lineno=frame.lineno) for frame in own[-8:]
    ]
    return "\n".join(["".join(traceback.format_exception_only(error)).strip(), *places])
