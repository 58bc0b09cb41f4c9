"""A thread's lock in the Redis or Valkey server that holds its checkpoints."""

import asyncio
import inspect
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ..errors import ASYNC_SAVER, Refused, StoreError
from ..outcome import Status
from ..runtime import valkey_keys
from .locks import Lock

LEASE_SECONDS = 30.0  # how long the lock outlives a process that was killed


class ValkeyLock(Lock):
    """The client's own lock, which a background thread renews for as long as it is held."""

    can_be_lost = True

    def __init__(self, name: str, holders: dict[str, Lock], client: Any) -> None:
        super().__init__(name, holders)
        key = f"hitl-lock:{self.digest.hex()}"
        self._lock = client.lock(key, timeout=LEASE_SECONDS, blocking=False, thread_local=False)
        self._released: threading.Event | None = None

    def acquire_across_processes(self) -> bool:
        if not self._call(self._lock.acquire):
            return False
        self._released = threading.Event()
        threading.Thread(target=self._renew, args=[self._released], daemon=True).start()
        return True

    def release_across_processes(self) -> None:
        if self._released:
            self._released.set()
            with suppress(StoreError, RuntimeError):  # it then ends with its lease
                self._call(self._lock.release)

    def is_lost(self) -> bool:
        return not self._call(self._lock.owned)

    def _renew(self, released: threading.Event) -> None:
        while not released.wait(LEASE_SECONDS / 6):
            with suppress(StoreError, RuntimeError):  # the run finds out before its next step
                self._call(self._lock.reacquire)

    @valkey_keys.explained()
    def _call(self, method: Callable[[], Any]) -> Any:
        if not inspect.iscoroutinefunction(self._lock.acquire):
            return method()
        if self.loop is None:
            raise Refused(ASYNC_SAVER, Status.UNSUPPORTED)

        async def awaited() -> Any:
            return await method()

        return asyncio.run_coroutine_threadsafe(awaited(), self.loop).result()
