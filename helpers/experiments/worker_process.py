"""The parent's handle on one worker process.

It is a plain subprocess. `multiprocessing` and the pools built on it would add a resource-tracker
process that stays until the kernel ends.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, cast

from helpers.experiments.worker_main import GO, Job, dumps
from helpers.language import tr

# Imports are most of a worker's start-up time, so an idle worker does them in advance.
PRELOAD = (
    "langgraph.graph",
    "langgraph.checkpoint.sqlite",
    "helpers.approvals.stores.store",
    "helpers.approvals.answering.resume",
    "helpers.experiments.mailbox",
)
_SERVE = "from helpers.experiments.worker_main import serve; serve()"

Reports = SimpleQueue[tuple["Worker", str, Any]]


def pack(
    function: Callable[..., Any], args: tuple[Any, ...], point: str | None, fatal: bool
) -> Job:
    """Pickle a call as a `Job`, with every notebook value that the function uses."""
    if not callable(function):
        raise TypeError(
            tr(
                "A worker needs a function, but it was given {name}. Pass the function itself, "
                "without calling it.",
                name=type(function).__name__,
            )
        )
    try:
        call = dumps((function, args))
    except Exception as error:
        raise TypeError(
            tr(
                "The function uses something that cannot be copied to another process ({error}). "
                "An open store cannot, nor a graph compiled with one. Open the store and compile "
                "the graph inside the function.",
                error=error,
            )
        ) from None
    return Job(call, point, fatal, os.getcwd(), sys.path, dict(os.environ))


class Worker:
    """A new Python process. It puts its reports on `reports`, to be passed to `handle_report`."""

    def __init__(self, reports: Reports) -> None:
        self.state = "idle"  # then: loading, ready, running, arrived, running, and idle or ended
        self.arrived = False
        self.result: Any = None
        self._fatal = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE, *PRELOAD],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )
        self._in = cast(IO[bytes], self._process.stdin)
        self._reader = threading.Thread(target=self._read, args=[reports], daemon=True)
        self._reader.start()

    def _read(self, reports: Reports) -> None:
        out = cast(IO[bytes], self._process.stdout)
        with out, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, value = pickle.load(out)
                reports.put((self, kind, value))
        reports.put((self, "ended", None))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def done(self) -> bool:
        return self.state in ("idle", "ended")

    def load(self, job: Job) -> None:
        """Send a job. The worker reports "ready", and waits for `go`."""
        self.state, self.arrived, self.result, self._fatal = "loading", False, None, job.fatal
        self._send(job)

    def go(self) -> None:
        """Let the job continue from where it waits, or pass its next point without waiting."""
        if not self.done:
            self.state = "running"
            self._send(GO)

    def _send(self, order: Job | str) -> None:
        with suppress(OSError):  # the worker has died, and its reader will say so
            pickle.dump(order, self._in)
            self._in.flush()

    def handle_report(self, kind: str, value: Any) -> None:
        """Update the state from one report. Raise RuntimeError if the job failed."""
        if kind == "printed":
            print(value, end="")
        elif kind == "returned":
            self.state, self.result = "idle", pickle.loads(value)
        elif kind == "raised":
            self.state = "idle"
            raise RuntimeError(tr("The function failed in its worker. {value}", value=value))
        elif kind == "ended":
            expected = self.done or (self._fatal and self.arrived)
            self.stop()
            if not expected:
                code = self._process.returncode
                raise RuntimeError(
                    tr("The worker process ended by itself, with exit code {code}.", code=code)
                )
        else:
            self.state = kind
            self.arrived |= kind == "arrived"

    def stop(self) -> None:
        """End the process, and wait until it has gone."""
        self.state = "ended"
        self._process.kill()
        with suppress(OSError):
            self._in.close()
        self._process.wait()
        if self._reader is not threading.current_thread():  # garbage is collected on any thread
            self._reader.join(timeout=5)
