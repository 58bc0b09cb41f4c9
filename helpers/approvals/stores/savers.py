"""Finding, listing and deleting whole threads, on a store's checkpointer or on any other."""

import asyncio
import inspect
from contextlib import suppress
from typing import Any

from langgraph.checkpoint.base import CheckpointTuple

from ..configs import thread_of
from ..errors import Refused
from ..outcome import Status
from ..runtime import valkey_keys
from ..runtime.checkpoints import Saver
from ..runtime.threads import Loop
from .checkpointer import StoreCheckpointer

_KINDS = "checkpoint", "writes"  # of the keys that `ValkeySaver` has for each checkpoint


class SavedThreads:
    """The threads of one checkpointer. `loop` serves an async one, and runs in another thread."""

    def __init__(self, saver: Any, loop: Loop) -> None:
        self._saver, self._loop = saver, loop

    def ids(self) -> set[str]:
        if isinstance(self._saver, StoreCheckpointer):
            return set(self._saver.thread_ids(""))
        if valkey_keys.is_valkey(self._saver):
            self.newest("")  # for its refusal, if the saver is async and there is no loop
            return valkey_keys.threads(self._saver, "", self._loop)
        try:
            return {thread_of(saved.config) for saved in self._saver.list(None)}
        except asyncio.InvalidStateError:
            raise _needs_async(self._saver) from None
        except NotImplementedError:
            raise Refused(
                "This graph's checkpointer cannot list its threads. Keep your own list of their "
                "ids, and call delete_thread for each.",
                Status.UNSUPPORTED,
            ) from None

    def newest(self, thread_id: str) -> CheckpointTuple | None:
        where = {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
        return self._call("get_tuple", where)

    def delete(self, thread_id: str) -> None:
        """Delete the thread, or raise if the checkpointer still has it afterwards."""
        if valkey_keys.is_valkey(self._saver):
            self._delete_keys(thread_id)
        else:
            with suppress(NotImplementedError):
                self._call("delete_thread", thread_id)
        if self.newest(thread_id):
            raise Refused(
                f"The {type(self._saver).__name__} still holds {thread_id!r}, so its audit trail "
                "was kept. It may be unable to delete a thread, or a run may have saved it again.",
                Status.UNSUPPORTED,
            )

    def _call(self, method: str, argument: Any) -> Any:
        try:
            return Saver(self._saver, self._loop).call(method, argument)
        except Refused:
            raise _needs_async(self._saver) from None

    @valkey_keys.explained()
    def _delete_keys(self, thread_id: str) -> None:
        """Delete by exact keys.

        `ValkeySaver.delete_thread` reads "*" in an id as a pattern, which deletes other threads,
        and leaves the checkpoints of an id that has a ":".
        """
        client, keys = self._saver.client, []
        for namespace in valkey_keys.namespaces(self._saver, thread_id, self._loop):
            if "}:" not in namespace:  # or else it is the end of a longer id
                place = f"{{{thread_id}}}:{namespace}"
                keys.append(f"thread:{place}")
                for saved in self._result(client.lrange(keys[-1], 0, -1)):
                    keys += [f"{kind}:{place}:{saved.decode()}" for kind in _KINDS]
        if keys:
            self._result(client.delete(*keys))

    def _result(self, reply: Any) -> Any:
        if self._loop and inspect.iscoroutine(reply):
            return asyncio.run_coroutine_threadsafe(reply, self._loop).result()
        return reply


def _needs_async(saver: Any) -> Refused:
    return Refused(
        f"The {type(saver).__name__} cannot do this in a sync call. If it is async, use "
        "adelete_thread and apurge.",
        Status.UNSUPPORTED,
    )
