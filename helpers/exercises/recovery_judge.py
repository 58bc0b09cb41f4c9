"""The judge of "07-build-recovery": a service that finishes what a crash cut short."""

import threading
from typing import Any

from langchain_core.runnables import RunnableConfig

from helpers.checking.exercise import NotYet, expect
from helpers.exercises.crashes import Calls, Killed, WatchedSaver, answer, compiled, short_thread
from helpers.language import tr

_ORDER = {"supplier": "sales@hanbit.example", "item": "12 office chairs"}
_CALLS = {"approve": ["reserve", "mail"], "reject": ["decline"]}


class _Service:
    """One database, on which the attempt can be started again and again."""

    def __init__(self, start_service: Any) -> None:
        self._start_service = start_service
        self.saver, self.calls = WatchedSaver(), Calls()
        self.before: dict[str, Any] = {}
        self.restart()

    def restart(self, *threads: RunnableConfig) -> None:
        steps = [
            self.calls.function(name, self.before.get(name))
            for name in ("reserve", "mail", "decline")
        ]
        self.graph = compiled(self._start_service(self.saver, list(threads), *steps), self.saver)

    def order(self, decision: str | None = None, **faults: type[BaseException]) -> RunnableConfig:
        config = short_thread()
        self.graph.invoke(_ORDER, config)
        self.calls.faults = faults
        if decision:
            answer(self.graph, config, decision)
        return config

    def expect_calls(self, expected: list[str], story: str) -> None:
        wanted = ", ".join(expected) or tr("nothing")
        expect(
            self.calls.made == expected,
            tr(
                "{story} These calls were completed: {calls}. Expected: {wanted}.",
                story=story,
                calls=self.calls,
                wanted=wanted,
            ),
        )


def judge(start_service: Any) -> str:
    _with_no_crash(start_service)
    _after_a_crash(start_service)
    _between_two_saves(start_service)
    _among_other_threads(start_service)
    _with_a_supplier_still_down(start_service)
    _on_a_slow_database(start_service)
    return tr(
        "Every stuck order was finished, no call was made twice, and the rest were left alone."
    )


def _with_no_crash(start_service: Any) -> None:
    for decision, expected in _CALLS.items():
        service = _Service(start_service)
        config = service.order()
        service.expect_calls([], tr("An order was submitted, and nobody has answered yet."))
        asked = service.graph.get_state(config).interrupts
        expect(
            len(asked) == 1,
            tr("A new order must ask 1 question, but it asked {count}.", count=len(asked)),
        )
        expect(_ORDER["item"] in str(asked[0].value), tr("The question does not show the item."))
        answer(service.graph, config, decision)
        service.expect_calls(
            expected, tr("An order was answered {decision!r}, with no crash.", decision=decision)
        )
        left = service.graph.get_state(config).next
        expect(
            not left,
            tr(
                "After {decision!r} the thread must finish, but {left} is next.",
                decision=decision,
                left=left,
            ),
        )


def _after_a_crash(start_service: Any) -> None:
    for decision, expected in _CALLS.items():
        for step in expected:
            for fault, story in [
                (
                    ConnectionError,
                    tr("The service started again after {step} had raised an error.", step=step),
                ),
                (
                    Killed,
                    tr("The service started again after a kill at the start of {step}.", step=step),
                ),
            ]:
                service = _Service(start_service)
                service.restart(service.order(decision, **{step: fault}))
                service.expect_calls(expected, story)


def _between_two_saves(start_service: Any) -> None:
    service = _Service(start_service)
    service.before["reserve"] = lambda state: setattr(service.saver, "loses_checkpoints", True)
    service.restart()
    config = service.order("approve", mail=Killed)
    service.before.clear()
    service.saver.loses_checkpoints = False
    service.restart(config)
    service.expect_calls(
        _CALLS["approve"],
        tr(
            "The service started again after a kill that came when the result of reserve was "
            "saved, but not yet its checkpoint. Such a thread has .tasks, and an empty .next."
        ),
    )


def _among_other_threads(start_service: Any) -> None:
    service = _Service(start_service)
    others = {
        tr("The service ran a thread that was waiting for a person."): service.order(),
        tr("The service ran a thread that had finished."): service.order("approve"),
        tr("The service ran a thread that had been rejected."): service.order("reject"),
        tr("The service ran a thread that was never started."): short_thread(),
    }
    stuck = [service.order("approve", mail=Killed) for _ in range(2)]
    written: list[str] = []
    service.saver.before_write = lambda config: written.append(config["configurable"]["thread_id"])
    service.calls.made.clear()
    service.restart(stuck[0], *others.values(), stuck[1])
    for story, config in others.items():
        expect(
            config["configurable"]["thread_id"] not in written,
            tr("{story} Leave it alone.", story=story),
        )
    service.expect_calls(["mail", "mail"], tr("Two of six threads were stuck just before mail."))


def _with_a_supplier_still_down(start_service: Any) -> None:
    service = _Service(start_service)
    threads = [service.order("approve", mail=Killed), service.order("reject", decline=Killed)]

    def refuse(state: Any) -> None:
        raise ConnectionError("the supplier is down")

    service.before["mail"] = refuse
    service.calls.made.clear()
    try:
        service.restart(*threads)
    except ConnectionError:
        raise NotYet(
            tr("One order's mail raised ConnectionError again, and that stopped the whole service.")
        ) from None
    service.expect_calls(
        ["decline"], tr("The first of two stuck orders failed again. The second must still finish.")
    )
    service.before.clear()
    service.restart(*threads)
    service.expect_calls(
        ["decline", "mail"], tr("An order failed twice, and the third start came.")
    )


def _on_a_slow_database(start_service: Any) -> None:
    service = _Service(start_service)
    config = service.order("approve", reserve=Killed)
    mailing, saved = threading.Event(), threading.Event()
    saved_in_time: list[bool] = []

    def write_slowly(config: RunnableConfig) -> None:
        if service.calls.made and not saved.is_set():
            mailing.wait(0.5)  # only a run that does not wait for this write can get to mail
            saved.set()

    def mail(state: Any) -> None:
        saved_in_time.append(saved.is_set())
        mailing.set()

    service.saver.before_write, service.before["mail"] = write_slowly, mail
    service.restart(config)
    expect(
        all(saved_in_time),
        tr(
            "During a recovery on a slow database, mail began before reserve was saved. "
            "A second crash would then reserve the money twice. Which durability did you ask for?"
        ),
    )
