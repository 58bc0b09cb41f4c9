"""Running a panel's work from a button's callback, for a synchronous or an async graph.

The work is written once, as coroutines. For a synchronous graph they never pause, so they run
straight through, on the caller's thread, where an interrupt of the kernel reaches them.
"""

import asyncio
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import cache
from typing import Any

from helpers.approvals.runtime.graph_checks import needs_async, saver_lacks
from helpers.approvals.sync_async import running_loop

Work = Callable[[], Coroutine[Any, Any, None]]


class Runner:
    """Runs one coroutine at a time, on the event loop that the graph needs."""

    def __init__(self, graph: Any) -> None:
        self.is_async = needs_async(graph)
        # An async checkpointer works only on the event loop that it was opened on.
        saver = getattr(graph, "checkpointer", None)
        self._graph_loop = getattr(saver, "loop", None)
        # A graph on a server has no checkpointer here, only a client.
        if (
            self.is_async
            and self._graph_loop is None
            and (saver is None or saver_lacks(saver, None))
        ):
            self._graph_loop = running_loop()
        self._lock = threading.RLock()
        self._last: asyncio.Task[None] | None = None

    async def call(self, plain: Any, awaited: Any, *args: Any, **kwargs: Any) -> Any:
        """Call `awaited` for an async graph, and `plain` for a synchronous one."""
        return await awaited(*args, **kwargs) if self.is_async else plain(*args, **kwargs)

    def start(self, work: Work, *, only_reads: bool = False) -> None:
        """Run `work` now, or as a task if it needs the event loop that this call is blocking."""
        here = running_loop()
        if not self.is_async:
            with self._lock, suppress(StopIteration):
                work().send(None)
        elif here and (self._graph_loop is here or not (self._graph_loop or only_reads)):
            self._last = here.create_task(_after(self._last, work))
        else:
            with self._lock:
                self._wait_for(work, here)

    def _wait_for(self, work: Work, here: asyncio.AbstractEventLoop | None) -> None:
        home = self._graph_loop
        if home and not (here or home.is_running() or home.is_closed()):
            home.run_until_complete(work())
            return
        loop = home if home and home.is_running() else _spare_loop()
        future = asyncio.run_coroutine_threadsafe(work(), loop)
        try:
            future.result()
        finally:
            future.cancel()

    async def idle(self) -> None:
        """Wait until no work is left."""
        while self._last and not self._last.done():
            await asyncio.wait([self._last])


async def _after(earlier: asyncio.Task[None] | None, work: Work) -> None:
    if earlier and not earlier.done():
        await asyncio.wait([earlier])
    await work()


@cache
def _spare_loop() -> asyncio.AbstractEventLoop:
    """Return one shared loop, since a model's connections work only on the loop that made them."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="review panel", daemon=True).start()
    return loop
