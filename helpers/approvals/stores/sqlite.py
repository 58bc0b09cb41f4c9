"""A store in one SQLite file, with lock files in a folder beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from weakref import finalize

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.sqlite import SqliteSaver

from ..runtime.langgraph_internals import INTERRUPT
from . import database
from .checkpointer import ENDS_STEP, StoreCheckpointer
from .file_locks import FileBackedLock
from .locks import Lock


class SqliteDatabase(database.Database):
    driver_error = sqlite3.Error
    writes_table = "writes"
    counter_type = "INTEGER"
    pause_trigger = (
        f"""CREATE TRIGGER hitl_paused AFTER INSERT ON writes
        WHEN NEW.channel = '{INTERRUPT}' AND NEW.checkpoint_ns = '' BEGIN
            DELETE FROM hitl_open WHERE thread_id = NEW.thread_id;
            INSERT INTO hitl_open VALUES (NEW.thread_id, NEW.checkpoint_id);
        END""",
    )

    def __init__(self, path: Path) -> None:
        path = path.expanduser().resolve()  # two spellings of one file must share their locks
        super().__init__(str(path))
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            self.connection = sqlite3.connect(
                path, timeout=database.TIMEOUT_SECONDS, check_same_thread=False
            )
        # A store that is dropped without close(), as when a cell runs again, lets go as well.
        finalize(self, self.connection.close)

    @contextmanager
    def session(self) -> Iterator[sqlite3.Connection]:
        with self.turn:
            yield self.connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.explained(), self.turn, self.connection:
            if not self.connection.in_transaction:  # an inner block commits the outer one's work
                self.connection.execute("BEGIN IMMEDIATE")
            yield

    def execute(self, statement: str, *values: Any) -> list[Any]:
        with self.explained(), self.turn:
            if self.connection.in_transaction:
                return self.connection.execute(statement, values).fetchall()
            with self.connection:
                return self.connection.execute(statement, values).fetchall()

    def has_table(self, name: str) -> bool:
        return bool(self.execute("SELECT 1 FROM sqlite_master WHERE name = ?", name))

    def lock(self, name: str) -> Lock:
        return _FileLock(name, self)

    def open_checkpointer(self) -> StoreCheckpointer:
        checkpointer = SqliteCheckpointer(self)
        checkpointer.setup()
        return checkpointer

    def disconnect(self) -> None:
        self.connection.close()


class SqliteCheckpointer(StoreCheckpointer, SqliteSaver):
    def __init__(self, database: SqliteDatabase) -> None:
        super().__init__(database.connection)
        self.database, self.lock = database, database.turn  # type: ignore[assignment]

    def put_writes(
        self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = ""
    ) -> None:
        """Commit the writes, but leave the flush to disk to the checkpoint that ends the step.

        That saves one wait for the disk, and a killed process still loses nothing.
        """
        if ENDS_STEP not in config["configurable"]:
            return super().put_writes(config, writes, task_id, task_path)
        with self.database.session() as connection:
            connection.execute("PRAGMA synchronous = NORMAL")
            try:
                super().put_writes(config, writes, task_id, task_path)
            finally:
                connection.execute("PRAGMA synchronous = FULL")


class _FileLock(FileBackedLock):
    def __init__(self, name: str, database: SqliteDatabase) -> None:
        super().__init__(name, database.holders)
        self._database = database

    def database_path(self) -> str:
        self._database.check_open()
        return self._database.name
