"""What ran after the reviewer's answers, gathered from the run's stream."""

import inspect
import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from langchain_core.messages import ToolMessage

from helpers.approvals.errors import describe
from helpers.language import tr

# The middleware puts this before an edited call's result. It is meant for the model.
_EDIT_NOTICE = re.compile(r"\ANote: a human reviewer replaced .*\n\nTool response:\n?")


@dataclass(frozen=True)
class ToolResult:
    name: str
    fate: Literal["ran", "failed", "did not run"]
    text: str


class RunLog:
    """Takes each stream part, and hands it on to the caller's `on_part`."""

    def __init__(self, on_part: Callable[[Any], Any] | None) -> None:
        self._on_part = on_part
        self._steps: Counter[str] = Counter()
        self._old_calls: set[str] = set()
        self.tools: dict[str, ToolResult] = {}
        self.remark = ""

    def expect(self, values: Any) -> None:
        """Get ready for a run from a state with these values. Its tool results are no news."""
        self._old_calls = {call for call, _ in _tool_results(values)}
        self.remark = ""

    def forget_steps(self) -> None:
        self._steps.clear()

    def __call__(self, part: Mapping[str, Any]) -> Awaitable[None] | None:
        data = part["data"]
        if part["type"] == "updates" and not data.get("__metadata__", {}).get("cached"):
            outer = [name.partition(":")[0] for name in part["ns"]]
            for node, update in data.items():
                if not node.startswith("__"):
                    self._steps["/".join([*outer, node])] += 1
                    found = _tool_results(update)
                    self.tools |= {call: r for call, r in found if call not in self._old_calls}
        if self._on_part is not None and not self.remark:
            with self._remarking():
                shown = self._on_part(part)
                return self._wait_for(shown) if inspect.isawaitable(shown) else None
        return None

    async def _wait_for(self, shown: Awaitable[Any]) -> None:
        with self._remarking():
            await shown

    @contextmanager
    def _remarking(self) -> Iterator[None]:
        """The guard drops an `on_part` that raises, but this log must go on."""
        try:
            yield
        except Exception as error:
            self.remark = tr(
                "on_part raised {error}, and was not called again.", error=describe(error)
            )

    def steps_after(self, gates: Iterable[str]) -> list[str]:
        """The nodes that finished, other than those that asked and the subgraphs around them."""
        asked = set(gates)
        return [
            step if count == 1 else f"{step} × {count}"
            for step, count in self._steps.items()
            if not any(f"{gate}/".startswith(f"{step}/") for gate in asked)
        ]


def _tool_results(update: Any) -> Iterator[tuple[str, ToolResult]]:
    for values in update if isinstance(update, list) else [update]:
        messages = values.get("messages") if isinstance(values, dict) else None
        for message in messages if isinstance(messages, list) else [messages]:
            if isinstance(message, dict) and message.get("type") == "tool":  # from a server
                message = ToolMessage.model_construct(**message)
            if isinstance(message, ToolMessage):
                text = _EDIT_NOTICE.sub("", message.text, count=1)
                yield message.tool_call_id, ToolResult(message.name or "tool", _fate(message), text)


def _fate(message: ToolMessage) -> Literal["ran", "failed", "did not run"]:
    extra = message.additional_kwargs
    if extra.get("lc_data", {}).get("decision") in ("reject", "respond"):
        return "did not run"
    return "failed" if message.status == "error" else "ran"
