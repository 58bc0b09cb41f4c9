"""Every private name of LangGraph that this project relies on, and what each is needed for.

LangGraph's public state cannot say whether a listed question has had its answer, loses sight of a
subgraph that a node picks at run time, and raises on a state that does not validate. So the guard
reads checkpoints itself. `test_langgraph_internals.py` fails when one of these names changes.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

from langchain_core.runnables import RunnableConfig
from langgraph._internal._config import ensure_config
from langgraph._internal._constants import (
    CONFIG_KEY_CACHE,
    CONFIG_KEY_CHECKPOINTER,
    CONFIG_KEY_RUNTIME,
    CONFIG_KEY_TASK_ID,
    ERROR,
    ERROR_SOURCE_NODE,
    INPUT,
    INTERRUPT,
    NULL_TASK_ID,
    PULL,
    PUSH,
    RESUME,
    TASKS,
)
from langgraph.checkpoint.base import Checkpoint, CheckpointTuple
from langgraph.checkpoint.base.id import uuid6
from langgraph.constants import START
from langgraph.pregel import Pregel
from langgraph.pregel._algo import (
    _triggers,
    _xxhash_str,
    checkpoint_null_version,
    prepare_next_tasks,
)
from langgraph.pregel._checkpoint import channels_from_checkpoint
from langgraph.pregel._loop import PregelLoop
from langgraph.pregel._utils import is_xxh3_128_hexdigest
from langgraph.pregel.main import _coerce_context
from langgraph.types import Send, _interrupt_id

__all__ = ["ERROR", "ERROR_SOURCE_NODE", "INPUT", "INTERRUPT", "NULL_TASK_ID", "RESUME"]

WITHOUT_CACHE: dict[str, Any] = {CONFIG_KEY_CACHE: None}  # for a config's "configurable"
_EDGE, _JOIN = "branch:to:", "join:"


class Scheduled(NamedTuple):
    """A task that a checkpoint calls for."""

    id: str
    name: str
    send: Send | None


class _NothingToSave:
    """A stand-in for the future of a save, in LangGraph's sync and async loops."""

    def result(self) -> None:
        return None

    def __await__(self) -> Iterator[None]:
        return iter(())


# With durability="sync", a subgraph with checkpointer=False waits for a save that it never began,
# and raises AttributeError. A loop that does save sets its own value.
PregelLoop._put_checkpoint_fut = _NothingToSave()  # type: ignore[assignment]


def interrupt_id(task_namespace: str, answers_before: int) -> str:
    return _interrupt_id(task_namespace, answers_before)


def task_namespace(parent: str, name: str, task_id: str) -> str:
    return f"{parent}|{name}:{task_id}".removeprefix("|")


def subgraph_namespaces(task_namespace: str, call: int) -> tuple[str, str]:
    """Return the checkpoint namespaces of a task's subgraphs, also for `checkpointer=True`."""
    usual = f"{task_namespace}|{call}" if call else task_namespace
    return usual, "|".join(part.partition(":")[0] for part in usual.split("|"))


def scheduled(graph: Pregel, saved: CheckpointTuple, saver: Any) -> list[Scheduled]:
    """The tasks that `graph` would run from this checkpoint. The state itself is not loaded."""
    needed = {n: graph.channels[n] for n in graph.trigger_to_nodes}
    checkpoint = saved.checkpoint
    channels, _ = channels_from_checkpoint(needed, checkpoint, saver=saver, config=saved.config)
    versions, seen = checkpoint["channel_versions"], checkpoint["versions_seen"]
    null = checkpoint_null_version(checkpoint)
    due = {
        name: node.triggers
        for name, node in graph.nodes.items()
        if null is not None and _triggers(channels, versions, seen.get(name), null, node)
    }
    return [task for task in _tasks(saved, due) if task.name in graph.nodes]


def scheduled_without_graph(saved: CheckpointTuple) -> list[Scheduled]:
    """Like `scheduled`, but from channel names alone, when the `StateGraph` is not at hand."""
    joins = [name for name in saved.checkpoint["channel_versions"] if name.startswith(_JOIN)]
    due = {
        name: [_EDGE + name, *(join for join in joins if join.endswith(f":{name}"))]
        for name in _reached_by_edges(saved.checkpoint)
    }
    return _tasks(saved, due)


def error_handler(node: Any, saved: CheckpointTuple, failed: str) -> Scheduled | None:
    """Return the task that takes over from the task of `node` whose namespace is `failed`."""
    if not (name := node.error_handler_node):
        return None
    trigger = PUSH, "node_error_handler", failed.rpartition(":")[2]
    return Scheduled(_task_id(saved, failed, name, *trigger), name, None)


