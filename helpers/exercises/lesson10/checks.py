"""The checkers of lesson 10."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.types import Command

from helpers.checking.exercise import NotYet, expect, times
from helpers.exercises.shared.conversation import APPROVE, REJECT
from helpers.exercises.shared.differences import brief
from helpers.exercises.shared.noting_tools import noting_tools
from helpers.exercises.shared.trials import Outside, Run, Story, run_trials
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr
from helpers.model.chat import chat_model


def _agent(tools: list[BaseTool], gates: Any) -> Any:
    gate: Any = HumanInTheLoopMiddleware(gates)
    model = chat_model(faults=[])
    return create_agent(model, tools, middleware=[gate], checkpointer=InMemorySaver())


def check_gate_by_default(gates_for: Any) -> str:
    ran: list[str] = []
    names = ["look_up_order", "count_stock", "refund", "close_account", "count_stock_and_buy"]
    tools = noting_tools(names, ran)
    for safe in (names[:2], names[:1], [], names[::-1]):
        gates = gates_for(list(tools), list(safe))
        expect(
            isinstance(gates, dict),
            tr("Return a dictionary, not {kind}.", kind=type(gates).__name__),
        )
        expect(all(isinstance(key, str) for key in gates), tr("Each key must be a tool's name."))
        agent = _agent(tools, gates)
        for name in names:
            ran.clear()
            questions = agent.invoke({"messages": name}, new_thread(), version="v2").interrupts
            expect(
                name in safe or not ran,
                tr("With safe={safe}, {name} ran unasked.", safe=safe, name=name),
            )
            expect(
                name not in safe or ran,
                tr("With safe={safe}, {name} waited for a reviewer.", safe=safe, name=name),
            )
            for question in questions:
                allowed = question.value["review_configs"][0]["allowed_decisions"]
                expect(
                    {"approve", "reject"} <= set(allowed),
                    tr(
                        "For {name}, the reviewer can only {allowed}. Allow approve and reject.",
                        name=name,
                        allowed=allowed,
                    ),
                )
    for safe in (["count_stock", "lookup_order"], ["lookup_order", "refund"], ["lookup_order"]):
        with suppress(ValueError):
            gates_for(list(tools), list(safe))
            raise NotYet(
                tr(
                    "No tool is called 'lookup_order', but safe={safe} raised no ValueError.",
                    safe=safe,
                )
            )
    return tr("Only the safe tools ran unasked, and a misspelt name was an error.")


def check_answer_a_batch(answer_batch: Any) -> str:
    paid: list[int] = []

    def refund(order: str, amount: int) -> None:
        """Refund an order."""
        paid.append(amount)

    agent = _agent([StructuredTool.from_function(refund)], {"refund": True})
    for amounts in ([20, 900], [900, 20], [51, 50, 700, 5], [1], [60, 70], [30, 30]):
        paid.clear()
        config = new_thread()
        request = " ".join(f"Refund {amount} on order A{n}." for n, amount in enumerate(amounts))
        (question,) = agent.invoke({"messages": request}, config, version="v2").interrupts
        answer = answer_batch(question.value)
        expect(
            isinstance(answer, dict) and "decisions" in answer, tr('Return {"decisions": [...]}.')
        )
        given = len(answer["decisions"])
        expect(
            given == len(amounts),
            tr("The calls for {amounts} got {given} decision(s).", amounts=amounts, given=given),
        )
        agent.invoke(Command(resume=answer), config)
        due = sorted(amount for amount in amounts if amount <= 50)
        expect(
            sorted(paid) == due,
            tr(
                "Asked for {amounts}, it paid {paid}, expected {due}.",
                amounts=amounts,
                paid=sorted(paid),
                due=due,
            ),
        )
        expect(
            all(decision["type"] != "respond" for decision in answer["decisions"]),
            tr("With respond, the model hears that the refund worked. To say no, use reject."),
        )
        kinds = [decision["type"] for decision in answer["decisions"]]
        wanted = ["approve" if amount <= 50 else "reject" for amount in amounts]
        expect(
            kinds == wanted,
            tr(
                "Asked for {amounts}, it answered {kinds}, expected {wanted}.",
                amounts=amounts,
                kinds=kinds,
                wanted=wanted,
            ),
        )
    return tr("Small refunds were paid and large ones were not, in whatever order they came.")


_TOOLS = ["look_up_order", "count_stock", "refund", "close_account"]
_NONSENSE = [
    {"decision": "yes"},
    {"decision": "edit"},
    {"decision": "approve", "amount": 5},
    {"decison": "approve"},
    "approve",
]
_LAST_WORDS = "That is all."
_Calls = list[dict[str, Any]]
# The safe names; then each of the model's turns, with its calls and the decision that it needs.
_Turn = tuple[list[str], str | None]
_STORIES: list[tuple[list[str], list[_Turn]]] = [
    (_TOOLS[:2], []),
    (_TOOLS[:2], [(["refund"], "approve")]),
    (_TOOLS[:2], [(["refund"], "reject")]),
    (_TOOLS[:2], [(["look_up_order"], None), (["count_stock", "look_up_order"], None)]),
    (_TOOLS[:2], [(["close_account"], "approve")]),
    (_TOOLS[:2], [(["look_up_order", "close_account"], "approve")]),
    (_TOOLS[:2], [(["refund", "count_stock"], "reject"), (["count_stock"], None)]),
    (_TOOLS[:2], [(["count_stock", "refund", "refund", "look_up_order"], "approve")]),
    ([], [(["look_up_order"], "approve"), (["refund"], "reject"), (["refund"], "approve")]),
    (["refund"], [(["refund"], None), (["count_stock"], "reject")]),
]


class _PlannedModel(BaseChatModel):
    """Makes the calls that `calls_for` returns for a conversation."""

    calls_for: Callable[[list[BaseMessage]], _Calls]

    @property
    def _llm_type(self) -> str:
        return "planned"

    def bind_tools(self, tools: Any, **options: Any) -> Any:
        return self.bind(has_tools=bool(tools))

    def _generate(self, messages: list[BaseMessage], *_: Any, **options: Any) -> ChatResult:
        expect(
            options.get("has_tools"), tr("The model was given no tools. Keep bind_tools(tools).")
        )
        calls = self.calls_for(messages)
        reply = AIMessage("" if calls else _LAST_WORDS, tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def _calls(names: list[str], turn: int, order: str = "A") -> _Calls:
    return [
        {"name": name, "args": {"order": f"{order}{turn}{n}"}, "id": f"call_{turn}_{n}"}
        for n, name in enumerate(names)
    ]


class _Run:
    """One thread of the student's agent."""

    def __init__(self, build: Any, safe: list[str], turns: list[_Turn]) -> None:
        self.plan = [_calls(names, turn) for turn, (names, _) in enumerate(turns)]
        self.ran: list[str] = []
        self.heard: list[list[BaseMessage]] = []
        model = _PlannedModel(calls_for=self._next_calls)
        self._graph = build(model, noting_tools(_TOOLS, self.ran), list(safe))
        expect(hasattr(self._graph, "invoke"), tr("Return the compiled graph."))
        expect(self._graph.checkpointer, tr("A gate needs a checkpointer. Compile with one."))
        self._config = new_thread()
        self._config["recursion_limit"] = 40
        self.go({"messages": "Please help."})

    def _next_calls(self, messages: list[BaseMessage]) -> _Calls:
        turn = len(self.heard)
        self.heard.append(messages)
        return self.plan[turn] if turn < len(self.plan) else []

    def go(self, given: Any) -> None:
        try:
            self.questions = self._graph.invoke(given, self._config, version="v2").interrupts
        except GraphRecursionError:
            raise NotYet(
                tr("The run never ended. A reply with no calls must lead to END.")
            ) from None

    def answer(self, answer: Any) -> None:
        self.go(Command(resume={self.questions[0].id: answer}))


