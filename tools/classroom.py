"""A class on one machine: `python -m tools.classroom [--students N] [--database URL]`.

Each student has a folder and a kernel. They all run lesson 01 at once, and then lesson 07.
"""

import argparse
import asyncio
import sys
import tempfile
import time
from os.path import commonprefix
from pathlib import Path

import psutil
from nbclient import NotebookClient

from tools import lessons, refresh

GIGABYTE = 2**30
RESERVE = 5 * GIGABYTE  # the run stops when the machine has less memory available than this


async def study(client: NotebookClient, stored: str | None) -> str | None:
    """Run one student's lesson, and return what went wrong."""
    try:
        notebook = await client.async_execute()
    except Exception as error:
        return f"{type(error).__name__}: {str(error)[-600:]}"
    refresh.clean(notebook)
    if stored and (fresh := refresh.fingerprint(notebook)) != stored:
        start = len(commonprefix([fresh, stored]))  # noqa: RUF071 - texts, not paths
        return f"The outputs differ from the stored ones at {fresh[start : start + 200]!r}"
    return None


async def teach(lesson: Path, folders: list[Path], database: str) -> list[str]:
    """Run `lesson` in all the folders at once. Print the figures, and return the faults."""
    free = least_free = psutil.virtual_memory().available
    clients = [lessons.client(lessons.read(lesson), folder) for folder in folders]
    for client in clients:  # Jupyter picks a kernel's ports before it binds them, so one by one
        await client.async_start_new_kernel(env=lessons.environment(HITL_DATABASE_URL=database))
        await client.async_start_new_kernel_client()

    stored = None if database else refresh.fingerprint(lessons.read(lesson))
    began, seen = time.monotonic(), set()
    running = asyncio.gather(*(study(client, stored) for client in clients))
    while not running.done():
        seen.update(psutil.Process().children(recursive=True))
        least_free = min(least_free, psutil.virtual_memory().available)
        if least_free < RESERVE:
            sys.exit("The machine is short of memory. Try fewer --students.")
        await asyncio.wait([running], timeout=1)

    faults = [f"student {n}: {fault}" for n, fault in enumerate(running.result(), 1) if fault]
    used = (free - least_free) / GIGABYTE
    print(
        f"{lesson.stem}: {len(folders) - len(faults)} of {len(folders)} passed in "
        f"{time.monotonic() - began:.0f} s, with {used:.1f} GiB of memory",
        flush=True,
    )
    _, left = psutil.wait_procs(seen, timeout=30)
    return faults + [f"process {process.pid} was left running" for process in left]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--database", default="", help="a postgresql:// URL that they all share")
    options = parser.parse_args()
    if options.students < 1:
        parser.error("--students must be 1 or more")
    faults = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        folders = [Path(home, f"학생 {n}") for n in range(1, options.students + 1)]
        for folder in folders:
            folder.mkdir()
        for lesson in lessons.LESSONS:
            if lesson.name.startswith(("01-", "07-")):
                faults += asyncio.run(teach(lesson, folders, options.database))
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
