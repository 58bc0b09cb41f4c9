"""The inbox: every thread that is waiting for a person."""

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from langchain_core.runnables import RunnableConfig
from langgraph.types import Interrupt

from .errors import Refused
from .questions import check_graph, is_stalled, open_questions

if TYPE_CHECKING:
    from .stores.store import Store


@dataclass(frozen=True)
class Waiting:
    """One row of the inbox."""

    thread_id: str
    config: RunnableConfig
    interrupts: tuple[Interrupt, ...]  # the questions that nobody has answered
    since: datetime


def inbox(graph: Any, store: "Store", *, prefix: str = "", stalled: bool = False) -> list[Waiting]:
    """Return the threads of `graph` with an unanswered question, longest wait first.

    With `stalled`, return instead those that were answered but did not run on: they need
    `recover`. Checkpointers cannot be asked which threads wait, so this reads the newest
    checkpoint of every thread whose id starts with `prefix`.
    """
    check_graph(graph)
    if not store.is_behind(graph.checkpointer):
        raise Refused(
            "This graph saves elsewhere. Compile it with checkpointer=store.checkpointer."
        )
    rows = []
    for thread_id in store.thread_ids(prefix):
        config: RunnableConfig = {"configurable": {"thread_id": thread_id}}
        with store.trail.explained():
            state = graph.get_state(config, subgraphs=True)
            if not state.tasks:
                continue
            decided = store.trail.decisions(thread_id)
            asked = [q for key, q in open_questions(graph, state).items() if key not in decided]
            is_wanted = (decided and is_stalled(graph, state, decided)) if stalled else asked
        if is_wanted:
            began = datetime.fromisoformat(state.created_at)
            since = min((question.since for question in asked), default=began)
            rows.append(Waiting(thread_id, config, tuple(q.interrupt for q in asked), since))
    return sorted(rows, key=lambda row: row.since)
