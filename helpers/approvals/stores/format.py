"""The store's own tables. LangGraph's checkpointer keeps its tables beside them.

A store of any earlier format must open in every later release. So a new store is made by going
through every format in turn, and a change here is one more function in `_UPGRADES`.
"""

from langgraph.checkpoint.base import BaseCheckpointSaver

from ..errors import StoreError
from ..runtime.langgraph_internals import INTERRUPT
from .database import Database

TABLES_LOCK = "the store's tables"


def _format_1(database: Database) -> list[str]:
    return [
        "CREATE TABLE IF NOT EXISTS hitl_format (version INTEGER NOT NULL)",
        # `binds` is 1 for a decision and NULL for any other line. NULLs never clash, so the
        # constraint allows any number of attempts and one decision.
        f"""CREATE TABLE IF NOT EXISTS hitl_decisions (
            id {database.counter_type} NOT NULL PRIMARY KEY,
            thread_id TEXT NOT NULL, interrupt_id TEXT NOT NULL, binds INTEGER, at TEXT NOT NULL,
            reviewer TEXT, issuer TEXT, gate TEXT,
            proposal TEXT NOT NULL, answer TEXT NOT NULL, refusal TEXT,
            UNIQUE (thread_id, interrupt_id, binds))""",
        # The newest step of a key says where it stands.
        """CREATE TABLE IF NOT EXISTS hitl_effects (
            key TEXT NOT NULL, step INTEGER NOT NULL, status TEXT NOT NULL, at TEXT NOT NULL,
            result TEXT NOT NULL, settled_by TEXT, note TEXT NOT NULL,
            PRIMARY KEY (key, step))""",
    ]


def _format_2(database: Database) -> list[str]:
    return [
        "ALTER TABLE hitl_decisions ADD COLUMN kind TEXT NOT NULL DEFAULT 'answer'",
        # Each thread that has paused and is not known to have finished since. A trigger fills it,
        # so that a pause counts whichever program saved it.
        "CREATE TABLE hitl_open (thread_id TEXT NOT NULL PRIMARY KEY, checkpoint_id TEXT NOT NULL)",
        *database.pause_trigger,
        f"""INSERT INTO hitl_open SELECT thread_id, max(checkpoint_id) FROM {database.writes_table}
            WHERE channel = '{INTERRUPT}' AND checkpoint_ns = '' GROUP BY thread_id""",
    ]


_UPGRADES = (_format_1, _format_2)
FORMAT = len(_UPGRADES)


def version_of(database: Database) -> int:
    """Return the store's format, or 0 for none. Raise `StoreError` if a later release made it."""
    if not database.has_table("hitl_format"):
        return 0
    [(version,)] = database.execute("SELECT coalesce(max(version), 0) FROM hitl_format")
    if version > FORMAT:
        raise StoreError(
            f"This store has format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade hitl-course. Nothing was changed."
        )
    return int(version)


def make_tables(database: Database) -> BaseCheckpointSaver[str]:
    """Make or upgrade all the tables, and return their checkpointer. Hold `TABLES_LOCK`."""
    with database.making_tables():
        version_of(database)
        checkpointer = database.open_checkpointer()
        upgrade(database)
    return checkpointer


def upgrade(database: Database) -> None:
    """Bring the store to `FORMAT`, in one transaction, so that a crash here does no harm."""
    if missing := _UPGRADES[version_of(database) :]:
        with database.transaction():
            for statements in missing:
                for statement in statements(database):
                    database.execute(statement)
            database.execute("DELETE FROM hitl_format")
            database.execute("INSERT INTO hitl_format VALUES (?)", FORMAT)
