"""The panel's last words: how the run ended, as far as the panel saw it."""

from collections.abc import Sequence

from helpers.language import later, tr
from helpers.views.html import Tone, View, note
from helpers.views.live import NOTHING, joined
from helpers.views.review.item import Item
from helpers.views.review.question_list import tally
from helpers.views.review.run_log import RunLog
from helpers.views.tables import table

_RESULT_CHARACTERS = 400
_FATES = {"ran": later("ran"), "failed": later("failed"), "did not run": later("did not run")}
_TOOL_FAILED = later("The run went on all the same, so check what the other steps did.")


def finished(items: Sequence[Item], log: RunLog, show_results: bool) -> View:
    """For a run that has ended. `items` are its last questions."""
    tone: Tone = "info"
    title, message = tr("Finished."), tr("Nothing is waiting.")
    if items and all(item.sent for item in items):
        steps = log.steps_after(item.gate for item in items)
        tone, title = _verdict(items, has_run=bool(steps))
        ran = (
            tr("Then these steps ran: {steps}.", steps=", ".join(steps))
            if steps
            else tr("The step that asked was the last to run.")
        )
        if [item.sent.name for item in items if item.sent] == ["send"]:
            answered = tr("You sent your answer.")
        else:
            answered = tr("You answered {names}.", names=tally(items)[:200])
        message = f"{answered} {ran} {message}"
    elif items:
        title, message = tr("The run has ended."), tr("This panel does not know every last answer.")
    if has_failed_tool(log):
        tone, title, message = "bad", tr("A tool failed."), f"{tr(_TOOL_FAILED)} {message}"
    return joined([note(tone, title, message), _tools(log, show_results)])


def meanwhile(log: RunLog, show_results: bool) -> View:
    """For a run that has not ended: a failure that the next answer may depend on."""
    if not has_failed_tool(log):
        return NOTHING
    return joined([note("bad", tr("A tool failed."), tr(_TOOL_FAILED)), _tools(log, show_results)])


def has_failed_tool(log: RunLog) -> bool:
    return any(result.fate == "failed" for result in log.tools.values())


def _verdict(items: Sequence[Item], has_run: bool) -> tuple[Tone, str]:
    meanings = {meaning for item in items if item.sent for _, meaning in item.sent.decisions}
    if meanings == {"stop"}:
        return "info", tr("Rejected.")
    if meanings <= {"stop", "back"}:
        return "wait", tr("Ended without an approval.")
    if meanings & {"stop", "back"}:
        return "info", tr("Ended with a part approved.") if meanings & {"go", "edit"} else tr(
            "Finished."
        )
    return "good" if meanings == {"go"} and has_run else "info", tr("Finished.")


def _tools(log: RunLog, show_results: bool) -> View:
    rows = []
    for result in log.tools.values():
        text = result.text
        if len(text) > _RESULT_CHARACTERS:  # the cause of an error is often at its end
            text = f"{text[: _RESULT_CHARACTERS // 4]} … {text[-_RESULT_CHARACTERS * 3 // 4 :]}"
        row = {tr("tool"): result.name, tr("what happened"): tr(_FATES[result.fate])}
        rows.append(row | {tr("result"): text} if show_results else row)
    return table(rows) if rows else NOTHING
