"""The checkers of lesson 13."""

from typing import Any, TypedDict

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, Send, interrupt

from helpers.checking.exercise import NotYet, expect, times
from helpers.exercises.shared.conversation import APPROVE, NOT_VERDICTS, REJECT, Conversation, built
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr

Payment = dict[str, Any]


def _payments(dollars_by_number: dict[int, int]) -> list[Payment]:
    return [
        {"number": number, "name": "김민지", "dollars": dollars}
        for number, dollars in dollars_by_number.items()
    ]


class _Sheet(TypedDict):
    payments: list[Payment]


def check_send_a_sheet(send_sheet: Any) -> str:
    started: list[int] = []
    received: dict[int, Any] = {}

    def review(state: Any) -> None:
        started.append(state["number"])
        received[state["number"]] = interrupt(state)

    builder = StateGraph(_Sheet).add_node("review", review)
    builder.add_conditional_edges(START, lambda s: [Send("review", p) for p in s["payments"]])
    graph, job = builder.compile(checkpointer=InMemorySaver()), new_thread()
    waiting = [1, 2, 3, 12, 5, 8]
    graph.invoke({"payments": _payments(dict.fromkeys(waiting, 900))}, job)
    for sheet in (
        {1: "approve", 2: "reject"},
        {1: "approve", 2: "reject", 3: "reject", 5: "approve"},
        {2: "approve", 77: "approve"},
        {},
        {8: "approve", 12: "reject"},
    ):
        story = tr(
            "Payments {waiting} were waiting, and the sheet was {sheet}.",
            waiting=waiting,
            sheet=sheet,
        )
        wanted = {n: {"decision": sheet[n]} for n in waiting if n in sheet}
        started.clear()
        received.clear()
        send_sheet(graph, job, dict(sheet))
        # The branches finish in any order, but the message must read the same each time.
        in_order = {n: received[n] for n in waiting if n in received} | received
        expect(
            received == wanted,
            tr(
                "{story} The gates received {received}, expected {wanted}.",
                story=story,
                received=in_order,
                wanted=wanted,
            ),
        )
        expect(
            wanted or not started,
            tr("{story} There was nothing to answer, but the graph ran.", story=story),
        )
        expect(
            len(started) <= len(waiting),
            tr(
                "{story} The gate started {times}. Send all the answers in one resume.",
                story=story,
                times=times(len(started)),
            ),
        )
        waiting = [number for number in waiting if number not in sheet]
    return tr("Each decision reached its own payment, in one resume, and the others kept waiting.")


_UNASKED_LIMIT = 100


