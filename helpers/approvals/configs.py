"""The config under which a thread is read and resumed."""

from collections.abc import Mapping
from typing import Any

from langchain_core.runnables import RunnableConfig

from .errors import Refused
from .values import is_storable

_POSITION = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
_LIBRARY_KEYS = ("source", "step", "parents", "run_id", "thread_id", *_POSITION)
_LIBRARY_PREFIXES = ("ls_", "lc_", "langgraph_")


def thread_of(config: RunnableConfig) -> str:
    """Return the thread id as text, which is how checkpointers keep it."""
    match config:
        case {"configurable": {"thread_id": thread_id}} if thread_id is not None:
            if not is_storable(str(thread_id)):
                raise Refused(f"The thread id {thread_id!r} holds a character that is not text.")
            return str(thread_id)
    raise Refused('The config needs a thread id: {"configurable": {"thread_id": "..."}}.')


def latest(config: RunnableConfig) -> RunnableConfig:
    """Return `config` aimed at the thread's newest checkpoint. An old one would replay effects."""
    thread_id = thread_of(config)
    rest = {key: value for key, value in config["configurable"].items() if key not in _POSITION}
    return {**config, "configurable": {**rest, "thread_id": thread_id}}


def as_paused(config: RunnableConfig, metadata: Mapping[str, Any]) -> RunnableConfig:
    """Add the `configurable` values that the thread paused with, where `config` has none.

    A checkpoint's metadata keeps those that are text, numbers or booleans.
    """
    kept = {
        key: value
        for key, value in metadata.items()
        if isinstance(value, str | int | float)
        and key not in _LIBRARY_KEYS
        and key not in config.get("metadata", ())
        and not key.startswith(_LIBRARY_PREFIXES)
    }
    return {**config, "configurable": kept | config["configurable"]}
