"""Run the request in a new Python process, whose clock is set to an earlier day.

A new `build` keeps the hash seed, the addresses of objects, the process id and the date. A real
restart does not, so only another process shows whether a key depends on one of them.
"""

import ipaddress
import os
import pickle
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .. import messages
from ..messages import tr
from . import pickling
from .arguments import Arguments
from .deployment import Deployment, Saver
from .receiver import Call, Killed
from .runner import Runner, StartAgain
from .trial import Trial
from .verdicts import describe
from .watchdog import IN_BUILD, Watchdog

# Backwards, since the ids of later checkpoints must be higher. Every unit differs, from the year
# to the second.
_SECONDS_BACK = ((401 * 24 + 5) * 60 + 7) * 60 + 11
_POLL, _MAX_POLLS = 0.05, 12_000
_IS_SECOND_PROCESS = "CHECK_GATE_SECOND_PROCESS"


@dataclass(frozen=True)
class Crash:
    """What a process left behind when it died just after its last side effect."""

    thread: str
    saver: Saver
    ran: list[Call]


def crash_in_another_process(arguments: Arguments, actions: int, watchdog: Watchdog) -> Crash | str:
    """Approve the request, and crash after that many actions. Return the reason if that fails."""
    if os.environ.get(_IS_SECOND_PROCESS):  # or each process would start one more
        return tr("The graph's code calls check_gate itself.")
    try:
        job = pickling.dumps((arguments, actions, messages.current_catalogue))
    except Exception as error:
        return tr(
            "Copying it raised {error} Create connections and mocks inside build.",
            error=describe(error),
        )
    with TemporaryDirectory(prefix="check-gate-") as folder:
        job_file, result_file = Path(folder, "job"), Path(folder, "result")
        job_file.write_bytes(job)
        _run([sys.executable, "-P", "-c", f"import {__name__} as m; m.main()", folder], watchdog)
        if not result_file.exists():
            return tr("The process gave no result.")
        return pickle.loads(result_file.read_bytes())


def _run(command: list[str], watchdog: Watchdog) -> None:
    settings = {"PYTHONHASHSEED": "random", "PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, env=os.environ | settings
    ) as process:
        try:
            for _ in range(_MAX_POLLS):
                watchdog.step(IN_BUILD)  # the process times the graph with a watchdog of its own
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_POLL)
                    return
        finally:
            process.kill()


def main() -> None:
    """Do the job in the folder that the command line names. This runs in the new process."""
    import time_machine  # slow to import, and only this process needs it

    folder = Path(sys.argv[1])
    os.environ[_IS_SECOND_PROCESS] = "1"
    sys.addaudithook(_stay_on_this_computer)
    time_machine.travel(time.time() - _SECONDS_BACK).start()
    try:
        arguments, actions, catalogue = pickling.loads((folder / "job").read_bytes())
        messages.use_catalogue(catalogue)
        result = _attempt(arguments, actions)
    except Exception as error:
        result = describe(error)
    (folder / "result").write_bytes(pickling.dumps(result))
    os._exit(0)  # do not wait for threads that the graph left running


def _attempt(arguments: Arguments, actions: int) -> Crash | str:
    runner = Runner(arguments.timeout, arguments.context)
    results: list[Crash | str] = []

    def work() -> None:
        while not results:
            try:
                results.append(_crash(Deployment(arguments, runner), actions))
            except StartAgain:
                continue
            except Exception as error:
                results.append(describe(error))

    runner.watchdog.run(work)
    return results[0] if results else tr(runner.watchdog.if_stuck, timeout=arguments.timeout)


def _crash(deployment: Deployment, actions: int) -> Crash | str:
    deployment.receiver.crash = (actions, Killed())
    trial = Trial(deployment, deployment.arguments.request).play()
    if len(trial.ran) >= actions:
        return Crash(trial.thread, deployment.saver, trial.ran)
    return describe(trial.error) if trial.error else tr("Not every action ran there.")


def _stay_on_this_computer(event: str, details: tuple[Any, ...]) -> None:
    """Refuse other hosts, since a test's patch of an installed client is lost in this process."""
    match event, details:
        case ("socket.getaddrinfo", (host, *_)) | ("socket.connect", (_, (host, *_))):
            if not _is_local(host.decode() if isinstance(host, bytes) else host):
                raise PermissionError(f"check_gate's second process may not connect to {host}")


def _is_local(host: str | None) -> bool:
    try:
        return not host or host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
