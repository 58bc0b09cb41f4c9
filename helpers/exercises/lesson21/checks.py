"""The checkers of lesson 21."""

import logging
import operator
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any, TypedDict

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from helpers.checking import limits
from helpers.checking.exercise import NotYet, expect
from helpers.exercises.shared.conversation import APPROVE, REJECT, Conversation, built
from helpers.exercises.shared.differences import brief, expect_same
from helpers.exercises.shared.trials import Outside, Run, Story, run_trials
from helpers.experiments.thread_ids import new_thread
from helpers.language import tr


def _refunding(*orders: str) -> AIMessage:
    """A model's reply with a call for each order. A call's id is its order."""
    calls = [{"name": "refund", "args": {"order": order}, "id": order} for order in orders]
    return AIMessage("", tool_calls=calls)


def check_dangling_calls(dangling_calls: Any) -> str:
    said = HumanMessage("Wait a moment.")
    a, b, c = (ToolMessage("Done.", tool_call_id=name) for name in "abc")
    for story, messages, wanted in [
        (tr("The user typed while call 'a' waited."), [_refunding("a"), said], ["a"]),
        (tr("Call 'a' has its result."), [_refunding("a"), a, AIMessage("Done.")], []),
        (
            tr("One reply has the calls 'c', 'b' and 'a'. Only 'b' has a result."),
            [_refunding("c", "b", "a"), b, said],
            ["c", "a"],
        ),
        (
            tr("Three replies have the calls 'a', 'b' and 'c'. Only 'c' has a result."),
            [_refunding("a"), said, _refunding("b"), said, _refunding("c"), c],
            ["a", "b"],
        ),
    ]:
        got = dangling_calls([HumanMessage("Refund my orders."), *messages])
        expect(
            got == wanted,
            tr(
                "{story} It returned {got!r}, expected {wanted}.",
                story=story,
                got=got,
                wanted=wanted,
            ),
        )
    return tr("It found each call that has no result, and no other.")


_REASONS = ("Refund $40, and not $4000, for **two** teapots.", "Refund 4000 dollars.")
_NOISY_LOGS = (
    "streamlit.runtime.scriptrunner_utils.script_run_context",
    "streamlit.error_util",  # the checker reports the error itself
)


class _Answers(TypedDict):
    answers: Annotated[list[Any], operator.add]


class _Tab:
    """A browser tab with the student's page, on a thread that asks about each of `_REASONS`."""

    def __init__(self, draw_question: Any) -> None:
        from streamlit.testing.v1 import AppTest  # the lesson's extra

        builder = StateGraph(_Answers).add_edge(START, "first").add_edge("first", "second")
        builder.add_node("first", lambda state: {"answers": [interrupt({"reason": _REASONS[0]})]})
        builder.add_node("second", lambda state: {"answers": [interrupt({"reason": _REASONS[1]})]})
        self._graph, self._config = builder.compile(InMemorySaver()), new_thread()
        self._graph.invoke({"answers": []}, self._config)
        script = "import streamlit as st\nst.session_state['draw']()"
        self._page = AppTest.from_string(script, default_timeout=limits.SECONDS / 2)
        self._page.session_state["draw"] = lambda: draw_question(self._graph, self._config)
        self._rerun()

    @property
    def answers(self) -> list[Any]:
        return list(self._graph.get_state(self._config).values["answers"])

    def answer_elsewhere(self, decision: str) -> None:
        self._graph.invoke(Command(resume=decision), self._config)

    def click(self, label: str) -> None:
        buttons = [button for button in self._page.button if button.label == label]
        expect(buttons, tr("The page has no button with the label {label!r}.", label=label))
        buttons[0].click()
        self._rerun()

    def expect_text(self, text: str) -> None:
        page = self._page
        drawn = [*page.markdown, *page.caption, *page.info, *page.warning]
        expect(
            not any(text in element.value for element in drawn),
            tr("The reason {text!r} was drawn as Markdown, which changes it.", text=text),
        )
        expect(
            any(text in element.value for element in [*page.text, *page.code]),
            tr("The page does not show the reason {text!r} as plain text.", text=text),
        )

    def _rerun(self) -> None:
        for error in self._page.run().exception:
            described = f"{error.proto.type}: {error.value}"
            raise NotYet(tr("Your code raised {error}", error=described))


@contextmanager
def _streamlit_contained() -> Iterator[None]:
    """Silence Streamlit's log, and put back `__main__`, which it replaces with the script."""
    from streamlit.testing.v1.util import patch_config_options

    def drop(record: logging.LogRecord) -> bool:
        return False

    main = sys.modules["__main__"]
    for name in _NOISY_LOGS:
        logging.getLogger(name).addFilter(drop)
    try:
        with patch_config_options({"logger.enableRich": False}):  # it would print, and not log
            yield
    finally:
        sys.modules["__main__"] = main
        for name in _NOISY_LOGS:
            logging.getLogger(name).removeFilter(drop)


