"""The config under which a thread is read and resumed."""

from collections.abc import Mapping
from typing import Any, cast

from langchain_core.runnables import RunnableConfig

from .errors import Refused
from .values import is_storable

_POSITION = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
# The guard's own keys in a run's metadata, which its checkpoints keep too.
AUTHORS, REVIEWER, DECISION = _OWN_KEYS = "hitl_authors", "hitl_reviewer", "hitl_decision"
_LIBRARY_KEYS = ("source", "step", "parents", "run_id", "thread_id", *_POSITION, *_OWN_KEYS)
_LIBRARY_PREFIXES = ("ls_", "lc_", "langgraph_", "__")
_SETTINGS = "hitl_configurable"


def thread_of(config: RunnableConfig) -> str:
    """Return the thread id as text, which is how checkpointers keep it."""
    match config:
        case {"configurable": {"thread_id": thread_id}} if thread_id is not None:
            if not is_storable(str(thread_id)):
                raise Refused(f"The thread id {thread_id!r} holds a character that is not text.")
            return str(thread_id)
    raise Refused('The config needs a thread id: {"configurable": {"thread_id": "..."}}.')


def latest(config: RunnableConfig) -> RunnableConfig:
    """Return `config` for the thread's newest checkpoint.

    An older one would repeat side effects.
    """
    thread_id = thread_of(config)

    def without(given: Any, *keys: str) -> Any:
        return {key: value for key, value in given.items() if key not in (*keys, AUTHORS)}

    # LangGraph reads these keys at the config's top level too. Only the guard may name authors.
    cleaned = without(config, "thread_id", *_POSITION)
    if config.get("metadata"):
        cleaned["metadata"] = without(config["metadata"])
    settings = {**without(config["configurable"], *_POSITION), "thread_id": thread_id}
    return cast(RunnableConfig, {**cleaned, "configurable": settings})


def names_a_position(config: RunnableConfig | None) -> bool:
    settings: dict[str, Any] = {**(config or {}).get("configurable", {}), **(config or {})}
    return any(settings.get(key) for key in _POSITION)


def settings_to_keep(config: RunnableConfig) -> dict[str, Any]:
    """Return checkpoint metadata that lists which saved values came from `configurable`."""
    settings = _simple(config.get("configurable", {}))
    return {_SETTINGS: settings} if settings or _simple(config.get("metadata", {})) else {}


def as_paused(config: RunnableConfig, metadata: Mapping[str, Any]) -> RunnableConfig:
    """Add the `configurable` values that the thread paused with, where `config` has none.

    A checkpoint's metadata keeps those that are text, numbers or booleans. Only a store's
    checkpointer tells them from the run's own `metadata`.
    """
    if (kept := metadata.get(_SETTINGS)) is None:
        kept = {k: v for k, v in _simple(metadata).items() if k not in config.get("metadata", ())}
    return {**config, "configurable": kept | config["configurable"]}


def in_doubt(config: RunnableConfig, metadata: Mapping[str, Any], graph: Any) -> list[str]:
    """Return the graph's settings that a saved value would override, if it is not just metadata."""
    own = (getattr(graph, "config", None) or {}).get("configurable", {})
    if not own or _SETTINGS in metadata:
        return []
    restored = as_paused(config, metadata)["configurable"]
    return sorted(
        key
        for key in own.keys() - config["configurable"]
        if restored.get(key, own[key]) != own[key]
    )


def _simple(values: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: value.replace("\0", "") if isinstance(value, str) else value  # as LangGraph saves it
        for key, value in values.items()
        if isinstance(value, str | int | float)
        and key not in _LIBRARY_KEYS
        and not key.startswith(_LIBRARY_PREFIXES)
    }
