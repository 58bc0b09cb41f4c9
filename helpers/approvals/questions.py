"""Reading what a thread is waiting for."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.pregel import Pregel
from langgraph.types import Interrupt, StateSnapshot

from .errors import Refused
from .synchronous import async_nodes
from .values import is_storable

_POSITION = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")


@dataclass(frozen=True)
class Question:
    """An interrupt, with what the checkpoint says about it."""

    interrupt: Interrupt
    gate: str  # the node that asks; "outer/inner" for a node in a subgraph
    since: datetime  # when the step that asks began


def pending(graph: Any, config: RunnableConfig) -> Sequence[Interrupt]:
    """Return the interrupts that the thread is waiting on. Raise `Refused` if it cannot be read."""
    check_graph(graph)
    state = read_state(graph, latest(config))
    return [question.interrupt for question in open_questions(graph, state).values()]


def check_graph(graph: Any) -> None:
    """Refuse a graph that cannot be resumed here."""
    if not isinstance(graph, Pregel):
        raise Refused(
            f"Expected a compiled graph, but got {type(graph).__name__}. "
            "Pass the result of builder.compile(checkpointer=...)."
        )
    if not isinstance(graph.checkpointer, BaseCheckpointSaver):
        raise Refused(
            "This graph has no checkpointer, so its pause was not saved and cannot be resumed. "
            "Compile it with checkpointer=InMemorySaver(), then run it again."
        )
    if names := list(async_nodes(graph)):
        raise Refused(
            f"This graph needs ainvoke, because of async code in: {', '.join(names)}. "
            "Only a graph with synchronous nodes can be resumed here."
        )


def thread_of(config: RunnableConfig) -> str:
    """Return the thread id as text, which is how checkpointers keep it."""
    match config:
        case {"configurable": {"thread_id": thread_id}} if thread_id is not None:
            if not is_storable(str(thread_id)):
                raise Refused(f"The thread id {thread_id!r} holds a character that is not text.")
            return str(thread_id)
    raise Refused('The config needs a thread id: {"configurable": {"thread_id": "..."}}.')


def latest(config: RunnableConfig) -> RunnableConfig:
    """Return `config` aimed at the thread's newest checkpoint. An old one would replay effects."""
    thread_id = thread_of(config)
    rest = {key: value for key, value in config["configurable"].items() if key not in _POSITION}
    return {**config, "configurable": {**rest, "thread_id": thread_id}}


def read_state(graph: Pregel, config: RunnableConfig) -> StateSnapshot:
    """Return the thread's state, with that of its subgraphs."""
    state = graph.get_state(config, subgraphs=True)
    if state.created_at is None:
        raise Refused(
            f"The thread {thread_of(config)!r} is unknown to this graph's checkpointer. "
            "Check the thread id, and that the checkpointer is the one that saved the pause."
        )
    return state


def open_questions(graph: Pregel, state: StateSnapshot) -> dict[str, Question]:
    """Return the questions that can still take an answer, by interrupt id.

    LangGraph goes on listing an interrupt whose node took an answer and then failed. That node
    will replay the saved answer whatever is sent next, so its question is left out.
    """
    questions = {question.interrupt.id: question for question in _listed(state)}
    if any(task.error for task in state.tasks):
        for interrupt_id in _answered(graph, state):
            questions.pop(interrupt_id, None)
    return questions


def is_stalled(graph: Pregel, state: StateSnapshot, decided: Container[str]) -> bool:
    """Whether the thread has work left that is not waiting for a person."""
    if state.interrupts:
        waiting = {key for key in open_questions(graph, state) if key not in decided}
        unfinished = [task for task in state.tasks if task.result is None]
        return any(not task.interrupts for task in unfinished) or any(
            interrupt.id not in waiting for interrupt in state.interrupts
        )
    if any(task.error for task in state.tasks):
        return True
    # A static breakpoint leaves the same checkpoint as a crash, and running on would pass it.
    graphs: list[Any] = [graph, *(inner for _, inner in graph.get_subgraphs(recurse=True))]
    has_breakpoint = any(g.interrupt_before_nodes or g.interrupt_after_nodes for g in graphs)
    return bool(state.tasks) and not has_breakpoint


def _listed(state: StateSnapshot) -> Iterator[Question]:
    since = datetime.fromisoformat(cast(str, state.created_at))
    for task in state.tasks:
        inner = {}
        if isinstance(task.state, StateSnapshot) and task.state.interrupts:
            inner = {question.interrupt.id: question for question in _listed(task.state)}
        for interrupt in task.interrupts:
            if nested := inner.get(interrupt.id):
                yield Question(interrupt, f"{task.name}/{nested.gate}", nested.since)
            else:
                yield Question(interrupt, task.name, since)


def _answered(graph: Any, state: StateSnapshot) -> Iterator[str]:
    """Yield the id of each question whose answer is saved in the checkpoint.

    LangGraph derives an id from the task's namespace and the number of answers before it.
    """
    writes = graph.checkpointer.get_tuple(state.config).pending_writes
    answers = {task_id: value for task_id, channel, value in writes if channel == "__resume__"}
    parent = state.config["configurable"]["checkpoint_ns"]
    for task in state.tasks:
        namespace = f"{parent}|{task.name}:{task.id}".removeprefix("|")
        for number in range(len(answers.get(task.id, ()))):
            yield Interrupt.from_ns(None, f"{namespace}|{number}" if number else namespace).id
        if task.state:
            inner = task.state.config if isinstance(task.state, StateSnapshot) else task.state
            where = {key: inner["configurable"][key] for key in ("thread_id", "checkpoint_ns")}
            for earlier in list(graph.get_state_history({"configurable": where})):
                yield from _answered(graph, earlier)
