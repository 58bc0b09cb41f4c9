"""The judge of "09-build-expiry": a graph whose question runs out of time."""

from contextlib import suppress
from typing import Any

from langgraph.checkpoint.memory import InMemorySaver

from helpers.checking.exercise import expect
from helpers.exercises.crashes import Calls, Killed, answer, compiled, go_on, short_thread
from helpers.language import tr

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
        wanted = ", ".join(calls) or tr("nothing")
        expect(
            self.calls.made == calls,
            tr(
                "{story} It called: {calls}. Expected: {wanted}.",
                story=story,
                calls=self.calls,
                wanted=wanted,
            ),
        )
        state = self._graph.get_state(self._config)
        if not waits:
            expect(
                not state.tasks, tr("{story} The thread must finish, but it has not.", story=story)
            )
            return
        expect(
            len(state.interrupts) == 1,
            tr("{story} The thread must be waiting on 1 question.", story=story),
        )
        shown, due = state.interrupts[0].value, self._submitted + _ALLOWED
        expect(
            isinstance(shown, dict) and shown.get("text") == _TEXT,
            tr(
                '{story} The payload must be a dict with the request\'s "text", but it is '
                "{shown!r}.",
                story=story,
                shown=shown,
            ),
        )
        expect(
            shown.get("deadline") == due,
            tr(
                "{story} It was submitted when the clock said {submitted}, so the payload's "
                '"deadline" must be {due}, but it is {found!r}.',
                story=story,
                submitted=self._submitted,
                due=due,
                found=shown.get("deadline"),
            ),
        )


def _has_the_text(state: Any) -> None:
    expect(state.get("text") == _TEXT, tr("Give publish and tell_author the state, with its text."))


def judge(build_expiring: Any) -> str:
    _Request(build_expiring).expect(tr("A request was submitted."), [], waits=True)
    in_time = {"approve": ["publish"], "reject": [], "timer": []}
    for after in (0, _ALLOWED - 0.001, 9000, _ALLOWED):
        for decision, calls in in_time.items():
            request = _Request(build_expiring)
            request.answer(decision, after)
            story = tr(
                "The answer {decision!r} came after {after:g} seconds.",
                decision=decision,
                after=after,
            )
            if after < _ALLOWED:
                request.expect(story, calls, waits=decision == "timer")
            else:
                request.expect(story, ["tell_author"])

    for after, calls in [(25, ["publish"]), (35, ["tell_author"])]:
        request = _Request(build_expiring)
        request.answer("timer", 10)
        request.answer("timer", 20)
        request.answer("approve", after)
        request.expect(
            tr("After two early timers, 'approve' came at {after} seconds.", after=after), calls
        )

    for typed in ("yes", "expired"):
        request = _Request(build_expiring)
        with suppress(ValueError):
            request.answer(typed, 5)
        request.expect(tr("The answer {typed!r} must be refused.", typed=typed), [], waits=True)
        request.answer("approve", 6)
        request.expect(
            tr("The answer {typed!r} was corrected to 'approve'.", typed=typed), ["publish"]
        )

    request = _Request(build_expiring)
    request.calls.faults["publish"] = Killed
    request.answer("approve", 10)
    request.recover(60)
    request.expect(
        tr("An approval came in time, but a crash delayed its run for a minute."), ["publish"]
    )
    return tr("Answers in time were obeyed, late ones expired, and the deadline never moved.")
