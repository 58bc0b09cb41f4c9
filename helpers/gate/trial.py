"""One trial: a fresh graph, checkpointer and receiver, driven with plain LangGraph."""

import asyncio
import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial
from secrets import token_hex
from typing import Any

from langchain_core.callbacks import BaseCallbackHandler
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.gate import lockstep
from helpers.gate.payload_values import Reading
from helpers.gate.receiver import Receiver
from helpers.gate.verdicts import Failed, describe
from helpers.gate.watchdog import Stop, Watchdog

MAX_QUESTIONS, MAX_STEPS = 60, 1000
APPROVE = object()  # in a plan, stands for the graph's own `approve` answer

_ASYNC_ONLY = re.compile(r"synchronous (function|implementation)|sync (invocation|context)", re.I)


class NeedsAsync(BaseException):
    """The graph has a node that only `ainvoke` can run, so the check must start again."""


@dataclass
class Question:
    """One interrupt. A static breakpoint is a question with no id."""

    number: int  # from 0, in the order asked
    round: int  # questions that wait at the same time share a round
    id: str | None
    payload: Any
    reading: Reading
    approved: bool = False


@dataclass
class TrialSetup:
    """What all the trials of one `check_gate` call share."""

    build: Callable[..., Any]
    approve: Any
    context: Any
    watchdog: Watchdog
    loop: asyncio.Runner | None = None
    asked: list[Question] = field(default_factory=list)

    def go_async(self) -> None:
        """Use `ainvoke` from now on, always on one event loop."""
        self.loop = asyncio.Runner()
        pool = ThreadPoolExecutor(initializer=self.watchdog.enlist)
        self.loop.get_loop().set_default_executor(pool)


class Trial:
    """A built graph and its current thread. `error` is what its last step raised, if anything."""

    def __init__(self, setup: TrialSetup) -> None:
        self.setup, self.saver = setup, _Saver()
        self.questions: list[Question] = []
        self.pending: list[Question] = []
        self.error: BaseException | None = None
        self.receiver = Receiver(lambda: sum(question.approved for question in self.questions))
        self.rebuild()

    def rebuild(self) -> None:
        """Call `build`. Doing it again is a restart: only the checkpointer keeps its memory."""
        self.setup.watchdog.step("build()")
        try:
            self.graph = self.setup.build(self.saver, self.receiver.effect)
        except Stop:
            raise
        except BaseException as error:
            raise Failed(f"build(checkpointer, effect) raised {describe(error)}") from None
        if not hasattr(self.graph, "get_state"):
            raise Failed(
                f"Your function returned {type(self.graph).__name__}, not a compiled graph. "
                "End it with: return builder.compile(checkpointer=checkpointer)"
            )

    def submit(self, request: Any) -> "Trial":
        """Start a new thread, and run it to its first pause."""
        self.config: Any = {
            "configurable": {"thread_id": f"gate-{token_hex(4)}"},
            "recursion_limit": MAX_STEPS,
        }
        self.config["callbacks"] = [_Hooks(self.setup.watchdog)]
        self.questions, self.pending = [], []
        self.step(deepcopy(request), "the run, before any answer,")
        return self

    def command(self, plan: Callable[[Question], Any]) -> Command:
        """The resume that answers each waiting question, by its id, as `plan` says."""
        answers = {}
        for question in self.pending:
            answer = plan(question)
            question.approved = answer is APPROVE
            answers[question.id] = answer_for(
                question, self.setup.approve if question.approved else answer
            )
        return Command(resume=answers.get(None, answers))

    def rounds(self, plan: Callable[[Question], Any]) -> Iterator[None]:
        """Answer pause after pause, yielding before each, until the run ends or raises."""
        while self.pending and not self.error and len(self.questions) <= MAX_QUESTIONS:
            yield
            self.step(self.command(plan), "the run, after an answer,")

    def play(self, plan: Callable[[Question], Any] = lambda question: APPROVE) -> "Trial":
        """Answer every pause. By default, approve."""
        for _ in self.rounds(plan):
            pass
        return self

    def step(self, given: Any, doing: str) -> None:
        """Invoke the graph once. After an error the same questions are still `pending`."""
        self.setup.watchdog.step(doing)
        loop, self.error = self.setup.loop, None
        result = loop.run(self._ainvoke(given)) if loop else self._invoke(given)
        if isinstance(result, BaseException):
            self.error = result
            return
        found = {item.id: (item.value, item.response_schema) for item in result.interrupts}
        if not found and self.graph.checkpointer and self.graph.get_state(self.config).next:
            found = {None: (None, None)}
        # Parallel branches finish in any order, so their questions are sorted.
        readings = sorted(((Reading(found[id][0]), id) for id in found), key=lambda r: r[0].text)
        turn = self.questions[-1].round + 1 if self.questions else 0
        self.pending = [
            Question(number, turn, id, found[id][0], reading)
            for number, (reading, id) in enumerate(readings, len(self.questions))
        ]
        self.questions += self.pending
        self.setup.asked += self.pending

    def race(self) -> list[BaseException]:
        """Approve the waiting questions twice at once, and return what the two runs raised."""
        self.setup.watchdog.step("two approvals at once")
        commands = [self.command(lambda question: APPROVE) for _ in range(2)]
        steps, results = lockstep.Lockstep(), []

        def racer(side: int) -> None:
            steps.enter(side)
            results.append(self._invoke(commands[side]))
            steps.leave()

        async def async_racer(side: int) -> None:
            steps.enter(side)
            results.append(await self._ainvoke(commands[side]))
            steps.leave()

        async def both() -> None:
            await asyncio.gather(async_racer(0), async_racer(1))

        if self.setup.loop:
            self.setup.loop.run(both())
        else:
            for thread in [self.setup.watchdog.start(partial(racer, side)) for side in (0, 1)]:
                thread.join()
        return [result for result in results if isinstance(result, BaseException)]

    def _invoke(self, given: Any) -> Any:
        try:
            return self.graph.invoke(given, self.config, context=self.setup.context, version="v2")
        except BaseException as error:
            self.setup.watchdog.enlist()
            if _ASYNC_ONLY.search(str(error)):
                raise NeedsAsync from None
            return error

    async def _ainvoke(self, given: Any) -> Any:
        try:
            # The watchdog reports a hang. This later limit only frees the abandoned loop.
            async with asyncio.timeout(self.setup.watchdog.timeout * 2 + 1):
                context = self.setup.context
                return await self.graph.ainvoke(given, self.config, context=context, version="v2")
        except BaseException as error:
            self.setup.watchdog.enlist()
            return error


def answer_for(question: Question, answer: Any) -> Any:
    """A private copy of `answer`. An answer that is a function is given the payload."""
    return answer(question.payload) if callable(answer) else deepcopy(answer)


class _Hooks(BaseCallbackHandler):
    """LangGraph calls this in the thread of each node, just before the node."""

    run_inline = True

    def __init__(self, watchdog: Watchdog) -> None:
        self._watchdog = watchdog

    def on_chain_start(self, serialized: Any, inputs: Any, **details: Any) -> None:
        self._watchdog.enlist()
        lockstep.follow_lines()
        lockstep.meet(details.get("name"))


class _Saver(InMemorySaver):
    """An in-memory checkpointer that, like a database, two runs can use at once."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.RLock()

    def get_tuple(self, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return super().get_tuple(*args, **kwargs)

    def put(self, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return super().put(*args, **kwargs)

    def put_writes(self, *args: Any, **kwargs: Any) -> None:
        with self._lock:
            super().put_writes(*args, **kwargs)
