"""One display area for each cell, which says what the workers are doing and have done."""

from collections import Counter
from typing import Any

from helpers.language import tr


class StatusDisplay:
    """Updates the display area. Outside IPython it prints each finished line."""

    def __init__(self) -> None:
        self._done: Counter[str] = Counter()
        self._handle: Any = None
        self._previous_cell: Any = None

    def show(self, line: str, *, done: bool = False) -> None:
        """Show `line`. It stays if it is `done`; otherwise the next line replaces it."""
        # Workers import this module too, and these imports would slow each one's start.
        from IPython.core.getipython import get_ipython
        from IPython.display import DisplayHandle

        from helpers.views.html import note

        if (shell := get_ipython()) is None:
            if done:
                print(line)
            return
        if shell.last_execution_result is not self._previous_cell:
            self._previous_cell, self._handle = shell.last_execution_result, None
            self._done.clear()
        if done:
            self._done[line] += 1
        lines = [
            tr("{text} ({count} times)", text=text, count=count) if count > 1 else text
            for text, count in self._done.items()
        ]
        body = "\n".join(lines + [line] * (not done))
        frame = note("info" if done else "wait", tr("Workers:"), body)
        if self._handle is None:
            self._handle = DisplayHandle()
            self._handle.display(frame)
        else:
            self._handle.update(frame)
