"""A store in one SQLite file, with lock files in a folder beside it."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from weakref import finalize

from filelock import FileLock, Timeout
from langgraph.checkpoint.sqlite import SqliteSaver
from sqlalchemy import QueuePool, create_engine

from . import database, locks


class SqliteDatabase(database.Database):
    driver_error = sqlite3.Error

    def __init__(self, path: Path) -> None:
        path = path.expanduser().resolve()  # two spellings of one file must share their locks
        self._locks = Path(f"{path}.locks")
        self._connect = partial(
            sqlite3.connect, path, timeout=database.TIMEOUT_SECONDS, check_same_thread=False
        )
        engine = create_engine(
            "sqlite://", creator=self._connect, poolclass=QueuePool, isolation_level="AUTOCOMMIT"
        )
        super().__init__(str(path), engine)
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)

    def open_checkpointer(self) -> None:
        connection = self._connect()
        self.checkpointer = SqliteSaver(connection)
        self.cleanup.callback(finalize(self.checkpointer, connection.close))
        self.checkpointer.setup()

    @contextmanager
    def try_lock(self, digest: bytes, seconds: float) -> Iterator[bool]:
        # A soft lock would outlive a killed process.
        lock = FileLock(self._locks / digest.hex()[:32], fallback_to_soft=False)
        with self.explained(), suppress(Timeout):
            lock.acquire(seconds, locks.POLL_SECONDS)
        try:
            yield lock.is_locked
        finally:
            lock.release()
