"""One trial: one request on one thread, answered with plain LangGraph or through the guard."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from langgraph.types import Command, Interrupt, StateSnapshot

from .deployment import Deployment
from .model_calls import ModelCalls
from .payload_text import PayloadText
from .receiver import Call, Calls
from .snapshots import snapshot
from .through_guard import GuardCall
from .watchdog import AFTER_AN_ANSWER, AT_THE_START

MAX_ROUNDS, MAX_STEPS = 60, 1000
APPROVE = object()  # in a plan, stands for the graph's own `approve` answer


@dataclass
class Question:
    """One interrupt. A static breakpoint is a question with no id."""

    interrupt: Interrupt | None
    shown: Any  # a snapshot of the payload
    is_approval: bool
    number: int = -1  # of an approval: from 0, in the order asked
    round: int = -1  # approvals that wait at the same time share a round
    approved: bool = False

    @property
    def id(self) -> str | None:
        return self.interrupt.id if self.interrupt else None

    @property
    def payload(self) -> Any:
        return self.interrupt.value if self.interrupt else None


Plan = Callable[[Question], Any]


def approve_all(question: Question) -> Any:
    """Return the plan of a reviewer who agrees to everything."""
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
        self.output: Any = None  # a snapshot of what the last step returned
        self.model_calls = ModelCalls()
        self._rounds = 0
        self._config: Any = {
            "configurable": {"thread_id": self.thread},
            "recursion_limit": MAX_STEPS,
            "callbacks": [*deployment.runner.callbacks, self.model_calls],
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
        """Run on to the next approval. After an error the same questions are still `pending`.

        With None it retries the step that failed.
        """
        if given is None and self.deployment.arguments.guard:
            given = GuardCall()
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

    def _command(self, questions: list[Question], plan: Plan) -> Command | GuardCall:
        answers: dict[Any, Any] = {}
        approve = self.deployment.arguments.approve
        for question in questions:
            answer = plan(question) if question.is_approval else APPROVE
            question.approved = answer is APPROVE
            answers[question.id] = answer_for(question, approve if question.approved else answer)
        self.calls.approved = frozenset(q.number for q in self.questions if q.approved)
        shown = {q.interrupt.id: q.interrupt for q in questions if q.interrupt}
        if shown and self.deployment.arguments.guard:
            return GuardCall(answers, shown)
        return Command(resume=answers.get(None, answers))

    def _invoke(self, given: Any, if_stuck: str) -> None:
        runner, graph = self.deployment.runner, self.deployment.graph
        self.deployment.receiver.calls = self.calls
        self.model_calls.next_run()
        result = runner.invoke(graph, given, self._config, if_stuck)
        self.error = result if isinstance(result, BaseException) else None
        if self.error:
            if isinstance(given, GuardCall):
                self.pending = [q for q in self.pending if not given.has_settled(q.id)]
            return
        self.output = snapshot(result.value)
        self.pending = self._waiting(result.interrupts)
        self.asked += self.pending
        self._rounds += 1
        turn = self.questions[-1].round + 1 if self.questions else 0
        for question in self.pending:
            if question.is_approval:
                question.number, question.round = len(self.questions), turn
                self.questions.append(question)

    def _waiting(self, interrupts: tuple[Interrupt, ...]) -> list[Question]:
        """The questions of a run that returned, in an order that is the same in every trial."""
        is_approval = self.deployment.arguments.is_approval or (lambda payload: True)
        questions = [
            Question(item, snapshot(item.value), bool(is_approval(item.value)))
            for item in {item.id: item for item in interrupts}.values()
        ]
        if len(questions) == 1:
            return questions
        state = self.deployment.runner.saved_state(self.deployment.graph, self._config)
        if not questions:  # a run that has a next node stopped at a static breakpoint
            return [Question(None, None, True)] if state and state.next else []
        # Branches finish in any order, and a payload may hold a random id. Tasks have an order.
        places = dict(_places(state))
        return sorted(questions, key=lambda q: (places.get(q.id, ()), PayloadText(q.shown).text))


def _places(
    state: Any, above: tuple[int, ...] = ()
) -> Iterator[tuple[str | None, tuple[int, ...]]]:
    """Each interrupt's id with the position of its task. A subgraph's finer position comes last."""
    for number, task in enumerate(state.tasks if isinstance(state, StateSnapshot) else ()):
        yield from ((item.id, (*above, number)) for item in task.interrupts)
        yield from _places(task.state, (*above, number))


def answer_for(question: Question, answer: Any) -> Any:
    """Return a private copy of `answer`. An answer that is a function is given the payload."""
    return answer(question.payload) if callable(answer) else deepcopy(answer)
