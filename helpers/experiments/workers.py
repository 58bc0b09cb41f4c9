"""Race and crash experiments in real processes."""

import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any, Self, TypeVar

from helpers.experiments import worker_main
from helpers.experiments.worker_process import Reports, Worker, pack
from helpers.experiments.worker_status import StatusDisplay
from helpers.language import tr

T = TypeVar("T")

MAX_PROCESSES = 8  # each takes about 100 MB

_instances: "weakref.WeakSet[Workers]" = weakref.WeakSet()


class Workers:
    """Runs functions in other Python processes, races them, and kills them at a named point.

    `count` processes are kept ready until `close`. No experiment may take over `timeout` seconds.
    A function is copied to its worker with the notebook values that it uses.
    """

    point = staticmethod(worker_main.point)

    def __init__(self, count: int = 2, *, timeout: float = 300) -> None:
        if not isinstance(count, int) or not 0 <= count <= MAX_PROCESSES:
            raise ValueError(
                tr(
                    "count must be from 0 to {max_processes}, but it is {count!r}.",
                    max_processes=MAX_PROCESSES,
                    count=count,
                )
            )
        if not timeout > 0:
            raise ValueError(
                tr("timeout must be more than 0 seconds, but it is {timeout!r}.", timeout=timeout)
            )
        self._count, self._timeout, self._deadline = count, timeout, 0.0
        self._pool: list[Worker] = []
        self._reports: Reports = SimpleQueue()
        self._status = StatusDisplay()
        self._lock = threading.Lock()
        weakref.finalize(self, _shrink, self._pool, 0)
        _end_with_an_interrupted_cell(self)
        self._resize(count)

    def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call `function(*args)` in another process, and return its result."""
        job = pack(function, args, None, fatal=False)
        with self._experiment([job], tr("Running a function in another process…")) as [worker]:
            self._finish([worker])
            self._status.show(tr("Ran a function in another process."), done=True)
            return worker.result

    def kill(self, function: Callable[..., Any], *args: Any, at: str) -> None:
        """Call `function(*args)` in another process, and kill it at `Workers.point(at)`.

        It is a hard kill: no `finally` block runs and nothing more is saved.
        """
        job = pack(function, args, at, fatal=True)
        with self._experiment([job], tr('Running a process as far as "{at}"…', at=at)) as [worker]:
            self._finish([worker])
            if not worker.arrived:
                raise _never_reached(at)
            self._status.show(tr('Killed a process at "{at}".', at=at), done=True)

    def race(
        self,
        *functions: Callable[[], T],
        meet_at: str | None = None,
        in_turn: bool = False,
        patience: float = 60,
    ) -> list[T]:
        """Call each function in a process of its own, all at once, and return their results.

        Each waits at `Workers.point(meet_at)` for the others, which forces them to overlap. A lock
        can keep the others out, so it waits for `patience` seconds at most. With `in_turn` they go
        to the point one by one, and then finish one by one, so the same one always comes last.
        """
        if not 2 <= len(functions) <= MAX_PROCESSES:
            raise ValueError(
                tr(
                    "A race needs 2 to {max_processes} functions, but it has {count}.",
                    max_processes=MAX_PROCESSES,
                    count=len(functions),
                )
            )
        if in_turn and meet_at is None:
            raise ValueError(tr("in_turn needs meet_at: with no meeting, nothing would overlap."))
        jobs = [pack(function, (), meet_at, fatal=False) for function in functions]
        with self._experiment(jobs, tr("Racing {count} processes…", count=len(jobs))) as racers:
            turns = [[racer] for racer in racers] if in_turn else [racers]
            line = tr("Raced {count} processes.", count=len(racers))
            if meet_at is not None:
                for turn in turns:
                    self._gather(turn, racers, patience)
                met = sum(racer.arrived for racer in racers)
                if not met:
                    raise _never_reached(meet_at)
                line += " " + tr(
                    '{met} of {count} stood at "{meet_at}" at once.',
                    met=met,
                    count=len(racers),
                    meet_at=meet_at,
                )
                for latecomer in [racer for racer in racers if not racer.arrived]:
                    latecomer.go()
            for turn in turns:
                self._finish([racer for racer in turn if racer.state in ("ready", "arrived")])
            self._wait(lambda: all(racer.done for racer in racers))
            self._status.show(line, done=True)
            return [racer.result for racer in racers]

    def close(self) -> None:
        """End all the processes. A later experiment still works: it starts and ends its own."""
        with self._lock:
            self._count = 0
            self._resize(0)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Workers({self._count})"

    def __reduce__(self) -> tuple[Any, ...]:
        # A function that says `workers.point(...)` takes along a copy that has no processes.
        return Workers, (0,)

    @contextmanager
    def _experiment(self, jobs: list[worker_main.Job], doing: str) -> Iterator[list[Worker]]:
        """Yield a worker for each job, ready to start. Any failure ends every process."""
        with self._lock:
            try:
                self._status.show(doing)
                self._deadline = time.monotonic() + self._timeout
                self._resize(max(len(jobs), self._count))
                chosen = self._pool[: len(jobs)]
                for worker, job in zip(chosen, jobs, strict=True):
                    worker.load(job)
                self._wait(lambda: all(worker.state == "ready" for worker in chosen))
                yield chosen
                self._resize(self._count)
            except BaseException:
                _shrink(self._pool, 0)
                self._status.show(tr("Stopped early, and ended every process."), done=True)
                raise

    def _gather(self, turn: list[Worker], racers: list[Worker], patience: float) -> None:
        """Start the racers of this `turn`, and wait until they reach the point."""

        def settled() -> bool:
            return all(racer.arrived or racer.done for racer in turn)

        for racer in turn:
            racer.go()
        self._wait(lambda: settled() or any(racer.arrived for racer in racers))
        give_up = time.monotonic() + patience
        self._wait(lambda: settled() or time.monotonic() > give_up)

    def _finish(self, workers: list[Worker]) -> None:
        for worker in workers:
            worker.go()
        self._wait(lambda: all(worker.done for worker in workers))

    def _wait(self, until: Callable[[], bool]) -> None:
        while not until():
            if time.monotonic() > self._deadline:
                raise TimeoutError(
                    tr(
                        "The workers had not finished after {timeout:g} seconds, so they were "
                        "ended. Look for an endless loop, or a lock that is never released.",
                        timeout=self._timeout,
                    )
                )
            with suppress(Empty):  # short waits, since Windows cannot interrupt a long one
                worker, kind, value = self._reports.get(timeout=0.05)
                if worker.state != "ended":
                    worker.handle_report(kind, value)

    def _resize(self, count: int) -> None:
        """Start or stop workers until exactly `count` are alive. The oldest are kept."""
        for dead in [worker for worker in self._pool if not worker.alive]:
            dead.stop()
            self._pool.remove(dead)
        _shrink(self._pool, count)
        while len(self._pool) < count:
            self._pool.append(Worker(self._reports))


def _end_with_an_interrupted_cell(workers: Workers) -> None:
    """End the idle processes too when a cell is interrupted between two experiments."""
    # A worker makes a `Workers` as well, and must not pay for importing IPython.
    if (ipython := sys.modules.get("IPython")) and (shell := ipython.get_ipython()):
        _instances.add(workers)
        shell.events.register("post_run_cell", _after_cell)  # IPython ignores a repeat


def _after_cell(result: Any) -> None:
    if result is not None and isinstance(result.error_in_exec, KeyboardInterrupt):
        for workers in _instances:
            if not workers._lock.locked():  # locked: another thread is running an experiment
                _shrink(workers._pool, 0)


def _shrink(pool: list[Worker], count: int) -> None:
    while len(pool) > count:
        pool[-1].stop()
        pool.pop()


def _never_reached(name: str) -> RuntimeError:
    return RuntimeError(
        tr(
            'The code ran to its end and never reached Workers.point("{name}"). Check the '
            "spelling, and that the point lies on the path that the code takes.",
            name=name,
        )
    )
