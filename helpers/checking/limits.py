"""Limits on an attempt, so that one which never ends does not take the kernel with it."""

from collections.abc import Callable
from typing import TypeVar

from helpers.approvals.testing.watchdog import Watchdog

SECONDS = 60.0
STEPS = 300  # LangGraph's own limit is about 10,000, which takes long to reach

Result = TypeVar("Result")


def limited(work: Callable[[], Result], seconds: float) -> Result:
    """Run `work` with at most STEPS steps in a graph's run. Raise Stop after `seconds`."""
    from langchain_core.runnables.config import var_child_runnable_config

    before = var_child_runnable_config.set({"recursion_limit": STEPS})
    try:
        return Watchdog(seconds).run_here(work)
    finally:
        var_child_runnable_config.reset(before)