@_streamlit_contained()
def check_draw_the_question(draw_question: Any) -> str:
    for label, other in [("Approve", "reject"), ("Reject", "approve")]:
        tab = _Tab(draw_question)
        tab.click(label)
        story = tr("She clicked {label} once.", label=label)
        expect_same(tab.answers, [label.lower()], "answers", story)

        stale = _Tab(draw_question)
        stale.answer_elsewhere(other)
        stale.click(label)
        expect(
            stale.answers == [other],
            tr(
                "She clicked {label} in a stale tab. That answered the next question, "
                "which the tab had not shown.",
                label=label,
            ),
        )
    _Tab(draw_question).expect_text(_REASONS[0])
    stale.expect_text(_REASONS[1])
    stale.click("Approve")
    story = tr("The stale tab then showed the next question, and she approved it.")
    expect_same(stale.answers, ["approve", "approve"], "answers", story)
    return tr("The reason stayed text, and each click reached only the question that was shown.")


# The orders that the model refunds in each of its turns. After them it says goodbye.
_TURNS = (("A1", "B2"), ("C3", "D4"), ("E5",), ("F6",))
_VERDICTS = (
    REJECT | {"message": "Not those. Try C3 and D4."},
    APPROVE | {"message": "네, and E5 too."},
    REJECT,
    APPROVE | {"message": ""},
)
_NOT_VERDICTS = ({"decision": "yes"}, {"message": "yes"}, REJECT | {"message": 3}, "approve")


def _in_words(messages: Sequence[BaseMessage]) -> list[str]:
    """Each message in a form that does not depend on how the student words a rejection."""
    words = []
    for message in messages:
        if isinstance(message, ToolMessage):
            words.append(f"result of {message.tool_call_id}: {message.status}")
        elif isinstance(message, AIMessage) and message.tool_calls:
            words.append("calls: " + ", ".join(str(call["id"]) for call in message.tool_calls))
        else:
            words.append(f"{message.type}: {message.text}")
    return words


def _after(orders: Sequence[str], verdict: dict[str, str]) -> list[str]:
    """What one reply and its answer must add to the conversation."""
    status = "success" if verdict["decision"] == "approve" else "error"
    added = ["calls: " + ", ".join(orders), *(f"result of {order}: {status}" for order in orders)]
    return added + ([f"human: {verdict['message']}"] if verdict.get("message") else [])


def check_gate_with_a_message(build: Any) -> str:
    heard: list[list[str]] = []
    paid: list[str] = []

    @tool
    def refund(order: str) -> str:
        """Refund an order."""
        paid.append(order)
        return "Done."

    def think(messages: Sequence[BaseMessage]) -> AIMessage:
        turn = len(heard)
        expect(turn <= len(_TURNS), tr("The model made no call, but was asked to speak again."))
        heard.append(_in_words(messages))
        return _refunding(*_TURNS[turn]) if turn < len(_TURNS) else AIMessage("Bye.")

    talk = Conversation(built(build, InMemorySaver(), think, [refund]), {"messages": "Hello."})
    wanted, due = ["human: Hello."], list[str]()
    for turn, (orders, verdict) in enumerate(zip(_TURNS, _VERDICTS, strict=True), 1):
        expect(
            talk.questions and len(heard) == turn,
            tr("The model's reply number {turn} had calls, but nobody was asked.", turn=turn),
        )
        talk.expect_payload({"calls": _refunding(*orders).tool_calls})
        talk.expect_refusal_of(*_NOT_VERDICTS)
        talk.answer(verdict)
        story = tr("The answer was {answer}.", answer=brief(verdict))
        due += orders if verdict["decision"] == "approve" else ()
        expect_same(sorted(paid), due, "refunded", story)
        expect(len(heard) > turn, tr("{story} The model did not speak again.", story=story))
        known = len(wanted)
        wanted += _after(orders, verdict)
        expect(
            heard[turn] == wanted,
            tr(
                "{story} The model then read {got}, expected {wanted}.",
                story=story,
                got=heard[turn][known:],
                wanted=wanted[known:],
            ),
        )
    talk.expect_ended()
    stories = [
        Story({"messages": "A1"}, [_VERDICTS[0], _VERDICTS[1]]),
        Story({"messages": "B2"}, [APPROVE | {"message": "Thank you."}, REJECT]),
    ]
    run_trials(build, _model_and_tools, stories, rule=_nothing_is_lost, at_most_once=True)
    return tr("Each call got its result, and the model read the message straight after them.")


def _model_and_tools(outside: Outside) -> list[Any]:
    """A model that asks for two refunds, one after the other, and a tool with a key."""

    @outside.action
    def pay(order: str, key: str) -> None: ...

    @tool
    def refund(order: str) -> str:
        """Refund an order."""
        pay(order, key=order)
        return "Done."

    @outside.value()
    def think(order: str, turn: int) -> AIMessage:
        return _refunding(f"{order}-{turn}") if turn < 2 else AIMessage("Bye.")

    def reply(messages: Sequence[BaseMessage]) -> Any:
        return think(messages[0].text, sum(isinstance(one, AIMessage) for one in messages))

    return [reply, [refund]]


def _nothing_is_lost(run: Run) -> None:
    order = run.story.request["messages"]
    wanted = [f"human: {order}"]
    for turn, verdict in enumerate(run.answers):
        wanted += _after([f"{order}-{turn}"], verdict)
    expect_same(_in_words(run.state["messages"]), [*wanted, "ai: Bye."], "messages")
