"""A store in a PostgreSQL database, with advisory locks."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from weakref import finalize

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.conninfo import conninfo_to_dict
from psycopg_pool import ConnectionPool
from sqlalchemy import BigInteger, Connection, create_engine, func, literal, select
from sqlalchemy.exc import SQLAlchemyError

from ..errors import StoreError
from . import database, locks

# With an "@" anywhere else, the driver would take part of the password for a host, and repeat it.
_WELL_FORMED = re.compile(r"\w+://([^@/]*@)?[^@]*")


class PostgresDatabase(database.Database):
    driver_error = psycopg.Error

    def __init__(self, url: str) -> None:
        given = _parse(url)
        self._password = given.get("password")
        where = {"host": "", "port": 5432, "dbname": ""} | given
        seconds = database.TIMEOUT_SECONDS
        self._settings = {
            "connect_timeout": seconds,
            "tcp_user_timeout": seconds * 1000,
            "keepalives_idle": seconds,
            **given,
            "options": f"-c lock_timeout={seconds}s {given.get('options', '')}",
        }
        engine = create_engine(
            "postgresql+psycopg://",
            connect_args=self._settings,
            isolation_level="AUTOCOMMIT",
            max_overflow=-1,  # a held lock keeps a connection, and must not starve other threads
            pool_pre_ping=True,
        )
        super().__init__("postgresql://{host}:{port}/{dbname}".format(**where), engine)

    def open_checkpointer(self) -> None:
        # The saver uses one connection at a time. The pool replaces it after a server restart.
        pool: Any = ConnectionPool(
            kwargs={**self._settings, "autocommit": True},
            min_size=1,
            num_workers=1,
            timeout=database.TIMEOUT_SECONDS,
            check=ConnectionPool.check_connection,
            open=True,
        )
        self.checkpointer = PostgresSaver(pool)
        self.cleanup.callback(finalize(self.checkpointer, pool.close))
        self.checkpointer.setup()

    @contextmanager
    def try_lock(self, digest: bytes, seconds: float) -> Iterator[bool]:
        key = literal(int.from_bytes(digest[:8], signed=True), BigInteger)
        with self.explained():
            connection = self.engine.connect()
        with connection:
            try:
                with self.explained():
                    is_held = _poll(connection, key, seconds)
                yield is_held
            finally:
                with suppress(SQLAlchemyError):  # a lost connection has released its lock
                    connection.execute(select(func.pg_advisory_unlock_all()))

    def censor(self, text: str) -> str:
        return text.replace(self._password, "***") if self._password else text


def _poll(connection: Connection, key: Any, seconds: float) -> bool:
    """Ask again and again. Waiting inside the server would deadlock with the saver's setup."""
    deadline = time.monotonic() + seconds
    while not connection.scalar(select(func.pg_try_advisory_lock(key))):
        if time.monotonic() >= deadline:
            return False
        time.sleep(locks.POLL_SECONDS)
    return True


def _parse(url: str) -> dict[str, Any]:
    if _WELL_FORMED.fullmatch(url):
        with suppress(psycopg.Error, UnicodeError):  # their messages quote the URL
            return conninfo_to_dict(url)
    raise StoreError(
        "The database URL is not valid. Write postgresql://user:password@host:port/database, "
        "and in the password write %40 for @, %2F for /, %25 for % and %20 for a space."
    )
