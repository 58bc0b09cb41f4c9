"""What the store needs from a database. `sqlite.py` and `postgres.py` supply what differs."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any
from weakref import finalize

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError

from ..errors import StoreError
from . import locks

TIMEOUT_SECONDS = 10  # for a connection, and for a table that another program has locked


class Database(ABC):
    checkpointer: Any
    driver_error: type[Exception]

    def __init__(self, name: str, engine: Engine) -> None:
        self.name = name  # safe to show: it holds no password
        self.engine = engine
        self.is_closed = False
        # A store that is dropped without close(), as when a cell runs again, lets go as well.
        self.cleanup = ExitStack()
        self.cleanup.callback(finalize(self, engine.dispose))

    @abstractmethod
    def try_lock(self, digest: bytes, seconds: float) -> AbstractContextManager[bool]:
        """Hold a lock that dies with its process. Yield False if it stayed taken for `seconds`."""

    @abstractmethod
    def open_checkpointer(self) -> None:
        """Set `checkpointer`, with its tables made."""

    def close(self) -> None:
        self.is_closed = True
        self.cleanup.close()

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        self._check_open()
        with self.try_lock(locks.digest(name), locks.WAIT_SECONDS) as is_held:
            if not is_held:
                raise locks.busy(name)
            yield

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """Yield a connection on which each statement commits by itself."""
        with self.explained(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turn the driver's errors into `StoreError`, without the statement or its values."""
        self._check_open()
        try:
            yield
        except (DBAPIError, OSError, self.driver_error) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            said = " ".join(self.censor(str(cause)).split())
            raise StoreError(f"The store at {self.name} cannot be used: {said}") from None

    def censor(self, text: str) -> str:
        return text

    def _check_open(self) -> None:
        if self.is_closed:
            raise StoreError(f"The store at {self.name} is closed. Call open_store again.")
