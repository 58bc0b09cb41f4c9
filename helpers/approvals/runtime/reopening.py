"""Making a checkpoint wait at a question again, after its answer made the node fail."""

from dataclasses import replace

from langgraph.types import Interrupt

from ..errors import Refused
from ..outcome import Status
from . import langgraph_internals as internals
from .checkpoints import Step, Task
from .question_notes import Notes, as_writes, read_notes
from .repairs import NO_ERROR


def forget_answer(asker: Task, question: Interrupt) -> None:
    """Take the answer to `question`, and the failure, out of the checkpoint. No node runs."""
    number = asker.number_of(question)
    notes = read_notes(asker.path[0].step.saved.pending_writes)
    if asker.output:
        again = _copy_step_without(asker, question, number or 0, notes)
    elif notes.get(("used", question.id)):
        raise Refused(
            f"The node {asker.gate} passed this answer on to an @task or a subgraph, whose saved "
            "work a new answer would not change. Submit the request again.",
            Status.ALREADY_ANSWERED,
        )
    else:
        # An `@task` has no name from which to count, and its last answer is the one that failed.
        kept = asker.answers[: -1 if number is None else number]
        asker.step.save(asker.id, [(internals.RESUME, kept), NO_ERROR])
        again = question
    for task in (task for outer in asker.path for task in outer.step.tasks if task is not asker):
        if question in task.interrupts and not task.output:
            asked = [again if other == question else other for other in task.interrupts]
            task.step.save(task.id, [(internals.INTERRUPT, asked), NO_ERROR])


def _copy_step_without(asker: Task, question: Interrupt, number: int, notes: Notes) -> Interrupt:
    """Copy the step without this task's result, which a saver cannot delete. Its id changes."""
    step = asker.step
    if not all(task.output for task in step.nodes):
        raise Refused(
            f"The node {asker.gate} has returned, and its step holds other unfinished "
            "work, so it cannot ask again. Submit the request again on a new thread.",
            Status.UNSUPPORTED,
        )
    saved = step.read_again().saved  # `get_state` applies the writes to the one that it is given
    checkpoint = internals.copy_of(saved.checkpoint)
    where = {"configurable": {**saved.config["configurable"], "checkpoint_id": checkpoint["id"]}}
    copied = saved._replace(config=where, checkpoint=checkpoint, pending_writes=[])  # type: ignore[arg-type]
    copy = Step(step.saver, copied, step.caller, step.graph)
    for old, new in zip(step.nodes, copy.nodes, strict=True):
        if old is asker:
            ids = [internals.interrupt_id(new.namespace(), n) for n in range(number + 1)]
            again, kept = replace(question, id=ids.pop()), asker.answers[:number]
            copy.save(new.id, [(internals.INTERRUPT, [again]), (internals.RESUME, kept)])
            moved = {internals.interrupt_id(old.namespace(), n): key for n, key in enumerate(ids)}
            notes = {
                (kind, moved[key]): note for (kind, key), note in notes.items() if key in moved
            }
            for writes, note_id in as_writes(notes):
                new.path[0].step.save(note_id, writes)
        else:
            copy.save(new.id, old.output)
    # Last, since the copy counts from the moment that it is saved.
    parent = saved.parent_config or {
        "configurable": {"thread_id": step.thread_id, "checkpoint_ns": step.namespace}
    }
    step.saver.call("put", parent, checkpoint, saved.metadata, {})
    return again
