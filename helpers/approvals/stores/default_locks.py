"""The lock that guards a thread when no store is given."""

import asyncio
import os
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver

from ..errors import ASYNC_SAVER, Refused
from ..outcome import Status
from ..runtime.valkey_keys import is_valkey
from .file_locks import FileBackedLock
from .locks import Lock
from .valkey_lock import ValkeyLock

# By name alone, since two checkpointer objects can stand for one database.
_holders: dict[str, Lock] = {}


def lock_for(name: str, saver: Any) -> Lock:
    """Return the lock.

    `saver` is None for a graph on a server, which refuses a second run itself.
    """
    if isinstance(saver, InMemorySaver | None):
        return Lock(name, _holders)
    return ValkeyLock(name, _holders, saver.client) if is_valkey(saver) else _SaverLock(name, saver)


class _SaverLock(FileBackedLock):
    """The same lock file that a store in the checkpointer's SQLite file would take."""

    def __init__(self, name: str, saver: Any) -> None:
        super().__init__(name, _holders)
        self._saver = saver

    def database_path(self) -> str:
        saver, query = self._saver, "PRAGMA database_list"
        if not isinstance(saver, SqliteSaver | AsyncSqliteSaver):
            raise Refused(
                f"Other processes can reach a {type(saver).__name__}, and the guard has no lock "
                "to keep them out. Pass store=open_store(...), the same one in every process.",
                Status.UNSUPPORTED,
            )
        if isinstance(saver, SqliteSaver):
            with saver.lock:
                return _resolved(saver.conn.execute(query).fetchall())

        if self.loop is None:
            raise Refused(ASYNC_SAVER, Status.UNSUPPORTED)

        async def ask() -> str:
            await saver.setup()
            return _resolved(await saver.conn.execute_fetchall(query))

        return asyncio.run_coroutine_threadsafe(ask(), saver.loop).result()


def _resolved(databases: Any) -> str:
    path = next(file for _, name, file in databases if name == "main")
    return str(path and os.path.realpath(path))
