"""The process between a kernel and a server. It runs the command in its arguments.

The first argument comes before the command: what to print when the server ends, with `{code}`.

A kernel that is killed cannot tidy up, but its end closes this process's standard input. The keeper
then kills the server and all that the server started. A line on standard input asks the server to
shut down by itself first.
"""

import math
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

import psutil

GRACE_SECONDS = 10


def keep(farewell: str, command: list[str]) -> None:
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    asked, orphaned = threading.Event(), threading.Event()

    def listen() -> None:
        while os.read(0, 1):
            asked.set()
        orphaned.set()

    threading.Thread(target=listen, daemon=True).start()
    family: set[psutil.Process] = set()
    limit = math.inf
    is_orphaned = False
    try:
        while server.poll() is None and not is_orphaned and time.monotonic() < limit:
            is_orphaned = orphaned.wait(0.2)
            # Once a parent has died, its children cannot be found. So note them while it lives.
            family = set(filter(_lives, family)) | set(psutil.Process().children(recursive=True))
            if asked.is_set() and limit == math.inf:
                limit = time.monotonic() + GRACE_SECONDS
                server.terminate()
        if server.returncode is not None:
            print(farewell.format(code=server.returncode), flush=True)
    finally:
        family |= _freeze_descendants()
        server.kill()
        for process in family:
            with suppress(psutil.Error):  # psutil also refuses an id that another process has taken
                process.kill()
        server.wait()
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_lives, family)) and time.monotonic() < deadline:
            time.sleep(0.01)
        if sys.platform != "win32":  # one that began a moment ago is still in the keeper's group
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _freeze_descendants() -> set[psutil.Process]:
    """Or else one could start another between being found and being killed."""
    frozen: set[psutil.Process] = set()
    while new := set(psutil.Process().children(recursive=True)) - frozen:
        for process in new:
            with suppress(psutil.Error):
                process.suspend()
        frozen |= new
    return frozen


def _lives(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    keep(sys.argv[1], sys.argv[2:])
