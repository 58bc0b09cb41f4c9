"""Notice a model call that runs again because its node paused after it."""

from typing import Any

from langchain_core.callbacks import BaseCallbackHandler


class ModelCalls(BaseCallbackHandler):
    """`repeated_in` names the nodes that called a model before a pause, and again on the resume.

    A finished node or `@task` is not run again, and each turn of a loop is a task of its own.
    """

    run_inline = True

    def __init__(self) -> None:
        self.repeated_in: set[str] = set()
        self._earlier: set[str] = set()
        self._current: set[str] = set()

    def next_run(self) -> None:
        """Call this before each run of the graph."""
        self._earlier |= self._current

    def on_llm_start(self, serialized: Any, prompts: Any, **details: Any) -> None:
        metadata = details.get("metadata") or {}
        if task := metadata.get("langgraph_checkpoint_ns"):
            self._current.add(task)
            if task in self._earlier:
                self.repeated_in.add(metadata["langgraph_node"])

    def on_chat_model_start(self, serialized: Any, messages: Any, **details: Any) -> None:
        self.on_llm_start(serialized, messages, **details)
