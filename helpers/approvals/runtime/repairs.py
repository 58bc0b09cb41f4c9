"""Repairing what a failure or a plain resume left in a checkpoint, before the thread continues."""

from collections.abc import Container
from functools import partial
from typing import Any

from langchain_core.runnables import RunnableConfig

from ..errors import Refused
from ..outcome import Status
from ..sync_async import Steps, Wait
from . import langgraph_internals as internals
from .checkpoints import Step, Task

NO_ERROR = (internals.ERROR, None)


def has_lost_edges(task: Task) -> bool:
    """Return whether the node's function returned, and one of its edges then failed.

    LangGraph counts such a node as finished, and would end the run there.
    """
    if task.error is None or not task.output or task.has_error_handler or not task.name:
        return False
    return not task.step.graph or bool(internals.edges_of(task.step.graph, task.name))


def led_nowhere(task: Task) -> bool:
    """Return whether an edge failed in an earlier step, and was never followed afterwards."""
    if not (has_lost_edges(task) and task.step.graph and task.name):
        return False
    followed = sum(internals.is_edge(channel) for channel, _ in task.output)
    was_a_bad_answer = str(task.error).lstrip("0123456789").startswith(" validation error")
    return followed < len(internals.edges_of(task.step.graph, task.name)) and not was_a_bad_answer


def repair(
    steps: list[Step], config: RunnableConfig, context: Any, held: Container[str]
) -> Steps[None]:
    """Repair the checkpoint.

    The tasks whose ids are in `held` will not run, and keep their errors.
    """
    for step in steps:
        if step.has_bare_answer:
            _drop_bare_answer(step)
        for task in step.tasks:
            if has_lost_edges(task):
                yield from _follow_edges(task, config, context)
    for task in (task for step in steps for task in step.tasks):
        if task.error is not None and not task.has_error_handler and task.id not in held:
            # An old error stays beside a later success, where it would pass for a failed edge.
            task.step.save(task.id, [NO_ERROR])


def _drop_bare_answer(step: Step) -> None:
    step.save(internals.NULL_TASK_ID, [(internals.RESUME, None)])
    if step.read_again().has_bare_answer:
        raise Refused(
            "An earlier Command(resume=value) is still saved, and the next question would take "
            "it unseen. Submit the request again, and answer each question by its id.",
            Status.UNSUPPORTED,
        )


def _follow_edges(task: Task, config: RunnableConfig, context: Any) -> Steps[None]:
    """Run the edges again, without the node, and add where they lead to the node's own writes."""
    step, graph = task.step, task.step.graph
    cannot = Refused(
        f"An edge from {task.gate} failed after the node had returned, and running on would skip "
        "the step after it. It cannot be followed again here: add the subgraph with add_node, "
        "or repair the thread with update_state.",
        Status.UNSUPPORTED,
    )
    if graph is None or task.name is None:
        raise cannot
    saver = step.saver.owner
    routing, writes = internals.task_to_route(graph, step.saved, saver, task.id, config, context)
    writes.extend(task.output)
    for edge in internals.edges_of(graph, task.name):
        yield Wait(partial(edge.invoke, {}, routing), partial(edge.ainvoke, {}, routing))
    missing = list(writes)[len(task.output) :]
    for write in task.output:
        if internals.is_edge(write[0]) and write in missing:
            missing.remove(write)
    # A saver keeps a write by its place in the list, and ignores one whose place is taken.
    taken = len(task.output) + len(task.answers) + 1
    step.save(task.id, [NO_ERROR] * taken + missing)
    [now] = [other for other in step.read_again().tasks if other.id == task.id]
    if len(now.output) != len(task.output) + len(missing):
        raise cannot
    step.save(task.id, [NO_ERROR])
