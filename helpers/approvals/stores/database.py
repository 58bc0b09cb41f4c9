"""What the store needs from a database. `sqlite.py` and `postgres.py` supply what differs.

A store has one connection, which its checkpointer, trail, ledger and locks take in turn. Nobody
keeps it while waiting for a lock or a node, so any number of runs can share it.
"""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from langgraph.checkpoint.base import BaseCheckpointSaver

from ..errors import StoreError
from .locks import Lock

TIMEOUT_SECONDS = 10  # for a connection, and for a table that another program has locked


class Database(ABC):
    driver_error: type[Exception]
    writes_table: str  # where LangGraph's saver keeps a task's writes
    counter_type: str  # of a primary key that counts up by itself
    pause_trigger: Sequence[str]  # the statements that keep `hitl_open` in step with `writes_table`

    def __init__(self, name: str) -> None:
        self.name = name  # safe to show: it holds no password
        self.is_closed = False
        self.turn = threading.RLock()
        self.holders: dict[str, Lock] = {}

    @abstractmethod
    def session(self) -> AbstractContextManager[Any]:
        """Reserve the connection. It stays the same one throughout the block."""

    @abstractmethod
    def transaction(self) -> AbstractContextManager[None]:
        """Make the statements in the block take effect together, or not at all."""

    @abstractmethod
    def execute(self, statement: str, *values: Any) -> list[Any]:
        """Run a statement that has a ? for each value, and return its rows."""

    @abstractmethod
    def has_table(self, name: str) -> bool: ...

    @abstractmethod
    def lock(self, name: str) -> Lock: ...

    @abstractmethod
    def open_checkpointer(self) -> BaseCheckpointSaver[str]:
        """Return a checkpointer on this connection, with its tables made."""

    def making_tables(self) -> AbstractContextManager[None]:
        """Wrap the creation or upgrade of the tables.

        Afterwards, refuse any that cannot be used.
        """
        return self.explained()

    @abstractmethod
    def disconnect(self) -> None: ...

    def close(self) -> None:
        with self.turn:
            self.is_closed = True
            self.disconnect()

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's errors into `StoreError`, without the statement or its values."""
        self.check_open()
        try:
            yield
        except (OSError, self.driver_error) as error:
            said = " ".join(self.censor(str(error)).split())
            raise StoreError(f"The store at {self.name} cannot be used: {said}") from None

    def censor(self, text: str) -> str:
        return text

    def check_open(self) -> None:
        if self.is_closed:
            raise StoreError(f"The store at {self.name} is closed. Call open_store again.")


def starts_with(column: str, prefix: str) -> tuple[str, str]:
    """Return an SQL condition and its value. Unlike LIKE on SQLite, it respects letter case."""
    return f"substr({column}, 1, {len(prefix)}) = ?", prefix
