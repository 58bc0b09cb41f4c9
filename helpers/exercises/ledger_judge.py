"""The judge of "08-build-ledger": a graph that pays once, and asks a person when in doubt."""

from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from helpers.checking.exercise import expect, times
from helpers.exercises.crashes import Calls, Killed, answer, compiled, go_on, short_thread
from helpers.language import tr

_INVOICE = "INV-2041"


class _Office:
    """A checkpointer, a ledger and a bank, which all outlive the attempt's graph."""

    def __init__(self, build_payments: Any) -> None:
        self._build, self._saver = build_payments, InMemorySaver()
        self.ledger: dict[str, str] = {}
        self.paid: list[str] = []
        self._crash: tuple[type[BaseException], bool] | None = None
        self._bank = Calls().function("bank", self._receive)
        self._restart()

    def _restart(self) -> None:
        self.graph = compiled(self._build(self._saver, self.ledger, self._bank), self._saver)

    def _receive(self, state: Any) -> None:
        noted = self.ledger.get(state["invoice"])
        expect(
            noted != "done", tr('The bank was called for an invoice that the ledger calls "done".')
        )
        expect(
            noted == "started",
            tr('As the bank was called, the ledger said {noted!r}, not "started".', noted=noted),
        )
        (fault, arrives), self._crash = self._crash or (None, True), None
        if arrives:
            self.paid.append(state["invoice"])
        if fault:
            raise fault("the payment was cut short")

    def submit(self, invoice: str = _INVOICE) -> RunnableConfig:
        config = short_thread()
        self.graph.invoke({"invoice": invoice, "dollars": 900}, config)
        return config

    def crash(
        self, config: RunnableConfig, decision: str, fault: type[BaseException], arrives: bool
    ) -> None:
        """Answer, cut the payment short, and recover in a newly built graph."""
        self._crash = fault, arrives
        answer(self.graph, config, decision)
        self._restart()
        go_on(self.graph, config)

    def expect(
        self, config: RunnableConfig, story: str, payments: int, noted: str | None, asks: bool
    ) -> None:
        count, says = self.paid.count(_INVOICE), self.ledger.get(_INVOICE)
        expect(
            count == payments,
            tr(
                "{story} It was paid {times}, expected {payments}.",
                story=story,
                times=times(count),
                payments=payments,
            ),
        )
        expect(
            says == noted,
            tr(
                "{story} The ledger says {says!r}, expected {noted!r}.",
                story=story,
                says=says,
                noted=noted,
            ),
        )
        state = self.graph.get_state(config)
        if not asks:
            expect(
                not state.tasks, tr("{story} The thread must finish, but it has not.", story=story)
            )
            return
        expect(
            len(state.interrupts) == 1,
            tr("{story} The thread must now ask a person 1 question.", story=story),
        )
        shown = str(state.interrupts[0].value)
        expect(
            _INVOICE in shown,
            tr("{story} The question does not name the invoice: {shown}", story=story, shown=shown),
        )


def judge(build_payments: Any) -> str:
    _with_no_crash(_Office(build_payments))
    crashes = {
        (Killed, True): tr("A run went on after a kill that came when the bank had the payment."),
        (Killed, False): tr(
            "A run went on after a kill that came before the bank had the payment."
        ),
        (ConnectionError, True): tr(
            "A run went on after a ConnectionError that came when the bank had the payment."
        ),
        (ConnectionError, False): tr(
            "A run went on after a ConnectionError that came before the bank had the payment."
        ),
    }
    for (fault, arrives), story in crashes.items():
        _after_a_crash(_Office(build_payments), fault, arrives, story)
    _after_two_crashes(_Office(build_payments))
    _on_two_threads(_Office(build_payments))
    return tr("Through kills, lost replies and second submissions, each invoice was paid 1 time.")


def _with_no_crash(office: _Office) -> None:
    config = office.submit()
    office.expect(config, tr("An invoice was submitted, and nobody has answered."), 0, None, True)
    answer(office.graph, config, "reject")
    office.expect(config, tr("An invoice was rejected."), 0, None, False)
    for story in (
        tr("An invoice was approved."),
        tr("A paid invoice was approved on a second thread."),
    ):
        answer(office.graph, config := office.submit(), "approve")
        office.expect(config, story, 1, "done", False)
    answer(office.graph, office.submit("INV-2042"), "approve")
    expect(
        "INV-2042" in office.paid, tr("A second, different invoice was approved and never paid.")
    )


def _after_a_crash(office: _Office, fault: type[BaseException], arrives: bool, story: str) -> None:
    config = office.submit()
    office.crash(config, "approve", fault, arrives)
    office.expect(config, story, int(arrives), "started", True)
    with suppress(ValueError):
        answer(office.graph, config, "maybe")
    story = tr("An unknown payment was answered 'maybe', which must be refused.")
    office.expect(config, story, int(arrives), "started", True)
    found = "arrived" if arrives else "missing"
    answer(office.graph, config, found)
    office.expect(
        config, tr("An unknown payment was answered {found!r}.", found=found), 1, "done", False
    )


def _after_two_crashes(office: _Office) -> None:
    config = office.submit()
    office.crash(config, "approve", Killed, arrives=False)
    office.crash(config, "missing", Killed, arrives=True)
    story = tr("After 'missing', the second try reached the bank and was killed too.")
    office.expect(config, story, 1, "started", True)
    answer(office.graph, config, "arrived")
    office.expect(config, tr("After two kills, the answer was 'arrived'."), 1, "done", False)


def _on_two_threads(office: _Office) -> None:
    first, second = office.submit(), office.submit()
    office.crash(first, "approve", Killed, arrives=False)
    answer(office.graph, second, "approve")
    office.expect(
        second, tr("An unknown invoice was approved on a second thread."), 0, "started", True
    )
    for config in (first, second):
        answer(office.graph, config, "missing")
    story = tr("Two threads asked about one invoice, and each was answered 'missing' in turn.")
    office.expect(second, story, 1, "done", False)
