"""What ran after the reviewer's answers, gathered from the run's stream."""

import inspect
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from helpers.approvals.errors import describe
from helpers.language import tr
from helpers.views.review.tool_calls import ToolCalls

# A node that raises has no update of its own. Its error handler has, under one of these names.
_HANDLER_OF, _DEFAULT_HANDLER = "__error_handler__", "__default_error_handler__"


class RunLog:
    """Records each stream part, and passes it to the caller's `on_part`."""

    def __init__(self, on_part: Callable[[Any], Any] | None) -> None:
        self._on_part = on_part
        self._steps: Counter[str] = Counter()
        self.handled: list[str] = []  # the nodes that raised; "" if the stream does not name one
        self.tools = ToolCalls()
        self.remark = ""

    def start_from(self, values: Any) -> None:
        """Prepare for a run that starts from a state with these values."""
        self.tools.start_from(values)
        self.remark = ""

    def forget_steps(self) -> None:
        self._steps.clear()

    def __call__(self, part: Mapping[str, Any]) -> Awaitable[None] | None:
        data = part["data"]
        if part["type"] == "updates" and not data.get("__metadata__", {}).get("cached"):
            outer = [name.partition(":")[0] for name in part["ns"]]
            for node, update in data.items():
                if node == _DEFAULT_HANDLER:
                    self.handled.append("")
                elif node.startswith(_HANDLER_OF):
                    self.handled.append("/".join([*outer, node.removeprefix(_HANDLER_OF)]))
                elif node.startswith("__"):
                    continue
                else:
                    self._steps["/".join([*outer, node])] += 1
                self.tools.read(update)
        if self._on_part is not None and not self.remark:
            with self._catching_errors():
                shown = self._on_part(part)
                return self._wait_for(shown) if inspect.isawaitable(shown) else None
        return None

    async def _wait_for(self, shown: Awaitable[Any]) -> None:
        with self._catching_errors():
            await shown

    @contextmanager
    def _catching_errors(self) -> Iterator[None]:
        """Catch an error in the caller's `on_part`, or the guard would stop calling this log."""
        try:
            yield
        except Exception as error:
            self.remark = tr(
                "on_part raised {error}, and was not called again.", error=describe(error)
            )

    def steps_after(self, gates: Iterable[str]) -> list[str]:
        """Return the nodes that finished, except those that asked and their parent subgraphs."""
        asked = set(gates)
        return [
            step if count == 1 else f"{step} × {count}"
            for step, count in self._steps.items()
            if not any(f"{gate}/".startswith(f"{step}/") for gate in asked)
        ]