def task_id_in(metadata: Mapping[str, Any]) -> str:
    """Return the task that a callback with this metadata comes from."""
    return str(metadata.get("langgraph_checkpoint_ns", "")).rpartition(":")[2]


def step_in(metadata: Mapping[str, Any]) -> tuple[str, Any]:
    """The namespace and the number of the step that a callback with this metadata comes from."""
    parts = str(metadata.get("langgraph_checkpoint_ns", "")).split("|")
    return "|".join(parts[: -2 if replaced_by(metadata) else -1]), metadata.get("langgraph_step")


def is_call(metadata: Mapping[str, Any]) -> bool:
    """Return whether a callback with this metadata comes from an `@task`, and not from a node."""
    path = metadata.get("langgraph_path") or (None,)
    return path[-1] is True


def replaced_by(metadata: Mapping[str, Any]) -> str:
    """The task that failed, if a callback with this metadata comes from its error handler."""
    is_handler = "node_error_handler" in (metadata.get("langgraph_path") or ())
    return caller_of(metadata["langgraph_checkpoint_ns"].rpartition("|")[0]) if is_handler else ""


def is_from_tool_node(metadata: Mapping[str, Any]) -> bool:
    return "lc_tool_call_id" in metadata


def tool_middleware(tool_node: Any) -> list[Any]:
    """Return the functions that a `ToolNode` calls in place of its tools."""
    hooks = (getattr(tool_node, hook, None) for hook in ("_wrap_tool_call", "_awrap_tool_call"))
    return [hook for hook in hooks if hook]


def is_later_part(tags: Iterable[str]) -> bool:
    """Whether a callback with these tags is for a part of a sequence other than its first."""
    return any(tag.startswith("seq:step:") and tag != "seq:step:1" for tag in tags)


def without_edges(checkpoint: Checkpoint, saver: Any) -> tuple[Checkpoint, dict[str, Any]]:
    """A later checkpoint in which no edge or join is left, and the channels that it changes."""
    values, versions = checkpoint["channel_values"], checkpoint["channel_versions"]
    version = saver.get_next_version(max(versions.values()), None)
    cleared = {name: version for name, value in values.items() if is_edge(name) and value}
    ended = copy_of(checkpoint)
    ended["channel_values"] = {name: values[name] for name in values.keys() - cleared.keys()}
    ended["channel_versions"] = versions | cleared
    return ended, cleared


def copy_of(checkpoint: Checkpoint) -> Checkpoint:
    return {**checkpoint, "id": str(uuid6()), "ts": datetime.now(UTC).isoformat()}


def task_ids_in(settings: Mapping[str, Any]) -> list[str]:
    """Return the tasks from the outermost graph down to the one whose "configurable" this is."""
    above = str(settings.get("checkpoint_ns", "")).split("|")[:-1]
    return [*(part.partition(":")[2] for part in above), settings.get(CONFIG_KEY_TASK_ID, "")]


def caller_of(namespace: str) -> str:
    """Return the task that called the subgraph which saves in `namespace`."""
    return namespace.rpartition(":")[2].partition("|")[0]


def next_nodes(checkpoint: Checkpoint) -> set[str]:
    """The nodes that an edge or a `Send` leads to, whether or not the graph still has them."""
    sends = checkpoint["channel_values"].get(TASKS, ())
    return {*_reached_by_edges(checkpoint), *(send.node for send in sends)}


def bypassed_nodes(checkpoint: Checkpoint) -> set[str]:
    """Return the nodes whose edge is older than the thread's last step.

    A graph never clears an edge to a node that it lacks. So after a migration to a renamed node,
    a checkpointer that stores values by version still gives the old edge.
    """
    versions: dict[str, Any] = {
        name: version
        for name, version in checkpoint["channel_versions"].items()
        if name.startswith(_EDGE)
    }
    newest = max(versions.values(), default=None)
    old = {name.removeprefix(_EDGE) for name, version in versions.items() if version != newest}
    return old - {send.node for send in checkpoint["channel_values"].get(TASKS, ())}


def looks_finished(checkpoint: Checkpoint) -> bool:
    return START not in checkpoint["channel_values"] and not next_nodes(checkpoint)


def saver_of(graph: Pregel) -> Any:
    """Return the checkpointer that a run uses. In strict mode it knows the state's classes."""
    return graph._apply_checkpointer_allowlist(graph.checkpointer)  # type: ignore[arg-type]


