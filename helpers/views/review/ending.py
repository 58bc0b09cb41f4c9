"""The panel's last words: how the run ended, as far as the panel saw it."""

from collections.abc import Sequence

from helpers.views.html import Tone, View, note
from helpers.views.live import NOTHING, joined
from helpers.views.review.item import Item
from helpers.views.review.question_list import tally
from helpers.views.review.run_log import RunLog
from helpers.views.tables import table

_RESULT_CHARACTERS = 400
_TOOL_FAILED = "The run went on all the same, so check what the other steps did."


def finished(items: Sequence[Item], log: RunLog, show_results: bool) -> View:
    """For a run that has ended. `items` are its last questions."""
    tone: Tone = "info"
    title, message = "Finished.", "Nothing is waiting."
    if items and all(item.sent for item in items):
        steps = log.steps_after(item.gate for item in items)
        tone, title = _verdict(items, has_run=bool(steps))
        ran = (
            f"Then these steps ran: {', '.join(steps)}."
            if steps
            else "The step that asked was the last to run."
        )
        names = tally(items)[:200]
        answered = "You sent your answer." if names == "send" else f"You answered {names}."
        message = f"{answered} {ran} {message}"
    elif items:
        title, message = "The run has ended.", "This panel does not know every last answer."
    if has_failed_tool(log):
        tone, title, message = "bad", "A tool failed.", f"{_TOOL_FAILED} {message}"
    return joined([note(tone, title, message), _tools(log, show_results)])


def meanwhile(log: RunLog, show_results: bool) -> View:
    """For a run that has not ended: a failure that the next answer may depend on."""
    if not has_failed_tool(log):
        return NOTHING
    return joined([note("bad", "A tool failed.", _TOOL_FAILED), _tools(log, show_results)])


def has_failed_tool(log: RunLog) -> bool:
    return any(result.fate == "failed" for result in log.tools.values())


def _verdict(items: Sequence[Item], has_run: bool) -> tuple[Tone, str]:
    meanings = {meaning for item in items if item.sent for _, meaning in item.sent.decisions}
    if meanings == {"stop"}:
        return "info", "Rejected."
    if meanings <= {"stop", "back"}:
        return "wait", "Ended without an approval."
    if meanings & {"stop", "back"}:
        return "info", "Ended with a part approved." if meanings & {"go", "edit"} else "Finished."
    return "good" if meanings == {"go"} and has_run else "info", "Finished."


def _tools(log: RunLog, show_results: bool) -> View:
    rows = []
    for result in log.tools.values():
        text = result.text
        if len(text) > _RESULT_CHARACTERS:  # the cause of an error is often at its end
            text = f"{text[: _RESULT_CHARACTERS // 4]} … {text[-_RESULT_CHARACTERS * 3 // 4 :]}"
        row = {"tool": result.name, "what happened": result.fate}
        rows.append(row | {"result": text} if show_results else row)
    return table(rows) if rows else NOTHING
