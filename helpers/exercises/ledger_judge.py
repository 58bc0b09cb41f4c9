"""The judge of "08-build-ledger": a graph that pays once, and asks a person when in doubt."""

from contextlib import suppress
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.memory import InMemorySaver

from helpers.exercises.checking import expect, times
from helpers.exercises.crashes import Calls, Killed, answer, compiled, go_on, short_thread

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
        expect(noted != "done", 'The bank was called for an invoice that the ledger calls "done".')
        expect(
            noted == "started", f'As the bank was called, the ledger said {noted!r}, not "started".'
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
        expect(count == payments, f"{story} It was paid {times(count)}, expected {payments}.")
        expect(says == noted, f"{story} The ledger says {says!r}, expected {noted!r}.")
        state = self.graph.get_state(config)
        if not asks:
            expect(not state.tasks, f"{story} The thread must finish, but it has not.")
            return
        expect(len(state.interrupts) == 1, f"{story} The thread must now ask a person 1 question.")
        shown = str(state.interrupts[0].value)
        expect(_INVOICE in shown, f"{story} The question does not name the invoice: {shown}")


def judge(build_payments: Any) -> str:
    _with_no_crash(_Office(build_payments))
    for fault, how in [(Killed, "a kill"), (ConnectionError, "a ConnectionError")]:
        for arrives in (True, False):
            _after_a_crash(_Office(build_payments), fault, how, arrives)
    _after_two_crashes(_Office(build_payments))
    _on_two_threads(_Office(build_payments))
    return "Through kills, lost replies and second submissions, each invoice was paid 1 time."


def _with_no_crash(office: _Office) -> None:
    config = office.submit()
    office.expect(config, "An invoice was submitted, and nobody has answered.", 0, None, True)
    answer(office.graph, config, "reject")
    office.expect(config, "An invoice was rejected.", 0, None, False)
    for story in ("An invoice was approved.", "A paid invoice was approved on a second thread."):
        answer(office.graph, config := office.submit(), "approve")
        office.expect(config, story, 1, "done", False)
    answer(office.graph, office.submit("INV-2042"), "approve")
    expect("INV-2042" in office.paid, "A second, different invoice was approved and never paid.")


def _after_a_crash(office: _Office, fault: type[BaseException], how: str, arrives: bool) -> None:
    config = office.submit()
    office.crash(config, "approve", fault, arrives)
    story = f"A run went on after {how} that came before the bank had the payment."
    if arrives:
        story = f"A run went on after {how} that came when the bank had the payment."
    office.expect(config, story, int(arrives), "started", True)
    with suppress(ValueError):
        answer(office.graph, config, "maybe")
    story = "An unknown payment was answered 'maybe', which must be refused."
    office.expect(config, story, int(arrives), "started", True)
    found = "arrived" if arrives else "missing"
    answer(office.graph, config, found)
    office.expect(config, f"An unknown payment was answered {found!r}.", 1, "done", False)


def _after_two_crashes(office: _Office) -> None:
    config = office.submit()
    office.crash(config, "approve", Killed, arrives=False)
    office.crash(config, "missing", Killed, arrives=True)
    story = "After 'missing', the second try reached the bank and was killed too."
    office.expect(config, story, 1, "started", True)
    answer(office.graph, config, "arrived")
    office.expect(config, "After two kills, the answer was 'arrived'.", 1, "done", False)


def _on_two_threads(office: _Office) -> None:
    first, second = office.submit(), office.submit()
    office.crash(first, "approve", Killed, arrives=False)
    answer(office.graph, second, "approve")
    office.expect(second, "An unknown invoice was approved on a second thread.", 0, "started", True)
    for config in (first, second):
        answer(office.graph, config, "missing")
    story = "Two threads asked about one invoice, and each was answered 'missing' in turn."
    office.expect(second, story, 1, "done", False)
