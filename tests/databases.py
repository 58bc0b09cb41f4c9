"""Fixtures that give a test a store of its own, once on SQLite and once on PostgreSQL."""

import os
from contextlib import contextmanager
from secrets import token_hex
from urllib.parse import urlsplit

import pytest


@contextmanager
def fresh_database():
    """Yield the URL of a new, empty database on the test server, and drop it afterwards."""
    import psycopg

    server = os.environ.get("HITL_TEST_POSTGRES_URL")
    if not server:
        pytest.fail("Set HITL_TEST_POSTGRES_URL to a server on which tests may create databases.")
    name = f"hitl_test_{token_hex(6)}"
    parts = urlsplit(server)
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield f"{parts.scheme}://{parts.netloc}/{name}?{parts.query}".removesuffix("?")
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres_url():
    """An empty PostgreSQL database. Mark the test `postgres`."""
    with fresh_database() as url:
        yield url


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def location(request, tmp_path):
    """Text that `open_store` takes, in this process or in another. Nothing is there yet."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return str(tmp_path / "승인 store" / "approvals.sqlite")


@pytest.fixture
def store(location):
    from helpers import open_store

    with open_store(location) as opened:
        yield opened
