"""The guard's refusals, in the student's language.

The guard's reasons are in English. Another language gets a translated sentence for the status, with
the English reason collapsed under it for the details.
"""

from helpers.approvals.outcome import Outcome, Status
from helpers.language import ENGLISH, current, tr, translatable
from helpers.views.html import Tone, View, note, words
from helpers.views.live import folded, joined, small

_AFTER_ANY_CALL = {
    Status.CHANGED: translatable(
        "The question has changed since it was shown. Read it again, then answer."
    ),
    Status.UNSUPPORTED: translatable(
        "The guard cannot work safely with this graph or thread. Its own words give the cause and "
        "the fix."
    ),
    Status.UNAVAILABLE: translatable(
        "The store or the server cannot be reached, or is busy. Try again shortly."
    ),
}
_OTHERWISE = translatable("The guard refused. Its own words give the cause.")
_INVALID_ANSWER = translatable(
    "The answer does not fit the response schema. Fix it, and send it again."
)

AFTER_ANSWER = _AFTER_ANY_CALL | {
    Status.ALREADY_ANSWERED: translatable(
        "This question was already answered. The first answer stands, and this one did nothing."
    ),
    Status.NOT_PENDING: translatable(
        "The thread is not waiting on this question. Run the cell again to see where it stands."
    ),
    Status.INVALID: translatable(
        "This answer cannot be taken. The question is still open, so fix it and send it again."
    ),
    Status.FORBIDDEN: translatable(
        "This reviewer may not answer this question. Check the sign-in and the roles, or ask "
        "someone who may."
    ),
    Status.EXPIRED: translatable(
        "This request has expired, and takes no answer. Submit it again if it is still wanted."
    ),
    Status.NEEDS_ANOTHER: translatable(
        "Another person must give the same answer before it counts."
    ),
}
AFTER_RECOVERY = _AFTER_ANY_CALL | {
    Status.INVALID: translatable(
        "The recorded answer is not valid, so the question is open again."
    ),
    Status.NOT_PENDING: translatable(
        "There is nothing to recover. Run the cell again to see where the thread stands."
    ),
}
AFTER_READ = _AFTER_ANY_CALL | {
    Status.NOT_PENDING: translatable(
        "The checkpointer does not know this thread. Check its id, and run the graph first."
    ),
}


def refusal_view(tone: Tone, title: str, outcome: Outcome, sentences: dict[Status, str]) -> View:
    """Show why the guard refused. `sentences` gives the text to translate for each status."""
    if current() == ENGLISH:
        return note(tone, title, outcome.reason)
    said = note(tone, title, tr(sentences.get(outcome.status, _OTHERWISE)))
    if outcome.status == Status.NEEDS_ANOTHER:
        return said
    names_fields = outcome.status == Status.CHANGED
    detail = folded(words(tr("The guard's own words")), words(outcome.reason), names_fields)
    return View(said.text, said.html + detail)


def schema_refusal_view(title: str, faults: str, blanks: list[str]) -> View:
    """Show schema errors. `faults` come from the node's own validators, and are not translated."""
    if current() == ENGLISH:
        return note("bad", title, faults)
    lines = [tr("Left blank: {names}", names=", ".join(blanks))] if blanks else []
    lines.append(tr("The schema says: {faults}", faults=faults))
    return joined([note("bad", title, tr(_INVALID_ANSWER)), *map(small, lines)])
