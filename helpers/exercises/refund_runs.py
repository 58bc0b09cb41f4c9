"""One thread of a student's refund agent, which a judge answers step by step."""

from typing import Any

from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers.exercises.checking import NotYet, expect, times
from helpers.experiments.threads import new_thread

_ERRORS_OF_A_BAD_ANSWER = (ValueError, LookupError, TypeError, AttributeError)


class RefundRun:
    """Starts `request` on a new `build(checkpointer, effect)`, and keeps all that it does."""

    def __init__(self, build: Any, request: dict[str, Any]) -> None:
        expect(callable(build), "Give check the function itself, and do not call it.")
        self.request = request
        self.answers: list[Any] = []
        self.payloads: list[Any] = []
        self.payments: list[Any] = []
        self.keys: list[Any] = []
        self._config = new_thread()
        self._graph = build(InMemorySaver(), self._effect)
        expect(hasattr(self._graph, "invoke"), "Return the compiled graph.")
        expect(self._graph.checkpointer, "Compile the graph with the checkpointer that is given.")
        self._go(dict(request))

    @property
    def story(self) -> str:
        """What the judge has done so far, as a sentence to start a message with."""
        asked = f"Order {self.request['order']!r} asked for {self.request['dollars']} dollars."
        return f"{asked} The answers were {self.answers}." if self.answers else asked

    @property
    def state(self) -> dict[str, Any]:
        return dict(self._graph.get_state(self._config).values)

    def answer(self, *answers: Any) -> "RefundRun":
        """Give each answer in turn. The agent must be waiting for it, with nothing paid."""
        for answer in answers:
            self.expect_question()
            self.answers.append(answer)
            self._resume(answer)
        return self

    def expect_question(self) -> None:
        expect(not self.payments, f"{self.story} It paid, but it should wait for a reviewer.")
        expect(self._open, f"{self.story} The run ended, but it should wait for a reviewer.")
        expect(len(self._open) == 1, f"{self.story} It asked several questions at once.")

    def expect_end(self, payments: int) -> None:
        """The run is over, and has called the effect that many times."""
        asked = "It asked a question, but the run should end."
        if payments:
            asked = "It asked a question, but it should pay now."
        expect(not self._open, f"{self.story} {asked}")
        paid = len(self.payments)
        expect(paid == payments, f"{self.story} It paid {times(paid)}, expected {payments}.")
        expect(all(self.keys), f"{self.story} The payment had no key.")

    def expect_refusal(self, bad: Any, good: Any) -> None:
        """`bad` must change nothing, and leave the question open for `good`."""
        self.expect_question()
        story, shown = f"{self.story} Then came {bad!r}.", self.payloads[-1]
        try:
            self._resume(bad)
        except _ERRORS_OF_A_BAD_ANSWER:
            expect(not self.payments, f"{story} It paid, and then raised an error.")
        else:
            expect(not self.payments, f"{story} It paid. A strict schema refuses that answer.")
            expect(self._open, f"{story} The run ended. A strict schema refuses that answer.")
            expect(
                self.payloads[-1] == shown,
                f"{story} It asked another question. A strict schema refuses that answer.",
            )
        try:
            self.answer(good)
        except _ERRORS_OF_A_BAD_ANSWER:
            raise NotYet(f"{story} That jammed the thread. Use response_schema.") from None

    def _effect(self, action: Any, key: Any = None) -> None:
        self.payments.append(action)
        self.keys.append(key)

    def _resume(self, answer: Any) -> None:
        self._go(Command(resume={self._open[0].id: answer}))

    def _go(self, given: Any) -> None:
        self._open = self._graph.invoke(given, self._config, version="v2").interrupts
        self.payloads += [question.value for question in self._open]


def expect_a_key_for_each_order(runs: list[RefundRun]) -> None:
    """Of these runs, each of which paid, two have the same key just when they share an order."""
    for number, one in enumerate(runs):
        for other in runs[:number]:
            both = f"First: {other.story}\nSecond: {one.story}\n"
            if one.request["order"] == other.request["order"]:
                problem = "The same order got two keys, so it is paid twice."
                expect(
                    one.keys == other.keys, f"{both}{problem} Make the key from the order alone."
                )
            else:
                problem = "Two orders got the same key, so the bank drops the second."
                expect(one.keys != other.keys, both + problem)
