"""Runs a server as its child, and kills the server's process tree when the kernel ends.

Arguments: the message to print when the server ends (with `{code}`), and then the server's command.

Standard input closes when the kernel ends, even if the kernel is killed. A line on standard input
asks for a graceful shutdown first.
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


def supervise(exit_message: str, command: list[str]) -> None:
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    asked, orphaned = threading.Event(), threading.Event()

    def listen() -> None:
        while os.read(0, 1):
            asked.set()
        orphaned.set()

    threading.Thread(target=listen, daemon=True).start()
    tree: set[psutil.Process] = set()
    limit = math.inf
    is_orphaned = False
    try:
        while server.poll() is None and not is_orphaned and time.monotonic() < limit:
            is_orphaned = orphaned.wait(0.2)
            # The children of a dead process cannot be found, so record them while it runs.
            tree = set(filter(_is_alive, tree)) | set(psutil.Process().children(recursive=True))
            if asked.is_set() and limit == math.inf:
                limit = time.monotonic() + GRACE_SECONDS
                server.terminate()
        if server.returncode is not None:
            print(exit_message.format(code=server.returncode), flush=True)
    finally:
        tree |= _freeze_descendants()
        server.kill()
        for process in tree:
            with suppress(psutil.Error):  # psutil also refuses an id that another process has taken
                process.kill()
        server.wait()
        deadline = time.monotonic() + GRACE_SECONDS
        while any(map(_is_alive, tree)) and time.monotonic() < deadline:
            time.sleep(0.01)
        if sys.platform != "win32":  # the process group also holds any that just started
            os.killpg(os.getpid(), signal.SIGKILL)
        os._exit(0)


def _freeze_descendants() -> set[psutil.Process]:
    """Suspend all descendants, so that none can start a process before it is killed."""
    frozen: set[psutil.Process] = set()
    while new := set(psutil.Process().children(recursive=True)) - frozen:
        for process in new:
            with suppress(psutil.Error):
                process.suspend()
        frozen |= new
    return frozen


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    supervise(sys.argv[1], sys.argv[2:])
