"""A real server for a lesson, on loopback and a free port, that never outlives its kernel."""

import asyncio
import os
import socket
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Self, cast

from helpers.experiments import electives
from helpers.language import tr

HOST = "127.0.0.1"
_SUPERVISOR = Path(__file__).with_name("server_supervisor.py")
_KEPT_LINES, _SHOWN_LINES = 2000, 30
_started: dict[str, "LocalServer"] = {}


class LocalServer:
    """Runs `command`, in which "{host}" and "{port}" stand for where it must listen.

    One `name` has one server: starting it stops the one before, so a cell can be run again. It is
    ready when its port takes a connection and its log holds the text `ready`. `env` is added to
    the environment. Interrupting a cell stops every server, and so does the end of this process.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str | os.PathLike[str]],
        *,
        folder: str | os.PathLike[str] = ".",
        env: Mapping[str, str] | None = None,
        ready: str = "",
        patience: float = 120,
    ) -> None:
        if isinstance(command, str) or not any("{port}" in str(word) for word in command):
            raise ValueError(
                tr(
                    'Give the command as a list of words, with "{port}" where its port goes, as '
                    'in ["uvicorn", "app:app", "--host", "{host}", "--port", "{port}"].'
                )
            )
        self.name, self._command = name, [str(word) for word in command]
        self._folder, self._env = Path(folder).absolute(), dict(env or {})
        self._ready, self._patience = ready, patience
        self._process: subprocess.Popen[bytes] | None = None
        self._lines: deque[str] = deque()
        with socket.create_server((HOST, 0)) as free:
            self.port: int = free.getsockname()[1]  # it stays the same after a restart
        self.url = f"http://{HOST}:{self.port}"

    @staticmethod
    def require(extra: str) -> str:
        """Return the server program of the elective "service", "server" or "redis".

        If the elective is not ready, raise an error with the command that installs it.
        """
        if lines := electives.missing(extra):
            raise electives.NotReady("\n".join(lines))
        return str(electives.find_program(*electives.ELECTIVES[extra].programs))

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def log(self) -> str:
        """The last lines that the server has printed since it was started."""
        return "".join(self._lines.copy())

    def start(self) -> None:
        """Start the server, unless it is running, and wait until it is ready."""
        if self.running:
            return
        if self.name in _started:
            _started[self.name].kill()
        if self._port_is_open():
            raise RuntimeError(
                tr(
                    "Another program has taken port {port}. Run the cell that makes this "
                    "LocalServer again.",
                    port=self.port,
                )
            )
        _stop_all_on_interrupt()
        try:
            self._launch()
            self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        """Ask the server to shut down, and kill it after 10 seconds. Windows kills it at once."""
        try:
            if self._process:
                with suppress(OSError):  # it has ended already
                    cast(IO[bytes], self._process.stdin).write(b"\n")
                self._process.wait()
        finally:
            self.kill()

    def kill(self) -> None:
        """End the server and all its processes with no warning, as `kill -9` does."""
        if self._process:
            cast(IO[bytes], self._process.stdin).close()
            self._process.wait()
            self._reader.join(timeout=5)
            self._process = None
            _started.pop(self.name, None)

    def restart(self) -> None:
        self.stop()
        self.start()

    def _launch(self) -> None:
        name, *words = self._command
        program = sys.executable if name == "python" else electives.find_program(name)
        if program is None:
            raise FileNotFoundError(
                tr("The program {name!r} is not installed, or not on the PATH.", name=name)
            )
        words = [word.replace("{host}", HOST).replace("{port}", str(self.port)) for word in words]
        self._lines = deque(maxlen=_KEPT_LINES)
        exit_message = tr("The server ended with exit code {code}.")  # the supervisor fills it in
        self._process = subprocess.Popen(
            [sys.executable, "-P", _SUPERVISOR, exit_message, program, *words],
            cwd=self._folder,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONUTF8": "1"} | self._env,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # a signal to the kernel's process group must not reach it
        )
        self._reader = threading.Thread(target=self._read, args=[self._process.stdout], daemon=True)
        self._reader.start()
        _started[self.name] = self

    def _read(self, output: IO[bytes]) -> None:
        with output, open(output.fileno(), encoding="utf-8", errors="replace", closefd=False) as f:
            for line in f:
                self._lines.append(line)

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + self._patience
        while not (self._ready in self.log and self._port_is_open()):
            if not self.running:
                problem = tr("The server {name!r} ended before it was ready.", name=self.name)
            elif time.monotonic() > deadline:
                problem = tr(
                    "The server {name!r} was not ready in {patience:g} seconds.",
                    name=self.name,
                    patience=self._patience,
                )
            else:
                time.sleep(0.05)
                continue
            self.kill()
            ending = "\n".join(self.log.splitlines()[-_SHOWN_LINES:])
            raise RuntimeError(
                tr("{problem} Its log ends:\n{ending}", problem=problem, ending=ending)
            )

    def _port_is_open(self) -> bool:
        with suppress(OSError), socket.create_connection((HOST, self.port), timeout=1):
            return True
        return False

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def __repr__(self) -> str:
        return f"<LocalServer {self.name!r}, {'running' if self.running else 'stopped'}>"


def _stop_all_on_interrupt() -> None:
    ipython = sys.modules.get("IPython")
    if shell := ipython and ipython.get_ipython():
        shell.events.register("post_run_cell", _after_cell)  # a second time changes nothing


def _after_cell(result: Any) -> None:
    # A cell that awaits is interrupted by being cancelled, and IPython may then have no result.
    if result is None or isinstance(
        result.error_in_exec, KeyboardInterrupt | asyncio.CancelledError
    ):
        for server in list(_started.values()):
            server.kill()
