"""The summary under a panel's questions: how the run ended, and what its tools did."""

from collections.abc import Sequence

from helpers.language import tr, translatable
from helpers.views.html import Tone, View, note
from helpers.views.live import NOTHING, joined
from helpers.views.review.item import Item
from helpers.views.review.question_list import tally
from helpers.views.review.run_log import RunLog
from helpers.views.review.tool_calls import Reviewed, ToolResult, ToolStatus
from helpers.views.tables import one_line, table

_RESULT_CHARACTERS = 400
_WENT_ON = translatable("The run went on all the same, so check what the other steps did.")


def final_summary(
    items: Sequence[Item], last: Sequence[Item], log: RunLog, show_state: bool
) -> View:
    """Summarise an ended run. `items` are all its questions, and `last` its last round."""
    tone: Tone = "info"
    title, message = tr("Finished."), tr("Nothing is waiting.")
    if last and all(item.sent for item in last):
        steps = log.steps_after(item.gate for item in last)
        tone, title = _verdict(last, has_run=bool(steps))
        if [item.sent.name for item in last if item.sent] == ["send"]:
            said = [tr("You sent your answer.")]
        else:
            said = [tr("You answered {names}.", names=tally(last)[:200])]
        if steps:
            said.append(tr("Then these steps ran: {steps}.", steps=", ".join(steps)))
        elif not log.handled:
            said.append(tr("The step that asked was the last to run."))
        message = " ".join([*said, message])
    elif last:
        title, message = tr("The run has ended."), tr("This panel does not know every last answer.")
    results = log.tools.results(_reviewed(items))
    if failure := _failure(log, results):
        tone, title, message = "bad", failure[0], f"{failure[1]} {message}"
    return joined([note(tone, title, message), _tools(results, show_state)])


def failure_so_far(items: Sequence[Item], log: RunLog, show_state: bool) -> View:
    """Show any failure in a run that has not ended, since it may affect the next answer."""
    results = log.tools.results(_reviewed(items))
    if failure := _failure(log, results):
        return joined([note("bad", *failure), _tools(results, show_state)])
    return NOTHING


def _reviewed(items: Sequence[Item]) -> list[Reviewed]:
    return [call for item in items if item.sent for call in item.sent.reviewed]


def _failure(log: RunLog, results: Sequence[ToolResult]) -> tuple[str, str] | None:
    """Return a title and a message for a failure that did not stop the run."""
    if log.handled:
        said = [
            tr("{node} raised an error, and its error handler ran.", node=node)
            if node
            else tr("A node raised an error, and the graph's default error handler ran.")
            for node in dict.fromkeys(log.handled)
        ]
        return tr("A step failed."), " ".join([*said, tr(_WENT_ON)])
    if any(result.status == ToolStatus.FAILED for result in results):
        return tr("A tool failed."), tr(_WENT_ON)
    return None


def _verdict(items: Sequence[Item], has_run: bool) -> tuple[Tone, str]:
    kinds = {kind for item in items if item.sent for _, kind in item.sent.decisions}
    if kinds == {"stop"}:
        return "info", tr("Rejected.")
    if kinds <= {"stop", "back"}:
        return "wait", tr("Ended without an approval.")
    if kinds & {"stop", "back"} and kinds & {"go", "edit"}:
        return "info", tr("Ended with a part approved.")
    return "good" if kinds == {"go"} and has_run else "info", tr("Finished.")


def _tools(results: Sequence[ToolResult], show_state: bool) -> View:
    """Return a table of tool calls. Results and unreviewed arguments need `show_state`."""
    args = [result.args if show_state or result.was_reviewed else None for result in results]
    rows = []
    for result, shown in zip(results, args, strict=True):
        row = {tr("tool"): result.name}
        if any(args):
            row[tr("arguments")] = _shortened(one_line(shown)) if shown else ""
        row[tr("what happened")] = tr(result.status)
        rows.append(row | {tr("result"): _shortened(result.text)} if show_state else row)
    return table(rows) if rows else NOTHING


def _shortened(text: str) -> str:
    """Cut the middle out of long text. The end often holds the cause of an error."""
    if len(text) <= _RESULT_CHARACTERS:
        return text
    return f"{text[: _RESULT_CHARACTERS // 4]} … {text[-_RESULT_CHARACTERS * 3 // 4 :]}"
