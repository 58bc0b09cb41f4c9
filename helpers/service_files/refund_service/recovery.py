"""Finishing the runs that were answered, and then stopped by an error or a crash."""

import asyncio
import logging

from hitl_guard import Waiting, ainbox, arecover
from langgraph.pregel import Pregel

from .reports import PREFIX

SECONDS_BETWEEN_ROUNDS = 15
AT_ONCE = 10


async def keep_recovering(graph: Pregel) -> None:
    places = asyncio.Semaphore(AT_ONCE)

    async def recover(row: Waiting) -> None:
        async with places:
            outcome = await arecover(graph, row.config)
        if outcome.status != "not_pending":  # or else its own run has finished it meanwhile
            logging.warning("%s: %s", row.thread_id, outcome.reason)

    while True:
        try:
            stalled = await ainbox(graph, prefix=PREFIX, stalled=True)
            await asyncio.gather(*[recover(row) for row in stalled])
        except Exception:
            logging.exception("Recovery failed. The next round tries again.")
        await asyncio.sleep(SECONDS_BETWEEN_ROUNDS)