class _PayDay:
    """One run of the student's payroll, at a bank that refuses some payments."""

    def __init__(self, build: Any, payments: list[Payment], errors: dict[int, Any]) -> None:
        self.payments, self._errors = payments, errors
        self._calls: list[tuple[Any, Any]] = []
        self._graph, self._job = built(build, InMemorySaver(), self._transfer), new_thread()
        self._run({"payments": [dict(payment) for payment in payments]})

    def _transfer(self, payment: Any, key: Any = None) -> None:
        expect(
            payment in self.payments,
            tr("transfer was given {payment!r}, which is no payment.", payment=payment),
        )
        self._calls.append((payment["number"], key))
        if payment["number"] in self._errors:
            raise self._errors[payment["number"]](
                tr("The bank did not take {payment}.", payment=payment)
            )

    def _run(self, given: Any) -> None:
        self._graph.invoke(given, self._job)
        saved = self._graph.get_state(self._job)
        self.state, self._questions = saved.values, saved.interrupts

    def answer(self, answers: dict[int, Any]) -> None:
        ids = {question.value["number"]: question.id for question in self._questions}
        self._run(Command(resume={ids[number]: answer for number, answer in answers.items()}))

    def expect_now(self, story: str, *, waiting: list[int], tried: list[int]) -> None:
        shown = [question.value for question in self._questions]
        for payload in shown:
            expect(
                payload in self.payments,
                tr("A question showed {payload!r}. Show one payment.", payload=payload),
            )
        asked = sorted(payload["number"] for payload in shown)
        expect(
            asked == sorted(waiting),
            tr(
                "{story} The open questions were for {asked}, expected {wanted}.",
                story=story,
                asked=asked,
                wanted=sorted(waiting),
            ),
        )
        numbers = sorted(number for number, _ in self._calls)
        expect(
            numbers == sorted(tried),
            tr(
                "{story} By then transfer had been called for {numbers}, expected {wanted}.",
                story=story,
                numbers=numbers,
                wanted=sorted(tried),
            ),
        )
        for number, key in sorted(self._calls, key=lambda call: call[0]):
            expect(
                key == number,
                tr(
                    "Payment {number} had the key {key!r}, expected {number}.",
                    number=number,
                    key=key,
                ),
            )
        expect(
            not waiting or "total" not in self.state,
            tr("{story} The total was written while questions were still open.", story=story),
        )

    def expect_end(self, story: str, results: dict[int, str], total: int) -> None:
        rows = [{"number": number, "result": result} for number, result in results.items()]
        found, summed = self.state.get("results"), self.state.get("total")
        expect(
            found == rows,
            tr(
                "{story} The results were {found}, expected {rows}.",
                story=story,
                found=found,
                rows=rows,
            ),
        )
        expect(
            summed == total,
            tr(
                "{story} The total was {summed!r}, expected {total}.",
                story=story,
                summed=summed,
                total=total,
            ),
        )


def _no_bank(payment: Any, key: Any = None) -> None:
    """For a run in which only the questions matter."""


def check_prompt_payroll(build: Any) -> str:
    dollars = {9: 2000, 2: _UNASKED_LIMIT, 7: _UNASKED_LIMIT + 1, 4: 3100, 5: 950, 6: 40, 1: 2000}
    day = _PayDay(build, _payments(dollars), dict.fromkeys([4, 6], PermissionError))
    story = tr(
        "The payments, by number, were {dollars}, and nothing was answered yet.", dollars=dollars
    )
    day.expect_now(story, waiting=[9, 7, 4, 5, 1], tried=[2, 6])
    # Alone, since LangGraph may log a traceback when one branch raises beside others.
    alone = Conversation(built(build, InMemorySaver(), _no_bank), {"payments": _payments({3: 500})})
    alone.expect_refusal_of(*NOT_VERDICTS)
    day.answer({1: APPROVE})
    day.expect_now(tr("Payment 1 was approved."), waiting=[9, 7, 4, 5], tried=[2, 6, 1])
    day.answer({5: REJECT})
    day.expect_now(tr("Payment 5 was rejected."), waiting=[9, 7, 4], tried=[2, 6, 1])
    day.answer({4: APPROVE, 7: APPROVE})
    story = tr("Payments 4 and 7 were approved, and account 4 is closed.")
    day.expect_now(story, waiting=[9], tried=[2, 6, 1, 4, 7])
    day.answer({9: APPROVE})
    story = tr("All were answered: 5 was rejected, and accounts 4 and 6 are closed.")
    day.expect_now(story, waiting=[], tried=[2, 6, 1, 4, 7, 9])
    results = dict.fromkeys(dollars, "paid") | {4: "failed", 5: "rejected", 6: "failed"}
    day.expect_end(story, results, 4201)

    day = _PayDay(build, _payments({3: 500}), {})
    day.answer({3: REJECT})
    day.expect_end(tr("The only payment was rejected."), {3: "rejected"}, 0)
    for amount in (500, 50):
        try:
            day = _PayDay(build, _payments({3: amount}), {3: TimeoutError})
            if amount > _UNASKED_LIMIT:
                day.answer({3: APPROVE})
        except TimeoutError:
            continue
        raise NotYet(
            tr(
                "A transfer of {amount} dollars raised TimeoutError, and your graph hid it. "
                "The money may have moved, so catch only PermissionError.",
                amount=amount,
            )
        )
    return tr("Each payment was settled by itself and at once, and the results came in order.")
