"""One trial: one request on one thread, answered with plain LangGraph."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from langgraph.types import Command

from helpers.gate.deployment import Deployment
from helpers.gate.payload_text import PayloadText
from helpers.gate.receiver import Call, Calls
from helpers.gate.snapshots import snapshot
from helpers.gate.watchdog import AFTER_AN_ANSWER, AT_THE_START

MAX_ROUNDS, MAX_STEPS = 60, 1000
APPROVE = object()  # in a plan, stands for the graph's own `approve` answer


@dataclass
class Question:
    """One interrupt. A static breakpoint is a question with no id."""

    id: str | None
    payload: Any
    shown: Any  # a snapshot of the payload
    is_approval: bool
    number: int = -1  # of an approval: from 0, in the order asked
    round: int = -1  # approvals that wait at the same time share a round
    approved: bool = False


Plan = Callable[[Question], Any]


def approve_all(question: Question) -> Any:
    """The plan of a reviewer who agrees to everything."""
    return APPROVE


class Trial:
    """A request, run to its first approval. `error` is what its last step raised, if anything.

    `questions` holds the approvals, and `asked` every question. One that is no approval is always
    given the `approve` answer, whatever the plan says.
    """

    def __init__(self, deployment: Deployment, request: Any, thread: str | None = None) -> None:
        self.deployment, self.request = deployment, request
        self.thread = thread or f"gate-{token_hex(4)}"
        self.asked: list[Question] = []
        self.questions: list[Question] = []
        self.pending: list[Question] = []
        self.calls = Calls()
        self.error: BaseException | None = None
        self._rounds = 0
        self._config: Any = {
            "configurable": {"thread_id": self.thread},
            "recursion_limit": MAX_STEPS,
            "callbacks": list(deployment.runner.callbacks),
        }
        self.step(deepcopy(request), AT_THE_START)

    @property
    def ran(self) -> list[Call]:
        """The calls that were carried out during this trial's steps."""
        return self.calls.ran

    @property
    def is_saved(self) -> bool:
        """Whether the thread is in the checkpointer that `build` was given."""
        return self.deployment.saver.get_tuple(self._config) is not None

    def play(self, plan: Plan = approve_all, *, restarts: int = 0) -> "Trial":
        """Answer every pause, by default with an approval. Restart before the first `restarts`."""
        for number, _ in enumerate(self.pauses()):
            if number < restarts:
                self.deployment.restart()
            self.answer(self.pending, plan)
        return self

    def pauses(self) -> Iterator[None]:
        """Yield for as long as the run waits for an answer. The caller gives it."""
        while self.pending and not self.error and self._rounds <= MAX_ROUNDS:
            yield

    def answer(self, questions: list[Question], plan: Plan = approve_all) -> None:
        """Answer these of the waiting questions."""
        self.step(self._command(questions, plan), AFTER_AN_ANSWER)

    def step(self, given: Any, if_stuck: str) -> None:
        """Run on to the next approval. After an error the same questions are still `pending`."""
        self._invoke(given, if_stuck)
        for _ in self.pauses():
            if any(question.is_approval for question in self.pending):
                break
            self._invoke(self._command(self.pending, approve_all), AFTER_AN_ANSWER)

    def race(self) -> list[BaseException]:
        """Approve the waiting questions twice at once, and return what the two runs raised."""
        commands = [self._command(self.pending, approve_all) for _ in range(2)]
        self.deployment.receiver.calls = self.calls
        results = self.deployment.runner.race(self.deployment.graph, commands, self._config)
        return [result for result in results if isinstance(result, BaseException)]

    def _command(self, questions: list[Question], plan: Plan) -> Command:
        answers, approve = {}, self.deployment.arguments.approve
        for question in questions:
            answer = plan(question) if question.is_approval else APPROVE
            question.approved = answer is APPROVE
            answers[question.id] = answer_for(question, approve if question.approved else answer)
        self.calls.approved = frozenset(q.number for q in self.questions if q.approved)
        return Command(resume=answers.get(None, answers))

    def _invoke(self, given: Any, if_stuck: str) -> None:
        runner, graph = self.deployment.runner, self.deployment.graph
        self.deployment.receiver.calls = self.calls
        result = runner.invoke(graph, given, self._config, if_stuck)
        self.error = result if isinstance(result, BaseException) else None
        if self.error:
            return
        found = {item.id: item.value for item in result.interrupts}
        if not found and runner.has_next_node(graph, self._config):
            found = {None: None}
        is_approval = self.deployment.arguments.is_approval or (lambda payload: True)
        pending = [
            Question(id, payload, snapshot(payload), id is None or bool(is_approval(payload)))
            for id, payload in found.items()
        ]
        # Parallel branches finish in any order, so their questions are sorted.
        self.pending = sorted(pending, key=lambda question: PayloadText(question.shown).text)
        self.asked += self.pending
        self._rounds += 1
        turn = self.questions[-1].round + 1 if self.questions else 0
        for question in self.pending:
            if question.is_approval:
                question.number, question.round = len(self.questions), turn
                self.questions.append(question)


def answer_for(question: Question, answer: Any) -> Any:
    """A private copy of `answer`. An answer that is a function is given the payload."""
    return answer(question.payload) if callable(answer) else deepcopy(answer)
