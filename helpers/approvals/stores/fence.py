"""Stopping a run whose lock was lost, in the places where the store's checkpointer cannot."""

from copy import copy
from typing import Any

from ..sync_async import in_pool
from .checkpointer import StoreCheckpointer
from .locks import Lock


def fenced(saver: Any, lock: Lock) -> Any:
    """Return a saver that saves no step without `lock`.

    A late checkpoint would become the newest, and undo what the next holder has done.
    """
    if not lock.can_be_lost or isinstance(saver, StoreCheckpointer):
        return saver

    def blocking(method: Any) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            lock.check()
            return method(*args, **options)

        return call

    def awaited(method: Any) -> Any:
        async def call(*args: Any, **options: Any) -> Any:
            await in_pool(lock.check)
            return await method(*args, **options)

        return call

    twin = copy(saver)
    twin.get_tuple, twin.put = blocking(saver.get_tuple), blocking(saver.put)
    twin.aget_tuple, twin.aput = awaited(saver.aget_tuple), awaited(saver.aput)
    twin.with_allowlist = lambda allowed: fenced(saver.with_allowlist(allowed), lock)
    return twin