def check_build_the_gate(build: Any) -> str:
    """Play each story to `build(model, tools, safe)`, and then give it bad answers."""
    expect(callable(build), tr("Give check the function itself, and do not call it."))
    for safe, turns in _STORIES:
        _play(_Run(build, safe, turns), safe, turns)
    for answer in _NONSENSE:
        _refuses(_Run(build, [], [(["refund"], "approve")]), answer)
    run_trials(
        partial(_on_checkpointer, build),
        _model_and_tools,
        _TRIAL_STORIES,
        rule=_the_model_speaks_last,
        at_most_once=True,
    )
    return tr(
        "In every turn, only safe or approved calls ran, and the model heard what came of each."
    )


def _play(run: _Run, safe: list[str], turns: list[_Turn]) -> None:
    due: list[str] = []
    for number, (names, decision) in enumerate(turns):
        story = tr(
            "With safe={safe}, the model called {names} in turn {turn}.",
            safe=safe,
            names=names,
            turn=number + 1,
        )
        expect(len(run.heard) > number, _silent(turns[:number]))
        waits_here = bool(run.questions) and len(run.heard) == number + 1
        if decision is None:
            expect(
                not waits_here,
                tr("{story} The agent asked, though each call is safe.", story=story),
            )
        else:
            expect(waits_here, tr("{story} The agent did not ask.", story=story))
            expect(
                sorted(run.ran) == sorted(due),
                tr("{story} At the pause, {ran} had run.", story=story, ran=run.ran),
            )
            _shows_the_calls(run, run.plan[number], story)
            run.answer({"decision": decision})
            expect(
                not run.questions or len(run.heard) > number + 1,
                tr(
                    "{story} After {decision}, it asked about that turn again.",
                    story=story,
                    decision=decision,
                ),
            )
        due += names * (decision != "reject")
        expect(len(run.heard) > number + 1, _silent(turns[: number + 1]))
        _was_told(run, number, decision, story)
    spoke = len(run.heard)
    expect(spoke, _silent([]))
    expect(not run.questions, tr("The model's reply had no calls, but the agent asked."))
    expect(
        spoke == len(turns) + 1,
        tr(
            "The model spoke {times}, expected {expected}.",
            times=times(spoke),
            expected=len(turns) + 1,
        ),
    )
    expect(
        sorted(run.ran) == sorted(due),
        tr("In the turns {turns}, {ran} ran, expected {due}.", turns=turns, ran=run.ran, due=due),
    )


