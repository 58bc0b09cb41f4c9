"""The list of requests. One reader serves all the watchers of a worker, however many they are."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator

from hitl_guard import Reviewer, Store
from langgraph.pregel import Pregel

from .agent import Json
from .reports import PREFIX, read_report
from .rules import sees_everything

FINISHED_SHOWN = 20
FRESH_SECONDS = 0.5


def has_an_unpaid_approval(report: Json) -> bool:
    return any(refund["state"] in ["approved", "refused"] for refund in report["refunds"])


class Board:
    """It reads the store, because another worker may have changed a request."""

    def __init__(self, graph: Pregel, store: Store) -> None:
        self.graph, self.store = graph, store
        self.watchers = 0
        self._reports: dict[str, Json] = {}
        self._lists: dict[str | None, str] = {}  # as JSON, by author; None is the whole list
        self._reading = asyncio.Lock()
        self._changed = asyncio.Event()
        self._read_at = self._fresh_until = 0.0
        self._is_down = False

    async def refresh(self, unless_fresh: bool = False) -> None:
        """Read the store. Callers who wait together share one reading."""
        asked = time.monotonic()
        async with self._reading:
            began = time.monotonic()
            if asked < self._read_at or (unless_fresh and began < self._fresh_until):
                return
            reports = await asyncio.to_thread(self._read)
            # A long list is read less often, so that reading takes at most a fifth of the time.
            ended = time.monotonic()
            self._fresh_until = ended + max(FRESH_SECONDS, 4 * (ended - began))
            self._read_at, self._is_down = began, False
            if reports != self._reports:
                self._reports, self._lists = reports, {}
                self._wake_watchers()

    def list_for(self, user: Reviewer) -> str:
        """Return JSON: the user's open requests, oldest first, and then the last finished ones."""
        author = None if sees_everything(user) else user.subject
        if author not in self._lists:
            seen = [one for one in self._reports.values() if author in (None, one["author"])]
            still_open = [one for one in seen if not one["finished"]]
            finished = [one for one in seen if one["finished"]]
            still_open.sort(key=lambda one: one["submitted_at"])
            finished.sort(key=lambda one: one["changed_at"], reverse=True)
            older = [one for one in finished[FINISHED_SHOWN:] if has_an_unpaid_approval(one)]
            self._lists[author] = json.dumps(still_open + finished[:FINISHED_SHOWN] + older)
        return self._lists[author]

    async def watch(self, user: Reviewer) -> AsyncIterator[str]:
        """Yield the user's list whenever it changes, until the token expires or the store fails."""
        last = None
        while not self._is_down and (seconds := user.expires_at.timestamp() - time.time()) > 0:
            changed = self._changed
            if (news := self.list_for(user)) != last:
                last = news
                yield news
            try:
                await asyncio.wait_for(changed.wait(), seconds)
            except TimeoutError:
                return

    async def keep_fresh(self) -> None:
        while True:
            await asyncio.sleep(0.1)
            try:
                if self.watchers:
                    await self.refresh(unless_fresh=True)
            except Exception:
                logging.exception("The list of requests could not be read.")
                self._is_down, self._fresh_until = True, 0
                self._wake_watchers()

    def _wake_watchers(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _read(self) -> dict[str, Json]:
        reports = {}
        for thread_id in self.store.thread_ids(PREFIX):
            request_id = thread_id.removeprefix(PREFIX)
            report = self._reports.get(request_id)
            if not (report and report["finished"]):  # a finished request never changes
                report = read_report(self.graph, self.store, request_id)
            if report:
                reports[request_id] = report
        return reports
