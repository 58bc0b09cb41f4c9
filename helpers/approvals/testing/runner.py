"""Call the graph's code, with `invoke` or `ainvoke`, under the watchdog."""

import asyncio
import inspect
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from langchain_core.callbacks import AsyncCallbackHandler, BaseCallbackHandler
from langchain_core.runnables.config import merge_configs
from langgraph.types import StateSnapshot

from . import lockstep
from .through_guard import GuardCall
from .tool_calls import ToolCalls
from .watchdog import IN_A_RACE, IN_BUILD, Watchdog

_ASYNC_ONLY = re.compile(
    r"\b(synchronous (function|implementation)|sync (invocation|context)|aresume_\w+)", re.I
)
_AWAITED_NONE = re.compile(r"NoneType'? (object )?can't be (used in 'await'|awaited)")


class StartAgain(BaseException):
    """The graph must be called in another way, so all trials start again."""


class Runner:
    """It starts with `invoke`, and changes to `ainvoke` when the graph turns out to need it."""

    def __init__(self, timeout: float, context: Any) -> None:
        self.watchdog = Watchdog(timeout)
        self.tool_calls = ToolCalls()
        self.callbacks = [_BeforeEachNode(self.enter_thread), self.tool_calls]
        self.awaits_effect = False
        self._context = context
        self.race_slipped = False  # in the latest race
        self._loop: asyncio.Runner | None = None

    def build(self, build: Callable[[], Any]) -> Any:
        """Return what `build` returns, awaited if need be."""
        self.watchdog.step(IN_BUILD)
        graph = build()
        if not inspect.iscoroutine(graph):
            return graph
        return self._event_loop().run(asyncio.wait_for(graph, self._last_limit))

    def invoke(self, graph: Any, given: Any, config: Any, if_stuck: str) -> Any:
        """Run the graph once. Return its output, or the error that it raised."""
        self.watchdog.step(if_stuck)
        self.tool_calls.errors.clear()
        if self._loop:
            result = self._loop.run(self._ainvoke(graph, given, config))
        else:
            result = self._invoke(graph, given, config)
        self._adapt(result)
        return result

    def race(self, graph: Any, commands: list[Any], config: Any) -> list[Any]:
        """Run the graph twice at once, in lockstep. Return what `invoke` would, for each."""
        self.watchdog.step(IN_A_RACE)
        steps, results = lockstep.Lockstep(), []
        together = merge_configs(config, {"callbacks": [_EnterNodesTogether(steps)]})
        if isinstance(commands[0], GuardCall):
            steps.leave()  # the guard's lock keeps one racer out, so the other must not wait for it

        def racer(side: int) -> None:
            steps.enter(side)
            results.append(self._invoke(graph, commands[side], config))
            steps.leave()

        async def async_racer(side: int) -> None:
            steps.enter(side)
            results.append(await self._ainvoke(graph, commands[side], together))
            steps.leave()

        async def both() -> None:
            await asyncio.gather(async_racer(0), async_racer(1))

        if self._loop:
            self._loop.run(both())
        else:
            for thread in [self.watchdog.start(partial(racer, side)) for side in (0, 1)]:
                thread.join()
        self.race_slipped = steps.slipped
        return results

    def saved_state(self, graph: Any, config: Any) -> StateSnapshot | None:
        """Return the thread's latest checkpoint, if the graph has a checkpointer."""
        if not graph.checkpointer:
            return None
        if self._loop:
            return self._loop.run(graph.aget_state(config, subgraphs=True))
        return graph.get_state(config, subgraphs=True)

    def enter_thread(self) -> None:
        """Called in each thread that is about to run the graph's code."""
        self.watchdog.enlist()
        lockstep.follow_lines()

    def close(self) -> None:
        """End the event loop, if there is one."""
        if self._loop:
            self._loop.close()

    @property
    def _last_limit(self) -> float:
        """A limit longer than the watchdog's, which only ends the abandoned event loop."""
        return self.watchdog.timeout * 2 + 1

    def _event_loop(self) -> asyncio.Runner:
        if not self._loop:
            self._loop, self.tool_calls.on_a_loop = asyncio.Runner(), True
            self._loop.get_loop().set_default_executor(_NodeThreads(self.enter_thread))
        return self._loop

    def _adapt(self, result: Any) -> None:
        """Start again if an error shows that the graph is async, even if a ToolNode caught it."""
        errors = [*self.tool_calls.errors, result]
        said = " ".join(str(error) for error in errors if isinstance(error, Exception))
        if not self._loop and _ASYNC_ONLY.search(said):
            self._event_loop()
            raise StartAgain
        if not self.awaits_effect and _AWAITED_NONE.search(said):
            self.awaits_effect = True
            raise StartAgain

    def _invoke(self, graph: Any, given: Any, config: Any) -> Any:
        try:
            if isinstance(given, GuardCall):
                return given.send(graph, config, self._context)
            return graph.invoke(given, config, context=self._context, version="v2")
        except BaseException as error:
            self.watchdog.enlist()
            return error

    async def _ainvoke(self, graph: Any, given: Any, config: Any) -> Any:
        try:
            async with asyncio.timeout(self._last_limit):
                if isinstance(given, GuardCall):
                    return await given.asend(graph, config, self._context)
                return await graph.ainvoke(given, config, context=self._context, version="v2")
        except BaseException as error:
            self.watchdog.enlist()
            return error


class _BeforeEachNode(BaseCallbackHandler):
    """Under `invoke`, LangGraph calls this in the thread of each node, just before the node."""

    run_inline = True

    def __init__(self, enter_thread: Callable[[], None]) -> None:
        self._enter_thread = enter_thread

    def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        self._enter_thread()
        lockstep.meet(details.get("name"))


class _EnterNodesTogether(AsyncCallbackHandler):
    """Under `ainvoke`, a node in a thread lets one racer get ahead. This lines them up again."""

    run_inline = True

    def __init__(self, steps: lockstep.Lockstep) -> None:
        self._steps = steps

    async def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        is_node = any(tag.startswith("graph:step:") for tag in details.get("tags") or ())
        if is_node:
            await self._steps.ameet(str(details["metadata"].get("langgraph_path")))


class _NodeThreads(ThreadPoolExecutor):
    """The pool in which `ainvoke` runs plain `def` nodes, where no callback reaches them."""

    def __init__(self, enter_thread: Callable[[], None]) -> None:
        super().__init__(max_workers=64)  # a racer that waits must leave a thread for the other
        self._enter_thread = enter_thread

    def submit(self, work: Any, /, *args: Any, **kwargs: Any) -> Any:
        racing = lockstep.is_racing()

        def entered() -> Any:
            self._enter_thread()
            lockstep.follow_lines(racing)
            return work(*args, **kwargs)

        return super().submit(entered)