def saved_by(saver: Any, config: RunnableConfig) -> RunnableConfig:
    """Return a config that replaces the graph's checkpointer for one call."""
    return {**config, "configurable": {**config["configurable"], CONFIG_KEY_CHECKPOINTER: saver}}


def full_config(*configs: RunnableConfig | None) -> RunnableConfig:
    """Return the config that a call would run with, including what it inherits from its caller."""
    return ensure_config(*configs)


def is_inside_a_task(settings: Mapping[str, Any]) -> bool:
    return CONFIG_KEY_TASK_ID in settings


def is_resume_map(resume: Any) -> bool:
    """Return whether this value of `Command(resume=...)` names one or more interrupts."""
    keys = list(resume) if isinstance(resume, dict) else []
    return bool(keys) and all(isinstance(key, str) and is_xxh3_128_hexdigest(key) for key in keys)


def is_pushed(metadata: Mapping[str, Any]) -> bool:
    """Return whether a callback with this metadata comes from an `@task` or from a `Send`."""
    return PUSH in metadata.get("langgraph_triggers", ())


def is_edge(channel: str) -> bool:
    return channel == TASKS or channel.startswith((_EDGE, _JOIN))


def state_fields(names: Iterable[str]) -> set[str]:
    """Return the channels, of those given, that hold a graph's state."""
    return {name for name in names if not (is_edge(name) or name.startswith("__"))}


def nodes_in(checkpoint: Checkpoint) -> set[str]:
    """Return the nodes that have run in a thread, or are about to."""
    ran = {name for name in checkpoint["versions_seen"] if not name.startswith("__")}
    return ran | next_nodes(checkpoint)


def edges_of(graph: Pregel, name: str) -> list[Any]:
    """What runs after the node's function and its update: one writer for each edge or router."""
    return graph.nodes[name].writers[1:] if hasattr(graph, "builder") else []


def task_to_route(
    graph: Pregel,
    saved: CheckpointTuple,
    saver: Any,
    task_id: str,
    config: RunnableConfig,
    context: Any,
) -> tuple[RunnableConfig, Any]:
    """Return a config under which a task's edges can run again, and the list that they write to."""
    where = {**config["configurable"], **saved.config["configurable"]}
    whole: RunnableConfig = {**config, "configurable": where}
    step = saved.metadata.get("step", -1) + 1
    channels, managed = channels_from_checkpoint(
        graph.channels, saved.checkpoint, saver=saver, config=saved.config
    )
    task = prepare_next_tasks(
        *(saved.checkpoint, [], graph.nodes, channels, managed, whole, step, step + 2),
        for_execution=True,
        store=graph.store,
        checkpointer=saver,
        manager=None,
    )[task_id]
    settings = task.config["configurable"]
    context = _coerce_context(graph.context_schema, context)
    settings[CONFIG_KEY_RUNTIME] = replace(settings[CONFIG_KEY_RUNTIME], context=context)
    return task.config, task.writes


def _tasks(saved: CheckpointTuple, due: Mapping[str, Sequence[str]]) -> list[Scheduled]:
    """One task for each `Send`, and one for each node that is `due`, given with its triggers."""
    parent = saved.config["configurable"].get("checkpoint_ns", "")

    def task(name: str, send: Send | None, *trigger: str) -> Scheduled:
        return Scheduled(_task_id(saved, parent, name, *trigger), name, send)

    sends = enumerate(saved.checkpoint["channel_values"].get(TASKS, ()))
    sent = [task(send.node, send, PUSH, str(number)) for number, send in sends]
    return sent + [task(name, None, PULL, *sorted(triggers)) for name, triggers in due.items()]


def _task_id(saved: CheckpointTuple, parent: str, name: str, *trigger: str) -> str:
    origin, step = UUID(saved.checkpoint["id"]).bytes, str(saved.metadata.get("step", -1) + 1)
    return _xxhash_str(origin, f"{parent}|{name}".removeprefix("|"), step, name, *trigger)


def _reached_by_edges(checkpoint: Checkpoint) -> Iterator[str]:
    for name, value in checkpoint["channel_values"].items():
        if not name.startswith((_EDGE, _JOIN)):
            continue
        arrived, is_due = value if isinstance(value, list | tuple) else (value, True)  # `defer`
        if is_due and name.startswith(_EDGE):
            yield name.removeprefix(_EDGE)
        elif is_due and len(arrived) > name.count("+"):
            yield name.rpartition(":")[2]
