"""The doctor's experiments. They run in a kernel in the lesson folder, as a lesson does.

Each returns what it saw, or raises. Imports stand inside, so a broken library fails only its users.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypedDict

import helpers
from helpers.language import tr
from helpers.settings import setting

GREETING = "Hello, 안녕하세요"


class _State(TypedDict):
    answer: str


def _paused(checkpointer: Any = None) -> tuple[Any, Any]:
    from langgraph.checkpoint.memory import InMemorySaver
    from langgraph.graph import START, StateGraph
    from langgraph.types import interrupt

    builder = StateGraph(_State)
    builder.add_node("ask", lambda state: {"answer": interrupt(GREETING)})
    builder.add_edge(START, "ask")
    graph = builder.compile(checkpointer=checkpointer or InMemorySaver())
    config = helpers.new_thread("doctor")
    graph.invoke({"answer": ""}, config)
    return graph, config


def _expect(found: object, wanted: object) -> None:
    if found != wanted:
        raise RuntimeError(
            tr("Expected {wanted!r}, but found {found!r}.", wanted=wanted, found=found)
        )


def pause() -> str:
    import ipywidgets

    def buttons(widget: Any) -> list[Any]:
        if isinstance(widget, ipywidgets.Button):
            return [widget]
        return [found for child in getattr(widget, "children", ()) for found in buttons(child)]

    graph, config = _paused()
    panel = helpers.ReviewPanel(graph, config, choices=["approve"])
    next(button for button in buttons(panel) if "approve" in button.description).click()
    _expect(graph.get_state(config).values, {"answer": "approve"})
    return tr("a graph paused, and a button resumed it")


def picture() -> str:
    helpers.draw_graph(*_paused())
    return tr("Graphviz drew a graph")


def mailbox() -> str:
    box, address = helpers.open_mailbox(), "doctor@example.com"
    box.send(address, "Test", GREETING)
    _expect([mail.body for mail in box.addressed_to(address)][-1:], [GREETING])
    return tr("a mail reached the local mailbox")


def model() -> str:
    list(helpers.chat_model().stream("Reply with one word: ready"))
    if name := setting("HITL_MODEL"):
        return tr("{model} answered", model=name)
    return tr("the scripted model answered (HITL_MODEL is not set)")


def database() -> str:
    from helpers.approvals.stores.store import open_default_store

    # With no lesson folder yet, this runs in a temporary one, which must not get a schema.
    has_lessons, url = any(Path.cwd().glob("*.ipynb")), setting("HITL_DATABASE_URL")
    with helpers.open_store() if has_lessons else open_default_store(url) as store:
        graph, config = _paused(store.checkpointer)
        try:
            (question,) = graph.get_state(config).interrupts
            outcome = helpers.resume_once(graph, config, question.id, GREETING, store=store)
            if not outcome.accepted or outcome.error:
                raise RuntimeError(outcome.reason)
            _expect(graph.get_state(config).values, {"answer": GREETING})
        finally:
            store.delete_thread(config["configurable"]["thread_id"])
    if setting("HITL_DATABASE_URL"):
        return tr("the database at HITL_DATABASE_URL kept a pause and its answer")
    return tr("SQLite kept a pause and its answer")


def report(probe: Callable[[], str]) -> str:
    """Run a probe. The result is ASCII JSON: whether it passed, and what it saw."""
    try:
        return json.dumps([True, probe()])
    except Exception as error:
        return json.dumps([False, f"{type(error).__name__}: {error}"])