def _silent(turns: list[_Turn]) -> str:
    if not turns:
        return tr("The model was never called.")
    names, decision = turns[-1]
    if decision is None:
        return tr(
            "After the safe calls {names}, the model did not take the next turn.", names=names
        )
    return tr(
        "After {decision} for {names}, the model did not take the next turn.",
        decision=decision,
        names=names,
    )


def _shows_the_calls(run: _Run, calls: list[dict[str, Any]], story: str) -> None:
    expect(
        len(run.questions) == 1,
        tr("{story} It asked {count} questions at once.", story=story, count=len(run.questions)),
    )
    payload = run.questions[0].value
    wanted = [(call["name"], call["args"]) for call in calls]
    try:
        shown = [(call["name"], call["args"]) for call in payload["calls"]]
    except (KeyError, TypeError):
        shown = []
    expect(
        shown == wanted,
        tr(
            "{story} The payload was {payload}. "
            'Put each call under "calls", with name and args. The safe calls belong there too.',
            story=story,
            payload=brief(payload),
        ),
    )


def _was_told(run: _Run, number: int, decision: str | None, story: str) -> None:
    """In the turn after `number`, the model must find one true result for each call."""
    results = [m for m in run.heard[number + 1] if isinstance(m, ToolMessage)]
    for call in run.plan[number]:
        mine = [result for result in results if result.tool_call_id == call["id"]]
        expect(
            len(mine) == 1,
            tr(
                "{story} The model then got {count} results for {name}, expected 1. "
                "A result comes from the tools, or from refuse.",
                story=story,
                count=len(mine),
                name=call["name"],
            ),
        )
        if decision == "reject":
            expect(
                mine[0].text != "Done.",
                tr("{story} After reject, {name} ran.", story=story, name=call["name"]),
            )
            expect(
                mine[0].status == "error",
                tr('{story} The result of a rejected call must have status="error".', story=story),
            )
        else:
            expect(
                mine[0].text == "Done.",
                tr("{story} {name} was allowed, but did not run.", story=story, name=call["name"]),
            )
    _results_come_first(run.heard[number + 1], run.plan[number], story)


