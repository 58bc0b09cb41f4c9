"""Notice that a graph reads the clock, and then let it run on another day."""

import sys
import time
from contextlib import ExitStack
from types import FrameType
from typing import Any

from helpers.gate.user_code import is_graph_code

_READS = {"time", "time_ns", "ctime", "asctime", "gmtime", "localtime", "strftime"}
_READS |= {"now", "utcnow", "today"}
# Backwards, since LangGraph never lets its checkpoint ids fall again after a jump forwards.
# Every unit differs, from the year to the second.
_SECONDS_BACK = ((401 * 24 + 5) * 60 + 7) * 60 + 11


class Clock:
    """`was_read` tells whether the graph's code asked for the time while `watching` was true."""

    def __init__(self) -> None:
        self.watching = self.was_read = False
        self._journey = ExitStack()

    def watch_this_thread(self) -> None:
        """While `watching`, look at the calls that this thread makes."""
        if self.watching:
            sys.setprofile(self._on_call)

    def set_back(self) -> ExitStack:
        """Set the clock of the whole process back, until the block ends or `restore` is called."""
        import time_machine  # slow to import, and most graphs never get here

        self._journey.enter_context(time_machine.travel(time.time() - _SECONDS_BACK))
        return self._journey

    def restore(self) -> None:
        """Return to the present, even if the graph hangs in the past."""
        self._journey.close()

    def _on_call(self, frame: FrameType, event: str, function: Any) -> None:
        if not self.watching:
            sys.setprofile(None)
        elif event == "c_call" and function.__name__ in _READS and is_graph_code(frame):
            self.was_read = True
