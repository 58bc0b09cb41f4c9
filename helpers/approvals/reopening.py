"""Making a checkpoint wait at a question again, after its answer made the node fail."""

from dataclasses import replace
from typing import Any

from langgraph.checkpoint.base.id import uuid6
from langgraph.types import Interrupt

from . import langgraph_internals as internals
from .checkpoints import Step, Task
from .errors import Refused
from .outcome import Status
from .policy import now
from .repairs import NO_ERROR


def forget_answer(asker: Task, question: Interrupt) -> None:
    """Take the answer to `question`, and the failure, out of the checkpoint. No node runs."""
    number = asker.number_of(question)
    if asker.output:
        again = _copy_step_without(asker, question, number)
    else:
        # An `@task` has no name from which to count, and its last answer is the one that failed.
        kept = asker.answers[: -1 if number is None else number]
        asker.step.save(asker.id, [(internals.RESUME, kept), NO_ERROR])
        again = question
    for task in (task for outer in asker.path for task in outer.step.tasks if task is not asker):
        if question in task.interrupts and not task.output:
            asked = [again if other == question else other for other in task.interrupts]
            task.step.save(task.id, [(internals.INTERRUPT, asked), NO_ERROR])


def _copy_step_without(asker: Task, question: Interrupt, number: int | None) -> Interrupt:
    """A saver cannot delete what a node returned. In a copy of its step, it asks by a new id."""
    step = asker.step
    if number != 0 or not all(task.output for task in step.nodes):
        raise Refused(
            f"The node {asker.gate} has returned, and its step holds other questions or "
            "unfinished work, so it cannot ask again. Submit the request again on a new thread.",
            Status.UNSUPPORTED,
        )
    saved = step.saved
    checkpoint: Any = {**saved.checkpoint, "id": str(uuid6()), "ts": now().isoformat()}
    where = {"configurable": {**saved.config["configurable"], "checkpoint_id": checkpoint["id"]}}
    copied = saved._replace(config=where, checkpoint=checkpoint, pending_writes=[])  # type: ignore[arg-type]
    copy = Step(step.saver, copied, step.caller, step.graph)
    for old, new in zip(step.nodes, copy.nodes, strict=True):
        if old is asker:
            again = replace(question, id=internals.interrupt_id(new.namespace(), 0))
            copy.save(new.id, [(internals.INTERRUPT, [again])])
        else:
            copy.save(new.id, old.output)
    # Last, since the copy counts from the moment that it is saved.
    parent = saved.parent_config or {
        "configurable": {"thread_id": step.thread_id, "checkpoint_ns": step.namespace}
    }
    step.saver.call("put", parent, checkpoint, saved.metadata, {})
    return again