def _results_come_first(messages: list[BaseMessage], calls: _Calls, story: str) -> None:
    """A real model's API refuses any other message between a reply's calls and their results."""
    ids = {call["id"] for call in calls}
    places = [at for at, m in enumerate(messages) if getattr(m, "tool_call_id", None) in ids]
    before = messages[places[0] - 1]
    expect(
        getattr(before, "tool_calls", None) and places[-1] - places[0] == len(ids) - 1,
        tr(
            "{story} Another message came between those calls and their results. "
            "A real model's API refuses such a conversation.",
            story=story,
        ),
    )


def _refuses(run: _Run, answer: Any) -> None:
    try:
        run.answer(answer)
    except (ValueError, LookupError, TypeError):
        pass
    else:
        expect(
            run.questions and not run.ran,
            tr(
                "The answer {answer!r} was not refused. Give interrupt a strict response_schema.",
                answer=answer,
            ),
        )
    try:
        run.answer({"decision": "approve"})
    except (ValueError, LookupError, TypeError):
        raise NotYet(
            tr("The answer {answer!r} jammed the thread. Use response_schema.", answer=answer)
        ) from None
    expect(
        run.ran == ["refund"],
        tr("After {answer!r} and then approve, {ran} ran.", answer=answer, ran=run.ran),
    )


# The names that the model calls in each turn, for each request of the trials.
_PLANS = {
    "Refund my order.": [["look_up_order", "refund"]],
    "Close my account.": [["close_account"], ["refund"]],
}
_TRIAL_STORIES = [
    Story({"messages": "Refund my order."}, [APPROVE]),
    Story({"messages": "Close my account."}, [REJECT, APPROVE]),
]


def _on_checkpointer(build: Any, checkpointer: Any, model: Any, tools: list[BaseTool]) -> Any:
    """The student's function makes a checkpointer of its own. A restart must keep the trial's."""
    graph = build(model, tools, _TOOLS[:2])
    graph.checkpointer = checkpointer
    return graph


def _model_and_tools(outside: Outside) -> list[Any]:
    """Return a model that names other orders once the world has changed, and tools with keys."""

    def other_orders(calls: _Calls) -> _Calls:
        return [call | {"args": {"order": "X" + call["args"]["order"]}} for call in calls]

    @outside.value(other_orders)
    def model(request: str, turn: int) -> _Calls:
        plan = _PLANS[request]
        return _calls(plan[turn], turn, request[0]) if turn < len(plan) else []

    def calls_for(messages: list[BaseMessage]) -> _Calls:
        request = next(m.text for m in messages if m.text in _PLANS)
        turn = sum(bool(getattr(m, "tool_calls", None)) for m in messages)
        return list(model(request, turn))

    def keyed_tool(name: str) -> BaseTool:
        def act(order: str, key: str) -> None: ...

        act.__name__ = name
        marked = outside.action(act)

        def run(order: str) -> str:
            marked(order, key=f"{name}-{order}")
            return "Done."

        return StructuredTool.from_function(run, name=name, description=name)

    return [_PlannedModel(calls_for=calls_for), [keyed_tool(name) for name in _TOOLS]]


def _the_model_speaks_last(run: Run) -> None:
    expect(
        any(message.text == _LAST_WORDS for message in run.state["messages"]),
        tr("The run ended without the model's last reply. Let the error stop the run."),
    )
