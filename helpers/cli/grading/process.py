"""Starting a worker, holding it to its limits, and ending it with all that it started."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

import psutil

from helpers import language
from helpers.cli.errors import CommandError
from helpers.language import tr

START_SECONDS = 300  # a virus scanner can make the first import take minutes
_GRACE_SECONDS = 5  # for `check` to stop an attempt itself, since it can name the line
_TICK = 0.1
_SERVE = "from helpers.cli.grading.worker import serve; serve()"
_WITHHELD = re.compile(
    r"^(OPENAI|LANGSMITH|LANGCHAIN|HITL)_|KEY|TOKEN|SECRET|PASSWORD|^PYTHON(OPTIMIZE|WARNINGS)$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Limits:
    seconds: float = 60  # for each cell, and again for each check in it
    megabytes: int = 2000  # resident, with every process that the cells start


class Stopped(Exception):
    """The worker crashed or exceeded a limit. The message says why."""


class Cancelled(Exception):
    """The whole command is ending."""


class Worker:
    """One process. It works in `scratch`/work, and keeps its temporary files in `scratch`."""

    def __init__(self, scratch: Path, limits: Limits, cancel: threading.Event) -> None:
        self._limits, self._cancel, self._log = limits, cancel, scratch / "start.log"
        self._reports: SimpleQueue[bytes] = SimpleQueue()
        self._family: set[psutil.Process] = set()
        self._ended = threading.Event()
        with self._log.open("wb") as log:
            self._process = psutil.Popen(
                [sys.executable, "-P", "-c", _SERVE],
                cwd=scratch / "work",
                env=_environment(scratch),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                # Ctrl-C is for the command alone, or it would look like a student's crash.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        threading.Thread(target=self._read, daemon=True).start()

    def start(self, **job: Any) -> None:
        """No student's code has run yet, so a failure here is not theirs."""
        try:
            list(self._ask(job | {"seconds": self._limits.seconds}, START_SECONDS, "ready"))
        except Stopped as stop:
            log = self._log.read_text(encoding="utf-8", errors="replace").strip()
            raise CommandError(
                tr("Python could not be started for grading. {cause}", cause=log[-600:] or stop)
            ) from None

    def run(self, **order: Any) -> Iterator[dict[str, Any]]:
        """Each report on one cell, up to "done"."""
        return self._ask(order, self._limits.seconds, "done")

    def close(self) -> None:
        self._note_family()
        if sys.platform != "win32":  # this also reaches one whose parent has died
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for member in (self._process, *self._family):
            with suppress(psutil.Error):  # psutil refuses an id that another process has taken
                member.kill()
        self._process.wait()
        with suppress(OSError):
            cast(IO[bytes], self._process.stdin).close()

    def _ask(self, order: dict[str, Any], seconds: float, last: str) -> Iterator[dict[str, Any]]:
        threading.Thread(target=self._write, args=[order], daemon=True).start()
        left, looked, checked = seconds, time.monotonic(), set()
        while True:
            report = self._next()
            if report:
                yield report
                if report["event"] == last:
                    return
                if report["event"] == "checking" and report["exercise"] not in checked:
                    checked.add(report["exercise"])
                    left = seconds + _GRACE_SECONDS
            elif (status := self._process.poll()) is not None and self._is_drained():
                raise Stopped(tr("Python crashed or exited, with status {status}.", status=status))
            if (passed := time.monotonic() - looked) >= _TICK:
                # A laptop that slept has not used up the time.
                left, looked = left - min(passed, 2), time.monotonic()
                self._hold_to_limits(left, seconds)

    def _hold_to_limits(self, left: float, seconds: float) -> None:
        if self._cancel.is_set():
            raise Cancelled
        if left <= 0:
            raise Stopped(tr("It did not end within {seconds:g} seconds.", seconds=seconds))
        self._note_family()
        used = 0
        for member in (self._process, *self._family):
            with suppress(psutil.Error):
                used += member.memory_info().rss
        if used > self._limits.megabytes * 2**20:
            raise Stopped(tr("It took more than {size} MB of memory.", size=self._limits.megabytes))

    def _note_family(self) -> None:
        """Once a parent has died, its children cannot be found. So note them while it lives."""
        self._family = {member for member in self._family if member.is_running()}
        with suppress(psutil.Error):
            self._family.update(self._process.children(recursive=True))

    def _next(self) -> dict[str, Any] | None:
        with suppress(Empty, ValueError):  # a dying process may leave half a line
            return dict(json.loads(self._reports.get(timeout=_TICK)))
        return None

    def _is_drained(self) -> bool:
        """Whether all that a dead worker wrote was read. Its child may hold the pipe open."""
        self._ended.wait(2)
        return self._reports.empty()

    def _write(self, order: dict[str, Any]) -> None:
        """In a thread, since a worker that has stopped reading would block it."""
        pipe = cast(IO[bytes], self._process.stdin)
        with suppress(OSError, ValueError):
            pipe.write(json.dumps(order).encode() + b"\n")
            pipe.flush()

    def _read(self) -> None:
        with cast(IO[bytes], self._process.stdout) as pipe:
            while line := pipe.readline(2**16):
                self._reports.put(line)
        self._ended.set()


def _environment(scratch: Path) -> dict[str, str]:
    """The instructor's keys stay out. A blank setting also overrides any `.env`."""
    return {name: value for name, value in os.environ.items() if not _WITHHELD.search(name)} | {
        "HITL_MODEL": " ",  # Windows drops a variable that is empty
        "HITL_DATABASE_URL": " ",
        "HITL_PACE": "0",
        "HITL_PROGRESS": "off",
        "HITL_LANG": language.current(),
        "PYTHONUTF8": "1",
        "PYTHONBREAKPOINT": "0",
        **dict.fromkeys(("TMPDIR", "TEMP", "TMP", "IPYTHONDIR"), str(scratch)),
    }
