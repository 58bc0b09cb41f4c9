"""Turning a guarded run, which gives its stream parts to a callback, into an iterator of them.

The run has a thread or a task of its own, so a slow reader does not keep the thread's lock.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from ..sync_async import Steps, to_its_end
from .graph_run import Run

Rule = Callable[[Run], Steps[None]]
_END = object()


def collected(run: Run, rule: Rule) -> list[Any]:
    """Run in the caller's own thread, and return the parts at the end."""
    parts: list[Any] = []
    run.on_part = parts.append
    run.do(rule(run))
    return parts


def relayed(run: Run, rule: Rule, *, must_finish: bool) -> Iterator[Any]:
    """Yield each part as it arrives.

    If the reader leaves, the run stops after its present step, unless it `must_finish`.
    """
    parts: SimpleQueue[Any] = SimpleQueue()
    run.on_part = parts.put
    with ThreadPoolExecutor(1, "guarded") as pool:
        job = pool.submit(copy_context().run, run.do, rule(run))
        job.add_done_callback(lambda _: parts.put(_END))
        try:
            try:
                yield from iter(parts.get, _END)
            except GeneratorExit:
                if must_finish:
                    wait([job])
                raise
        finally:
            if not job.done():
                run.control.request_drain()
    job.result()


async def arelayed(run: Run, rule: Rule, *, must_finish: bool) -> AsyncIterator[Any]:
    parts: asyncio.Queue[Any] = asyncio.Queue()
    run.on_part = parts.put_nowait
    job = asyncio.create_task(run.ado(rule(run)))
    job.add_done_callback(lambda _: parts.put_nowait(_END))
    try:
        while (part := await parts.get()) is not _END:
            yield part
    finally:
        if not must_finish:
            job.cancel()
        cancelled = await to_its_end(job)
        if not job.cancelled():
            job.exception()  # so that asyncio does not log it when the reader has left
        if cancelled:
            raise cancelled
    job.result()
