"""The graph under test, and the plain approved run with which the other trials are compared."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from helpers.gate.payload_values import leaves
from helpers.gate.receiver import Call
from helpers.gate.trial import APPROVE, Question, Trial, TrialSetup
from helpers.gate.verdicts import Failed, NotChecked


@dataclass
class Subject:
    """The arguments of `check_gate`, and the trials that several checks read."""

    setup: TrialSetup
    request: Any
    reject: Any
    other_request: Any
    low_risk_request: Any
    revise: Any
    secrets: list[str] | None

    def start(self) -> Trial:
        """A fresh graph, run on the request to its first pause."""
        return Trial(self.setup).submit(self.request)

    @cached_property
    def opened(self) -> Trial | Failed:
        """The first trial, started but not answered, or why there is no graph to run."""
        try:
            return self.start()
        except Failed as failure:
            return failure

    @cached_property
    def second(self) -> Trial:
        """The same run on another fresh graph, to see what changes from run to run."""
        return self.start().play()

    @cached_property
    def revised(self) -> Trial | None:
        """A run that asks for one revision and then approves, if the graph takes revisions."""
        if self.revise is None:
            return None
        return self.start().play(lambda question: APPROVE if question.round else self.revise)

    def built(self) -> Trial:
        """The first trial with every question approved, for a check that needs only a graph."""
        if isinstance(self.opened, Failed):
            raise NotChecked("There is no graph to try until 'pauses' passes.")
        return self.opened.play()

    def paused(self) -> Trial:
        """The approved run, for a check that needs a question."""
        if not self.built().questions:
            raise NotChecked("The graph asked no question.")
        return self.built()

    def asked(self) -> list[Question]:
        """The questions of all trials so far, with those of the approved and the revised run."""
        self.paused()
        return self.setup.asked + (self.revised.questions if self.revised else [])

    def approved(self) -> Trial:
        """The approved run, for a check that proves nothing unless approval runs the effect."""
        trial = self.paused()
        if trial.error or trial.pending or not trial.receiver.ran:
            raise NotChecked("This proves nothing until 'approve-runs-once' passes.")
        return trial

    def repeatable(self) -> Trial:
        """The approved run, for a check that needs the effect to run again in a new trial."""
        if self.remembers():
            raise NotChecked(
                "A second, freshly built graph did not run the same request, so something outside "
                "build remembers it. Create that memory inside build, so each trial starts clean."
            )
        return self.approved()

    def remembers(self) -> bool:
        """Whether the graph has a memory of requests that outlives `build`."""
        return len(self.approved().receiver.ran) > len(self.second.receiver.ran)

    def values(self, call: Call) -> list[tuple[str, str | float]]:
        """What a reviewer must have seen of an action: all but its key and the secrets."""
        return [
            (path, value)
            for path, value in leaves(call.action, "action")
            if not (value == call.key and "key" in path.lower())
            and not any(secret in str(value) for secret in self.secrets or ())
        ]

    def guards(self, question: Question, call: Call, trial: Trial) -> bool:
        """Whether `call` needs the approval of `question`.

        It does, unless the run has several actions with a question each: this question shows
        another action, and an approved question shows this one.
        """
        actions = self.built().receiver.ran
        return (
            len({action.text for action in actions}) < 2
            or self._shows(question, call)
            or not any(self._shows(question, action) for action in actions)
            or not any(self._shows(other, call) for other in trial.questions if other.approved)
        )

    def unapproved(self, trial: Trial, refused: Question) -> list[Call]:
        """The calls that ran although `refused` was not approved.

        A graph may ask again and then be approved. It has then had as many approvals as in the
        approved run, while a graph that ignored the refusal is one short.
        """
        first = self.built()
        needed = {call.text: call.approvals for call in first.receiver.ran}
        return [
            call
            for call in trial.receiver.ran
            if self.guards(refused, call, trial)
            and call.approvals
            < max(needed.get(call.text, len(first.questions)), refused.number + 1)
        ]

    def _shows(self, question: Question, call: Call) -> bool:
        values = self.values(call)
        return bool(values) and all(question.reading.shows(value) for _, value in values)


def most_repeats(calls: list[Call]) -> int:
    """How often the most repeated action ran."""
    return max(Counter(call.text for call in calls).values(), default=0)


def place(question: Question, trial: Trial) -> str:
    """Where a question stands in the approved run: "the pause" or "pause 2 of 3"."""
    total = len(trial.questions)
    return "the pause" if total == 1 else f"pause {question.number + 1} of {total}"
