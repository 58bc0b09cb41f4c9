"""One database for checkpoints, decisions and effects, on SQLite or PostgreSQL."""

import asyncio
import os
import re
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver

from ..configs import thread_of
from ..decisions import Decision
from ..errors import StoreError
from .checkpointer import StoreCheckpointer
from .database import Database
from .deletion import Deletion, ThreadId
from .format import TABLES_LOCK, make_tables, version_of
from .ledger import Ledger
from .sqlite import SqliteDatabase
from .student import Student, find_student
from .trail import DatabaseTrail

if TYPE_CHECKING:
    from .postgres import PostgresDatabase

_DEFAULT = Path(".hitl", "approvals.sqlite")
_POSTGRES = ("postgresql://", "postgres://")
_NOT_A_PATH = re.compile(r"\w\w:/|\w:\S*@\S+:\d|password\s*=|^:memory:$|^$", re.IGNORECASE)


def open_store(location: str | os.PathLike[str] | None = None) -> "Store":
    """Open the store at a file path or a postgresql:// URL, making its tables if need be.

    The default is `HITL_DATABASE_URL`, or else `.hitl/approvals.sqlite` in the current folder.
    On a JupyterHub, or in a lesson folder, that URL leads to a schema of the student's own.
    """
    if location is None:
        return open_default_store(os.environ.get("HITL_DATABASE_URL", "").strip())
    return _open(_database(location))


def open_default_store(url: str | None) -> "Store":
    """Open the default store, given the value of `HITL_DATABASE_URL`."""
    if not url:
        return _open(_database(_DEFAULT))
    if not url.startswith(_POSTGRES):
        raise StoreError("HITL_DATABASE_URL must start with postgresql://. Unset it for SQLite.")
    return _open(_database(url), find_student())


def _open(database: Database, student: Student | None = None) -> "Store":
    try:
        if student:
            from .student_schema import open_for  # it needs the `postgres` extra

            return Store(database, open_for(student, cast("PostgresDatabase", database)))
        version_of(database)  # a newer store is refused before anything is written
        with database.lock(TABLES_LOCK).held():
            return Store(database, make_tables(database))
    except BaseException:
        database.close()
        raise


def _database(location: str | os.PathLike[str]) -> Database:
    if not isinstance(location, str):
        return SqliteDatabase(Path(location))
    location = location.strip()
    if location.startswith(_POSTGRES):
        try:
            from .postgres import PostgresDatabase
        except ImportError:
            raise StoreError(
                "PostgreSQL needs this project's `postgres` extra. Install it, "
                "or start the course with: uv run --extra postgres hitl-course"
            ) from None
        return PostgresDatabase(location)
    if _NOT_A_PATH.search(location):
        # It is not repeated here, since it may hold a password.
        raise StoreError("A store's location must be a file path or a postgresql:// URL.")
    return SqliteDatabase(Path(location))


class Store:
    """What `open_store` returns. Compile a graph with its `checkpointer`."""

    def __init__(self, database: Database, checkpointer: BaseCheckpointSaver) -> None:
        self._database = database
        self.checkpointer = checkpointer
        self.ledger = Ledger(database)
        self.trail = DatabaseTrail(database)

    def audit(
        self, config: RunnableConfig | None = None, *, refused: bool = False
    ) -> list[Decision]:
        """Return the decisions of one thread, or of all, oldest first.

        `refused` adds the failed attempts.
        """
        return self.trail.read(None if config is None else thread_of(config), refused=refused)

    def delete_thread(
        self, thread_id: ThreadId, *, graph: Any = None, missing_ok: bool = False
    ) -> None:
        """Delete one thread, even if it waits: its checkpoints, audit trail and effects' results.

        Pass `graph` if it saves on another checkpointer. If the checkpoints are not found, this
        raises and deletes nothing, unless `missing_ok`. Ledger keys stay, so no effect runs again.
        """
        Deletion(self.checkpointer, graph).delete_thread(thread_id, missing_ok)

    async def adelete_thread(
        self, thread_id: ThreadId, *, graph: Any = None, missing_ok: bool = False
    ) -> None:
        """The async form of `delete_thread`."""
        deletion = Deletion(self.checkpointer, graph, asyncio.get_running_loop())
        await asyncio.to_thread(deletion.delete_thread, thread_id, missing_ok)

    def purge(self, *, older_than: timedelta, graph: Any = None) -> list[str]:
        """Delete each finished thread that has been idle for `older_than`, and return their ids.

        A thread stays if it waits, has stalled, is running or has an unknown effect. With `graph`,
        the threads of its checkpointer are included.
        """
        return Deletion(self.checkpointer, graph).purge(older_than)

    async def apurge(self, *, older_than: timedelta, graph: Any = None) -> list[str]:
        """The async form of `purge`."""
        deletion = Deletion(self.checkpointer, graph, asyncio.get_running_loop())
        return await asyncio.to_thread(deletion.purge, older_than)

    def forget(self, prefix: str) -> int:
        """Delete all threads, decisions and ledger keys that start with `prefix`. Count threads.

        This resets a lesson or a test: waiting threads go too, and their effects can run again.
        """
        return Deletion(self.checkpointer).forget(prefix)

    def thread_ids(self, prefix: str) -> list[str]:
        return cast(StoreCheckpointer, self.checkpointer).thread_ids(prefix)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self._database.name}>"
