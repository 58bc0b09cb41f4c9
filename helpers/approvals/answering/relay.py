"""Turning a guarded run, which gives its stream parts to a callback, into an iterator of them.

The run has a thread or a task of its own, so a slow reader does not keep the thread's lock.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from queue import SimpleQueue
from typing import Any

from ..runtime import langgraph_internals as internals
from ..sync_async import Steps, to_its_end
from .graph_run import Run

Rule = Callable[[Run], Steps[None]]
_END = object()


class _PauseLast:
    """Passes parts on, but keeps an interrupt and the state after it until the call has ended.

    Many readers leave at the interrupt. By then the lock must be free and the events announced.
    """

    def __init__(self, run: Run, put: Callable[[Any], None]) -> None:
        options = run.callers_options or {}
        self._put, self._is_v2 = put, options.get("version") == "v2"
        self._has_modes = isinstance(options.get("stream_mode"), list)
        self._held: list[Any] = []

    def __call__(self, part: Any) -> None:
        if self._is_v2:
            mode, data, is_pause = part["type"], part["data"], part.get("interrupts")
        else:
            data, is_pause = part[-1] if type(part) is tuple and part else part, False
            mode = part[-2] if self._has_modes else None
        is_pause = is_pause or (isinstance(data, dict) and internals.INTERRUPT in data)
        if (is_pause or self._held) and mode not in ("messages", "custom"):
            self._held.append(part)
        else:
            self._put(part)

    def end(self, _: object) -> None:
        for part in (*self._held, _END):
            self._put(part)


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
    run.on_part = pause = _PauseLast(run, parts.put)
    with ThreadPoolExecutor(1, "guarded") as pool:
        job = pool.submit(copy_context().run, run.do, rule(run))
        job.add_done_callback(pause.end)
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
    run.on_part = pause = _PauseLast(run, parts.put_nowait)
    job = asyncio.create_task(run.ado(rule(run)))
    job.add_done_callback(pause.end)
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
