"""Stopping a run whose lock was lost, in the places where the store's checkpointer cannot."""

from copy import copy
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs

from ..langgraph_internals import is_pushed
from ..steps import in_pool
from .checkpointer import StoreCheckpointer
from .locks import Lock


def fenced(config: RunnableConfig, saver: Any, lock: Lock) -> tuple[RunnableConfig, Any]:
    """Return a config and a saver with which nothing begins, or is saved, without `lock`."""
    if not lock.can_be_lost:
        return config, saver
    config = merge_configs(config, {"callbacks": [_TaskCheck(lock)]})
    return config, saver if isinstance(saver, StoreCheckpointer) else _checking(saver, lock)


def _checking(saver: Any, lock: Lock) -> Any:
    """A late checkpoint would become the newest, and undo what the next holder has done."""

    def blocking(method: Any) -> Any:
        def call(*args: Any, **options: Any) -> Any:
            lock.check()
            return method(*args, **options)

        return call

    def awaited(method: Any) -> Any:
        async def call(*args: Any, **options: Any) -> Any:
            await in_pool(lock.check)
            return await method(*args, **options)

        return call

    twin = copy(saver)
    twin.get_tuple, twin.put = blocking(saver.get_tuple), blocking(saver.put)
    twin.aget_tuple, twin.aput = awaited(saver.aget_tuple), awaited(saver.aput)
    return twin


class _TaskCheck(BaseCallbackHandler):
    """An `@task` begins with no checkpoint before it."""

    raise_error = run_inline = True
    ignore_llm = ignore_chat_model = ignore_agent = ignore_retriever = ignore_custom_event = True

    def __init__(self, lock: Lock) -> None:
        self._lock = lock

    def on_chain_start(self, *_: Any, name: Any = None, metadata: Any = None, **__: Any) -> None:
        if is_pushed(name, metadata or {}):
            self._lock.check()
