"""One database for checkpoints, decisions and effects, on SQLite or PostgreSQL."""

import os
import re
from pathlib import Path
from typing import Self
from weakref import WeakKeyDictionary

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from sqlalchemy import column, select, table

from helpers.settings import setting

from ..decisions import Decision
from ..errors import Refused, StoreError
from ..questions import thread_of
from . import format as store_format
from .database import Database
from .ledger import Ledger
from .sqlite import SqliteDatabase
from .trail import DatabaseTrail

_DEFAULT = Path(".hitl", "approvals.sqlite")
_POSTGRES = ("postgresql://", "postgres://")
_NOT_A_PATH = re.compile(r"\w\w:/|\w:\S*@\S+:\d|password\s*=|^:memory:$|^$", re.IGNORECASE)
_checkpoints = table("checkpoints", column("thread_id"))  # the same in both of LangGraph's savers
_homes: WeakKeyDictionary[BaseCheckpointSaver, str] = WeakKeyDictionary()


def open_store(location: str | os.PathLike[str] | None = None) -> "Store":
    """Open the store at a file path or a postgresql:// URL, making its tables if need be.

    The default is `HITL_DATABASE_URL`, or else `.hitl/approvals.sqlite` in the current folder.
    """
    if location is None:
        url = setting("HITL_DATABASE_URL")
        if url and not url.startswith(_POSTGRES):
            raise StoreError(
                "HITL_DATABASE_URL must start with postgresql://. Unset it for SQLite."
            )
        location = url or _DEFAULT
    database = _database(location)
    try:
        with database.connect() as connection:
            store_format.is_current(connection)  # a newer store is refused unchanged
        with database.lock("the store's tables"), database.connect() as connection:
            database.open_checkpointer()
            if not store_format.is_current(connection):
                store_format.create(connection)
    except BaseException:
        database.close()
        raise
    return Store(database)


def _database(location: str | os.PathLike[str]) -> Database:
    if not isinstance(location, str):
        return SqliteDatabase(Path(location))
    location = location.strip()
    if location.startswith(_POSTGRES):
        try:
            from .postgres import PostgresDatabase
        except ImportError:
            raise StoreError(
                "PostgreSQL needs this project's `postgres` extra. "
                "Start the course with: uv run --extra postgres hitl-course"
            ) from None
        return PostgresDatabase(location)
    if _NOT_A_PATH.search(location):
        # It is not repeated here, since it may hold a password.
        raise StoreError("A store's location must be a file path or a postgresql:// URL.")
    return SqliteDatabase(Path(location))


class Store:
    """What `open_store` returns. Compile a graph with its `checkpointer`."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.checkpointer: BaseCheckpointSaver = database.checkpointer
        self.ledger = Ledger(database)
        self.trail = DatabaseTrail(database)
        _homes[self.checkpointer] = database.name

    def audit(self, config: RunnableConfig, *, refused: bool = False) -> list[Decision]:
        """Return the thread's decisions, oldest first. `refused` adds the failed attempts."""
        return self.trail.read(thread_of(config), refused=refused)

    def forget(self, prefix: str) -> int:
        """Delete the threads, decisions and ledger keys that start with `prefix`. Count threads."""
        if not prefix:
            raise Refused("forget needs a prefix. An empty one would delete everyone's threads.")
        decisions, effects = store_format.decisions, store_format.effects
        thread_ids = self.thread_ids(prefix)
        for thread_id in thread_ids:
            with self.trail.lock(thread_id), self._database.explained():
                self.checkpointer.delete_thread(thread_id)
        with self._database.connect() as connection:
            for key in (decisions.c.thread_id, effects.c.key):
                connection.execute(key.table.delete().where(store_format.starts_with(key, prefix)))
        return len(thread_ids)

    def thread_ids(self, prefix: str) -> list[str]:
        thread_id = _checkpoints.c.thread_id
        query = select(thread_id).where(store_format.starts_with(thread_id, prefix)).distinct()
        with self._database.connect() as connection:
            return list(connection.scalars(query))

    def is_behind(self, checkpointer: BaseCheckpointSaver) -> bool:
        """Whether `checkpointer` came from this store, or from another opening of it."""
        return _homes.get(checkpointer) == self._database.name

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Store at {self._database.name}>"
