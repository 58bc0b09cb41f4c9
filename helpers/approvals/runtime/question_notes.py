"""What the guard knows about a waiting question, kept beside the thread's newest checkpoint.

A note is a pending write of a task that no graph has, so LangGraph passes it by. It is shared by
every process, with a store or without one.
"""

from typing import Any, Literal

from .langgraph_internals import RESUME

# "changed": it was asked again with another payload, so an answer needs `shown=`.
# "may_change": the fields that the caller of its recorded answer allowed to differ.
# "shown": the payload that its saved answer was given for.
# "used": an `@task` or a subgraph has saved work that followed from its answer.
# "problem": why it can never be answered.
# "breakpoint", with no id and beside a subgraph's checkpoint: a guarded run paused there.
Kind = Literal["changed", "may_change", "shown", "used", "problem", "breakpoint"]
Notes = dict[tuple[Kind, str], Any]  # by kind and interrupt id
_PREFIX = "hitl-"


def is_note(task_id: str) -> bool:
    return task_id.startswith(_PREFIX)


def read_notes(pending_writes: Any) -> Notes:
    return {
        tuple(task_id.split("-")[1:]): value["note"]
        for task_id, _, value in pending_writes or ()
        if is_note(task_id)
    }


def as_writes(notes: Notes) -> list[tuple[list[tuple[str, Any]], str]]:
    """Return the writes and task id for each `put_writes`. A later note replaces an earlier one."""
    return [
        ([(RESUME, {"note": value})], f"{_PREFIX}{kind}-{interrupt_id}")
        for (kind, interrupt_id), value in notes.items()
    ]
