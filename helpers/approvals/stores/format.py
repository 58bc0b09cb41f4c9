"""The store's own tables. LangGraph's checkpointer keeps its tables beside them.

A store of any earlier format must open in every later release. So a change here raises `FORMAT`,
and comes with the step that upgrades the format before it.
"""

from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    func,
    inspect,
    select,
)

from ..errors import StoreError

FORMAT = 1

_tables = MetaData()

formats = Table("hitl_format", _tables, Column("version", Integer, nullable=False))

# `binds` is 1 for a decision and NULL for a refused attempt. NULLs never clash, so the constraint
# allows any number of attempts and one decision.
decisions = Table(
    "hitl_decisions",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("thread_id", Text, nullable=False),
    Column("interrupt_id", Text, nullable=False),
    Column("binds", Integer),
    Column("at", Text, nullable=False),
    Column("reviewer", Text),
    Column("issuer", Text),
    Column("gate", Text),
    Column("proposal", Text, nullable=False),
    Column("answer", Text, nullable=False),
    Column("refusal", Text),
    UniqueConstraint("thread_id", "interrupt_id", "binds"),
)

# Rows are only added. The newest step of a key says where it stands.
effects = Table(
    "hitl_effects",
    _tables,
    Column("key", Text, primary_key=True),
    Column("step", Integer, primary_key=True, autoincrement=False),
    Column("status", Text, nullable=False),
    Column("at", Text, nullable=False),
    Column("result", Text, nullable=False),
    Column("settled_by", Text),
    Column("note", Text, nullable=False),
)


def is_current(connection: Connection) -> bool:
    """Whether the tables are all there. Raise `StoreError` if a later release made them."""
    if not inspect(connection).has_table(formats.name):
        return False
    version = connection.scalar(select(func.max(formats.c.version)))
    if version is not None and version > FORMAT:
        raise StoreError(
            f"This store has format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade hitl-course. Nothing was changed."
        )
    return version == FORMAT


def create(connection: Connection) -> None:
    """Make what is missing. The format is written last, so a crash here does no harm."""
    _tables.create_all(connection)
    connection.execute(formats.insert().values(version=FORMAT))


def starts_with(text: ColumnElement[Any], prefix: str) -> ColumnElement[bool]:
    """An exact test. LIKE ignores case on SQLite."""
    return func.substr(text, 1, len(prefix)) == prefix
