"""Deleting threads: one by its id, those that finished long ago, or all with a prefix.

A thread's audit trail is never deleted while its checkpoints may remain somewhere. The store does
not record where a graph saves, so it deletes the trail only once it has found the checkpoints.
"""

import logging
import string
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from langgraph.checkpoint.base import CheckpointTuple
from langgraph.constants import START

from ..configs import thread_of
from ..errors import Refused
from ..outcome import Status
from ..runtime.graph_checks import check_graph, is_remote
from ..runtime.langgraph_internals import NULL_TASK_ID, looks_finished
from ..runtime.threads import Loop
from ..values import brief
from .checkpointer import StoreCheckpointer
from .database import starts_with
from .ledger import Ledger
from .savers import SavedThreads
from .trail import DatabaseTrail

ThreadId = str | int | UUID
_SEPARATORS = string.punctuation + " "
_IF_ELSEWHERE = (
    "If its graph saves on another checkpointer, pass that graph as graph=. If its checkpoints are "
    "gone already, pass missing_ok=True to delete what the store has about it."
)


class Deletion:
    """One call that deletes from a store, and from the checkpointer of `graph` if there is one."""

    def __init__(self, checkpointer: Any, graph: Any = None, loop: Loop = None) -> None:
        self._checkpointer: StoreCheckpointer = checkpointer
        self._database = self._checkpointer.database
        self._trail, self._ledger = DatabaseTrail(self._database), Ledger(self._database)
        self._own = SavedThreads(checkpointer, None)
        other = None if graph is None else self._other_saver(graph)
        self._other = None if other is None else SavedThreads(other, loop)

    def delete_thread(self, thread_id: Any, missing_ok: bool) -> None:
        if not isinstance(thread_id, ThreadId):
            raise TypeError('Pass the thread\'s id, as in config["configurable"]["thread_id"].')
        thread_id = thread_of({"configurable": {"thread_id": thread_id}})
        with self._trail.lock(thread_id).held(), self._database.explained():
            if not (self._is_held(thread_id) or missing_ok):
                where = "Neither this store nor the graph's checkpointer has"
                raise Refused(
                    f"{where if self._other else 'This store has no'} checkpoints of the thread "
                    f"{thread_id!r}, so nothing was deleted. {_IF_ELSEWHERE}",
                    Status.NOT_PENDING,
                )
            self._remove(thread_id, self._ledger.keys_by_thread(thread_id).get(thread_id, ()))

    def purge(self, older_than: timedelta) -> list[str]:
        if not isinstance(older_than, timedelta) or older_than < timedelta(0):
            raise TypeError("older_than must be a length of time, such as timedelta(days=90).")
        began, deleted = datetime.now(UTC), []
        with self._database.explained():
            held = self._own.ids() | (self._other.ids() if self._other else set())
            elsewhere = self._trail.thread_ids(that_asked=True) - held
            keys = self._ledger.keys_by_thread()
            for thread_id in sorted((held | self._trail.thread_ids()) - elsewhere):
                own_keys = keys.get(thread_id, ())
                # The first look spares a lock for each thread that stays.
                if not self._is_due(thread_id, own_keys, began, older_than):
                    continue
                lock = self._trail.lock(thread_id)
                try:
                    if lock.try_acquire() and self._is_due(thread_id, own_keys, began, older_than):
                        self._remove(thread_id, own_keys)
                        deleted += [thread_id] * (thread_id in held)
                finally:
                    lock.release()
        if elsewhere:
            logging.getLogger("hitl_guard").warning(
                "purge kept %d thread(s) that have an audit trail, but no checkpoints here, such "
                "as %r. If their graph saves on another checkpointer, pass it as graph=. Otherwise "
                "call delete_thread with missing_ok=True.",
                len(elsewhere),
                min(elsewhere),
            )
        return deleted

    def forget(self, prefix: str) -> int:
        if not prefix:
            raise Refused("forget needs a prefix. An empty one would delete everyone's threads.")
        held = set(self._checkpointer.thread_ids(prefix))
        audited = self._trail.thread_ids(prefix)
        condition, value = starts_with("key", prefix)
        rows = self._database.execute(f"SELECT key FROM hitl_effects WHERE {condition}", value)
        longer = (held | audited | {key for (key,) in rows}) - {prefix}
        if longer and prefix[-1] not in _SEPARATORS:
            raise Refused(
                f"forget({prefix!r}) would also delete {min(longer)!r}, so nothing was deleted. "
                "For one thread, call delete_thread. For all that start alike, end the prefix with "
                'a separator, such as "-".'
            )
        if elsewhere := self._trail.thread_ids(prefix, that_asked=True) - held:
            raise Refused(
                f"This store has an audit trail but no checkpoints for {brief(sorted(elsewhere))}, "
                f"so nothing was deleted. Call delete_thread for each first. {_IF_ELSEWHERE}",
                Status.UNSUPPORTED,
            )
        for thread_id in sorted(held | audited):
            with self._trail.lock(thread_id).held():
                self._remove(thread_id, ())
        self._database.execute(f"DELETE FROM hitl_effects WHERE {condition}", value)
        return len(held)

    def _other_saver(self, graph: Any) -> Any:
        """Return the graph's checkpointer, or None if it is the store's."""
        if is_remote(graph):
            raise Refused(
                "A RemoteGraph's threads are on its server. Delete one there, with "
                "client.threads.delete(thread_id), then call delete_thread with missing_ok=True.",
                Status.UNSUPPORTED,
            )
        check_graph(graph)
        if not isinstance(saver := graph.checkpointer, StoreCheckpointer):
            return saver
        if saver.database.name != self._database.name:
            raise Refused(
                "This graph saves in another store, which has its audit trail too. Use that store.",
                Status.UNSUPPORTED,
            )
        return None

    def _is_held(self, thread_id: str) -> bool:
        there = self._other.newest(thread_id) if self._other else None
        # A plain saver may share the store's database, and then both find the same checkpoint.
        if there and (here := self._own.newest(thread_id)) and _id(here) != _id(there):
            raise Refused(
                f"This store and the graph's checkpointer each have a thread {thread_id!r}, and "
                "the two share one audit trail. Nothing was deleted. Remove one of them with its "
                "checkpointer's own delete_thread first.",
                Status.UNSUPPORTED,
            )
        return bool(there or self._checkpointer.namespaces(thread_id))

    def _is_due(self, thread_id: str, keys: Iterable[str], now: datetime, age: timedelta) -> bool:
        """Return whether the thread has finished, and nothing about it is younger than `age`."""
        for threads in filter(None, (self._own, self._other)):
            if saved := threads.newest(thread_id):
                saved_at = datetime.fromisoformat(saved.checkpoint["ts"])
                if now - saved_at < age or not _has_finished(saved):
                    return False
        lines = self._trail.read(thread_id, refused=True)
        newest = [entry for key in keys for entry in self._ledger.history(key)[-1:]]
        if any(entry.status == "started" for entry in newest):
            return False  # whoever settles that effect needs the thread
        times = [*(line.at for line in lines), *(entry.at for entry in newest)]
        return all(now - at.astimezone(UTC) >= age for at in times)

    def _remove(self, thread_id: str, keys: Iterable[str]) -> None:
        """Delete a locked thread. After a crash midway, its trail is what remains."""
        if self._other:
            self._other.delete(thread_id)
        with self._database.transaction():
            self._trail.delete(thread_id)
            for key in keys:
                self._ledger.detach(key, thread_id)
            self._checkpointer.delete_thread(thread_id)  # last, since on SQLite it commits


def _id(saved: CheckpointTuple) -> str:
    return saved.checkpoint["id"]


def _has_finished(saved: CheckpointTuple) -> bool:
    """Tell from the checkpoint alone. That of a bare `Pregel` does not show what is left to run."""
    is_readable = START in saved.checkpoint["channel_versions"]
    # A resume with no id is saved even on a finished thread, as a write of no task.
    has_tasks = any(task_id != NULL_TASK_ID for task_id, _, _ in saved.pending_writes or ())
    return is_readable and looks_finished(saved.checkpoint) and not has_tasks
