"""What a store adds to LangGraph's own savers: async forms, the lock's check, the inbox's index."""

import builtins
import time
from collections.abc import AsyncIterator, Iterator
from typing import Any
from weakref import WeakKeyDictionary

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver, Checkpoint, CheckpointTuple

from ..configs import settings_to_keep
from ..runtime.langgraph_internals import looks_finished
from ..sync_async import in_pool
from .database import Database, starts_with
from .locks import GUARDING, Lock, thread_lock_name

# The guard reads a thread and LangGraph reads it straight after, so one reading serves both. Not
# for long, since a plain invoke in another program takes no lock and could move the thread.
_FRESH_SECONDS = 0.02
_first_reading: WeakKeyDictionary[Lock, tuple[float, CheckpointTuple | None]] = WeakKeyDictionary()
_USED = (0.0, None)
ENDS_STEP = "__hitl_ends_step"  # in the "configurable" of writes whose checkpoint follows at once


class StoreCheckpointer(BaseCheckpointSaver[str]):
    """A mixin. List it before `SqliteSaver` or `PostgresSaver` in a class's bases."""

    database: Database

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        with self.database.session():
            where, lock = config["configurable"], self._own_lock(config)
            if lock:
                lock.check()
            if not lock or where.get("checkpoint_ns") or where.get("checkpoint_id"):
                return super().get_tuple(config)
            if lock not in _first_reading:
                _first_reading[lock] = time.monotonic(), super().get_tuple(config)
                return _first_reading[lock][1]
            (at, saved), _first_reading[lock] = _first_reading[lock], _USED
            is_fresh = time.monotonic() - at < _FRESH_SECONDS
            return saved if saved and is_fresh else super().get_tuple(config)

    def list(self, config: RunnableConfig | None, **options: Any) -> Iterator[CheckpointTuple]:
        # The savers keep the connection between items, where the caller may need it.
        with self.database.session():
            return iter([*super().list(config, **options)])

    def put(
        self, config: RunnableConfig, checkpoint: Checkpoint, metadata: Any, new_versions: Any
    ) -> RunnableConfig:
        """Save a checkpoint. A failure here stops a guarded run before its next step."""
        where = config["configurable"]
        if not where.get("checkpoint_ns"):
            metadata = {**metadata, **settings_to_keep(config)}
        with self.database.session():
            self._outdate(where["thread_id"])
            if (lock := self._own_lock(config)) and lock.is_lost():
                self._take_again(lock, where)
            if where.get("checkpoint_ns") or not looks_finished(checkpoint):
                return super().put(config, checkpoint, metadata, new_versions)
            with self.database.transaction():
                self.mark_finished(str(where["thread_id"]), checkpoint["id"])
                return super().put(config, checkpoint, metadata, new_versions)

    def put_writes(
        self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = ""
    ) -> None:
        """Save a task's writes even if the lock was lost, so that the node does not run again."""
        with self.database.session():
            self._outdate(config["configurable"]["thread_id"])
            super().put_writes(config, writes, task_id, task_path)

    def delete_thread(self, thread_id: str) -> None:
        with self.database.transaction():
            self._outdate(thread_id)
            self.database.execute("DELETE FROM hitl_open WHERE thread_id = ?", str(thread_id))
            super().delete_thread(thread_id)

    def thread_ids(self, prefix: str) -> builtins.list[str]:
        condition, value = starts_with("thread_id", prefix)
        query = f"SELECT DISTINCT thread_id FROM checkpoints WHERE {condition}"
        return [thread_id for (thread_id,) in self.database.execute(query, value)]

    def paused_threads(self, prefix: str) -> builtins.list[str]:
        """Return the threads that have paused, and are not known to have finished since."""
        condition, value = starts_with("thread_id", prefix)
        # LangGraph's own saver deletes a thread without a word to the index.
        saved = "SELECT 1 FROM checkpoints WHERE thread_id = hitl_open.thread_id LIMIT 1"
        query = f"SELECT thread_id FROM hitl_open WHERE {condition} AND ({saved}) = 1"
        rows = self.database.execute(query, value)
        return [thread_id for (thread_id,) in rows]

    def mark_finished(self, thread_id: str, last_checkpoint_id: str) -> None:
        """Remove the thread from the index of pauses, unless a later run has paused it again."""
        statement = "DELETE FROM hitl_open WHERE thread_id = ? AND checkpoint_id < ?"
        self.database.execute(statement, thread_id, last_checkpoint_id)

    def namespaces(self, thread_id: str) -> builtins.list[str]:
        statement = "SELECT DISTINCT checkpoint_ns FROM checkpoints WHERE thread_id = ?"
        return [name for (name,) in self.database.execute(statement, thread_id)]

    async def aget_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        return await in_pool(self.get_tuple, config)

    async def alist(
        self, config: RunnableConfig | None, **options: Any
    ) -> AsyncIterator[CheckpointTuple]:
        for saved in await in_pool(self.list, config, **options):
            yield saved

    async def aput(
        self, config: RunnableConfig, checkpoint: Checkpoint, metadata: Any, new_versions: Any
    ) -> RunnableConfig:
        return await in_pool(self.put, config, checkpoint, metadata, new_versions)

    async def aput_writes(
        self, config: RunnableConfig, writes: Any, task_id: str, task_path: str = ""
    ) -> None:
        await in_pool(self.put_writes, config, writes, task_id, task_path)

    async def adelete_thread(self, thread_id: str) -> None:
        await in_pool(self.delete_thread, thread_id)

    async def aget_delta_channel_history(self, **options: Any) -> Any:
        return await in_pool(self.get_delta_channel_history, **options)

    def _own_lock(self, config: RunnableConfig) -> Lock | None:
        lock = self.database.holders.get(thread_lock_name(config["configurable"]["thread_id"]))
        return lock if lock and lock in GUARDING.get() else None

    def _outdate(self, thread_id: object) -> None:
        if lock := self.database.holders.get(thread_lock_name(thread_id)):
            _first_reading[lock] = _USED

    def _take_again(self, lock: Lock, where: dict[str, Any]) -> None:
        """Take a lost lock back. Raise if another caller holds it or has changed the thread."""
        if not lock.acquire_across_processes():
            raise lock.lost()
        [(newest,)] = self.database.execute(
            "SELECT max(checkpoint_id) FROM checkpoints WHERE thread_id = ? AND checkpoint_ns = ?",
            str(where["thread_id"]),
            where.get("checkpoint_ns", ""),
        )
        if newest != where.get("checkpoint_id"):
            lock.release_across_processes()
            raise lock.lost()
