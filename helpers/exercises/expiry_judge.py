"""The judge of "09-build-expiry": a graph whose question runs out of time."""

from contextlib import suppress
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from helpers.exercises.checking import expect
from helpers.exercises.crashes import Calls, Killed, answer, compiled, go_on, short_thread

_TEXT = "Our new kettle switches itself off."
_ALLOWED = 30


class _Request:
    """One request, on a clock that the judge moves. The graph is built anew for each answer."""

    def __init__(self, build_expiring: Any) -> None:
        self._build, self._saver, self.calls = build_expiring, InMemorySaver(), Calls()
        self._now, self._config = 1000.0, short_thread()
        self._restart()
        self._now = self._submitted = 5000.0
        self._graph.invoke({"text": _TEXT}, self._config)

    def _restart(self) -> None:
        steps = [self.calls.function(name, _has_the_text) for name in ("publish", "tell_author")]
        self._graph = compiled(self._build(self._saver, lambda: self._now, *steps), self._saver)

    def answer(self, decision: str, after: float) -> None:
        self._now = self._submitted + after
        self._restart()
        answer(self._graph, self._config, decision)

    def recover(self, after: float) -> None:
        self._now = self._submitted + after
        go_on(self._graph, self._config)

    def expect(self, story: str, calls: list[str], waits: bool = False) -> None:
        wanted = ", ".join(calls) or "nothing"
        expect(self.calls.made == calls, f"{story} It called: {self.calls}. Expected: {wanted}.")
        state = self._graph.get_state(self._config)
        if not waits:
            expect(not state.tasks, f"{story} The thread must finish, but it has not.")
            return
        expect(len(state.interrupts) == 1, f"{story} The thread must be waiting on 1 question.")
        shown, due = state.interrupts[0].value, self._submitted + _ALLOWED
        expect(
            isinstance(shown, dict) and shown.get("text") == _TEXT,
            f'{story} The payload must be a dict with the request\'s "text", but it is {shown!r}.',
        )
        expect(
            shown.get("deadline") == due,
            f"{story} It was submitted when the clock said {self._submitted}, so the payload's "
            f'"deadline" must be {due}, but it is {shown.get("deadline")!r}.',
        )


def _has_the_text(state: Any) -> None:
    expect(state.get("text") == _TEXT, "Give publish and tell_author the state, with its text.")


def judge(build_expiring: Any) -> str:
    _Request(build_expiring).expect("A request was submitted.", [], waits=True)
    in_time = {"approve": ["publish"], "reject": [], "timer": []}
    for after in (0, _ALLOWED - 0.001, 9000, _ALLOWED):
        for decision, calls in in_time.items():
            request = _Request(build_expiring)
            request.answer(decision, after)
            story = f"The answer {decision!r} came after {after:g} seconds."
            if after < _ALLOWED:
                request.expect(story, calls, waits=decision == "timer")
            else:
                request.expect(story, ["tell_author"])

    for after, calls in [(25, ["publish"]), (35, ["tell_author"])]:
        request = _Request(build_expiring)
        request.answer("timer", 10)
        request.answer("timer", 20)
        request.answer("approve", after)
        request.expect(f"After two early timers, 'approve' came at {after} seconds.", calls)

    for typed in ("yes", "expired"):
        request = _Request(build_expiring)
        with suppress(ValueError):
            request.answer(typed, 5)
        request.expect(f"The answer {typed!r} must be refused.", [], waits=True)
        request.answer("approve", 6)
        request.expect(f"The answer {typed!r} was corrected to 'approve'.", ["publish"])

    request = _Request(build_expiring)
    request.calls.faults["publish"] = Killed
    request.answer("approve", 10)
    request.recover(60)
    request.expect(
        "An approval came in time, but a crash delayed its run for a minute.", ["publish"]
    )
    return "Answers in time were obeyed, late ones expired, and the deadline never moved."
