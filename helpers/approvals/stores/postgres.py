"""A store in a PostgreSQL database, with advisory locks.

The locks belong to the connection that also writes the checkpoints. So a run whose lock went with
a dropped connection finds that out when it saves its step, before the next one begins.
"""

import re
import selectors
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from weakref import finalize

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from ..errors import StoreError
from ..langgraph_internals import INTERRUPT
from ..steps import in_pool
from . import database
from .checkpointer import StoreCheckpointer
from .locks import Lock

# With an "@" anywhere else, the driver would take part of the password for a host, and repeat it.
_WELL_FORMED = re.compile(r"\w+://([^@/]*@)?[^@]*")
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class PostgresDatabase(database.Database):
    driver_error = psycopg.Error
    writes_table = "checkpoint_writes"
    counter_type = "SERIAL"
    pause_trigger = (
        """CREATE OR REPLACE FUNCTION hitl_paused() RETURNS trigger
        LANGUAGE plpgsql SET search_path FROM CURRENT AS $$ BEGIN
            INSERT INTO hitl_open VALUES (NEW.thread_id, NEW.checkpoint_id)
            ON CONFLICT (thread_id) DO UPDATE SET checkpoint_id = NEW.checkpoint_id;
            RETURN NULL;
        END $$""",
        f"""CREATE TRIGGER hitl_paused AFTER INSERT OR UPDATE ON checkpoint_writes FOR EACH ROW
        WHEN (NEW.channel = '{INTERRUPT}' AND NEW.checkpoint_ns = '')
        EXECUTE FUNCTION hitl_paused()""",
    )

    def __init__(self, url: str) -> None:
        given = _parse(url)
        self._password = given.get("password")
        where = {"host": "", "port": 5432, "dbname": ""} | given
        super().__init__("postgresql://{host}:{port}/{dbname}".format(**where))
        seconds = database.TIMEOUT_SECONDS
        self._settings: dict[str, Any] = {
            "connect_timeout": seconds,
            "tcp_user_timeout": seconds * 1000,
            "keepalives_idle": seconds,
            **given,
            "autocommit": True,
        }
        self.connection: Any = None
        self._is_in_use = False

    @contextmanager
    def session(self) -> Iterator[psycopg.Connection]:
        with self.turn:
            was_in_use = self._is_in_use
            try:
                if not was_in_use and not self._is_sound():
                    self._connect()
                self._is_in_use = True
                yield self.connection
            finally:
                self._is_in_use = was_in_use

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.explained(), self.session() as connection, connection.transaction():
            yield

    def execute(self, statement: str, *values: Any) -> list[Any]:
        with self.explained(), self.session() as connection:
            cursor = connection.execute(statement.replace("?", "%s"), values or None)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def has_table(self, name: str) -> bool:
        return self.execute("SELECT to_regclass(?)", name) != [(None,)]

    def lock(self, name: str) -> Lock:
        return _AdvisoryLock(name, self)

    def open_checkpointer(self) -> StoreCheckpointer:
        checkpointer = PostgresCheckpointer(self)
        checkpointer.setup()
        return checkpointer

    def disconnect(self) -> None:
        if self.connection is not None:
            self._close_connection()

    def censor(self, text: str) -> str:
        return text.replace(self._password, "***") if self._password else text

    def is_alive(self, connection: psycopg.Connection | None) -> bool:
        """A server that drops a connection says so, and that can be seen with no request."""
        if connection is None:
            return False
        with suppress(psycopg.Error, OSError), _Selector() as selector:
            selector.register(connection.pgconn.socket, selectors.EVENT_READ)
            if selector.select(0):  # or else it is the reply to another thread
                with self.turn:
                    connection.execute("")
        return not connection.closed

    def _is_sound(self) -> bool:
        connection = self.connection
        is_idle = connection and connection.pgconn.transaction_status == TransactionStatus.IDLE
        return bool(is_idle) and self.is_alive(connection)

    def _connect(self) -> None:
        self.check_open()
        self.disconnect()
        connection = psycopg.connect(**self._settings)
        try:
            self._check_own_session(connection)
            if connection.execute("SHOW lock_timeout").fetchone() == ("0",):
                connection.execute(f"SET lock_timeout = '{database.TIMEOUT_SECONDS:d}s'")
        except BaseException:
            connection.close()
            raise
        # A store that is dropped without close(), as when a cell runs again, lets go as well.
        self.connection, self._close_connection = connection, finalize(self, connection.close)

    def _check_own_session(self, connection: psycopg.Connection) -> None:
        """Behind a pooler, make sure that a second client is never given this one's session."""
        session = _session_of(connection)
        if session == connection.info.backend_pid:  # a pooler makes this number up
            return
        with psycopg.connect(**self._settings) as other:
            for _ in range(4):
                with other.transaction():
                    if _session_of(other) == session or _session_of(connection) != session:
                        raise StoreError(
                            f"The store at {self.name} is behind a pooler in transaction mode, "
                            "where its locks would not hold. Connect to PostgreSQL directly, "
                            "or through a pool with pool_mode=session."
                        )


class PostgresCheckpointer(StoreCheckpointer, PostgresSaver):
    database: PostgresDatabase

    def __init__(self, database: PostgresDatabase) -> None:
        super().__init__(database.connection)
        self.database, self.lock = database, database.turn  # type: ignore[assignment]

    @property
    def conn(self) -> Any:
        with self.database.session() as connection:
            return connection

    @conn.setter
    def conn(self, _: Any) -> None:
        """The database replaces a dropped connection, so the saver keeps none of its own."""

    async def aprune(self, thread_ids: Sequence[str], *, strategy: str = "keep_latest") -> None:
        await in_pool(self.prune, thread_ids, strategy=strategy)


class _AdvisoryLock(Lock):
    can_be_lost = True

    def __init__(self, name: str, database: PostgresDatabase) -> None:
        super().__init__(name, database.holders)
        self._database = database
        self._key = int.from_bytes(self.digest[:8], signed=True)
        self._taken_on: Any = None

    def take_from_others(self) -> bool:
        """Only try. To wait inside the server would keep the connection from everyone else."""
        with self._database.explained(), self._database.session() as connection:
            self._taken_on = connection  # first, so that an interrupt leaves no lock behind
            [(is_taken,)] = self._database.execute("SELECT pg_try_advisory_lock(?)", self._key)
            self._taken_on = connection if is_taken else None
            return bool(is_taken)

    def give_to_others(self) -> None:
        with self._database.turn:
            connection, self._taken_on = self._taken_on, None
            if connection is None or connection.closed:
                return
            try:
                connection.execute("SELECT pg_advisory_unlock(%s)", [self._key])
            except psycopg.Error:
                connection.close()  # which releases it too

    def is_lost(self) -> bool:
        return not self._database.is_alive(self._taken_on)


def _session_of(connection: psycopg.Connection) -> int:
    [(number,)] = connection.execute("SELECT pg_backend_pid()", prepare=False)
    return int(number)


def _parse(url: str) -> dict[str, Any]:
    if _WELL_FORMED.fullmatch(url):
        with suppress(psycopg.Error, UnicodeError):  # their messages quote the URL
            return conninfo_to_dict(url)
    raise StoreError(
        "The database URL is not valid. Write postgresql://user:password@host:port/database, "
        "and in the password write %40 for @, %2F for /, %25 for % and %20 for a space."
    )
