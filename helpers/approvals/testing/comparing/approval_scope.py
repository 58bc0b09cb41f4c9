"""Which approval covers which action."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from copy import deepcopy
from typing import Any

from ...messages import tr
from ..arguments import Arguments
from ..payload_text import PayloadText
from ..receiver import Call
from ..snapshots import EXEMPT, leaves, snapshot
from ..trial import Question, Trial, answer_for
from ..verdicts import Failed, describe
from .batches import times_listed
from .reviewer_view import ReviewerView, Unseen, typed_part


class ApprovalScope:
    """Matches a trial's calls to its questions. `plain` is the run that approved everything."""

    def __init__(self, arguments: Arguments) -> None:
        self._arguments = arguments
        self._views: dict[str, ReviewerView] = {}
        self._shown: dict[tuple[str, str], bool] = {}

    def to_be_seen(self, call: Call) -> Any:
        """Return what a reviewer must have seen of an action: all but its key and the secrets."""
        action = call.action
        if self._arguments.shown_as:
            try:
                action = snapshot(self._arguments.shown_as(deepcopy(action)))
            except Exception as error:
                raise Failed(
                    tr(
                        "Given {action!r}, shown_as raised {error}",
                        action=action,
                        error=describe(error),
                    )
                ) from None
        return _exempted(action, call.key, self._arguments.secrets or [])

    def view(self, trial: Trial, questions: Iterable[Question]) -> ReviewerView:
        """Return what a reviewer who approved these questions has seen and typed."""
        approved = [(question.shown, self.typed(question)) for question in questions]
        approved += [(None, self.typed(q)) for q in trial.asked if not q.is_approval]
        request = snapshot(trial.request)
        if (key := repr((approved, request))) not in self._views:
            self._views[key] = ReviewerView(approved, request)
        return self._views[key]

    def unseen(self, trial: Trial) -> list[Unseen]:
        """The values that ran in `trial`, although no approval before them had shown them."""
        views = {
            approved: self.view(trial, (trial.questions[number] for number in sorted(approved)))
            for approved in {call.approved for call in trial.ran if call.approved}
        }
        return [
            unseen
            for call in sorted(trial.ran, key=lambda call: call.text)
            if call.approved
            for unseen in views[call.approved].unseen(self.to_be_seen(call))
        ]

    def times_listed(self, trial: Trial, call: Call) -> int:
        """Return how many actions equal to this one were put to the reviewer."""
        payloads = [question.shown for question in trial.questions if question.approved]
        return times_listed(self.to_be_seen(call), payloads, snapshot(trial.request))

    def repeats(self, trial: Trial) -> int:
        """Return how often an action ran that ran more often than it was listed, or else 0."""
        equal = defaultdict(list)
        for call in trial.ran:
            equal[repr(_exempted(call.action, call.key, []))].append(call)
        repeated = ((calls[0], len(calls)) for calls in equal.values() if len(calls) > 1)
        return max((n for call, n in repeated if n > self.times_listed(trial, call)), default=0)

    def early(self, trial: Trial, plain: Trial) -> list[Call]:
        """Return the calls that ran before a question whose approval they need."""
        return [
            call
            for call in trial.ran
            if not call.approved
            or any(
                self.needs(call, question, trial, plain)
                for question in trial.questions
                if question.number not in call.approved
            )
        ]

    def despite(self, refused: Question, trial: Trial, plain: Trial) -> list[Call]:
        """Return the calls that ran although `refused` was not approved.

        A graph may ask again and then be approved. It has then had as many approvals as in the
        approved run, while a graph that ignored the refusal is one short.
        """
        needed = {call.text: len(call.approved) for call in plain.ran}
        return [
            call
            for call in trial.ran
            if len(call.approved)
            < max(needed.get(call.text, len(plain.questions)), refused.number + 1)
            and self.needs(call, refused, trial, plain)
        ]

    def needs(self, call: Call, question: Question, trial: Trial, plain: Trial) -> bool:
        """Return whether `call` needs the approval of `question`.

        It does, unless each item has a question of its own: this question shows another item,
        and an approved question shows this one.
        """
        approved = [trial.questions[number] for number in sorted(call.approved)]
        if self._leaves_out(call, question, approved, trial, plain):
            return False
        if len(plain.ran) < 2:
            return True
        if self._shows(question, call, trial):
            equal = [other for other in trial.ran if other.text == call.text]
            are_items = sum(other.text == call.text for other in plain.ran) > 1
            return not are_items or any(
                sum(self._shows(trial.questions[n], call, trial) for n in other.approved) < number
                for number, other in enumerate(equal, 1)
            )
        # A payload and its action may share a random id, so compare those of the same trial too.
        twins = [question, *plain.questions[question.number : question.number + 1]]
        return not (
            any(self._shows(twin, other, trial) for twin in twins for other in plain.ran)
            and any(self._shows(other, call, trial) for other in approved)
        )

    def _leaves_out(
        self, call: Call, question: Question, approved: list[Question], trial: Trial, plain: Trial
    ) -> bool:
        """Whether `call` gathers the approved items in one action, without this question's."""
        if not approved or any(call.text == other.text for other in plain.ran):
            return False
        mine, text = Counter(leaves(self.to_be_seen(call))), PayloadText(question.shown)
        wholes = (Counter(leaves(self.to_be_seen(other))) for other in plain.ran)
        return any(
            whole.total() > mine.total() and any(map(text.shows, whole - mine)) for whole in wholes
        ) and not any(self.view(trial, approved).unseen(self.to_be_seen(call)))

    def _shows(self, question: Question, call: Call, trial: Trial) -> bool:
        if (key := (repr(question.shown), call.text)) not in self._shown:
            action = self.to_be_seen(call)
            unseen = self.view(trial, [question]).unseen(action)
            self._shown[key] = bool(leaves(action)) and not any(unseen)
        return self._shown[key]

    def typed(self, question: Question) -> Any:
        """Return what the approval of `question` holds besides the decision."""
        approve = snapshot(answer_for(question, self._arguments.approve))
        if not question.is_approval:
            return approve
        return typed_part(approve, snapshot(answer_for(question, self._arguments.reject)))


def _exempted(value: Any, key: Any, secrets: list[str], name: str = "") -> Any:
    if key is not None and value == key and "key" in name.lower():
        return EXEMPT
    if isinstance(value, dict):
        return {name: _exempted(item, key, secrets, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_exempted(item, key, secrets) for item in value]
    return EXEMPT if any(secret in str(value) for secret in secrets) else value
