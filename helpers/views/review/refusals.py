"""The guard's refusals, in the student's language.

The guard writes English only. So another language gets a sentence for the status, and the guard's
own words under it where they say more: who answered, which role is missing, what the cure is.
"""

from helpers.approvals.outcome import Outcome, Status
from helpers.language import ENGLISH, current, tr, translatable
from helpers.views.html import Tone, View, note, words
from helpers.views.live import folded, joined, small

_UNSUPPORTED = translatable(
    "The guard cannot work safely with this graph or thread. Its own words give the cause and "
    "the cure."
)
_UNAVAILABLE = translatable(
    "The store or the server cannot be reached, or is busy. Try again shortly."
)
_OTHERWISE = translatable("The guard refused. Its own words give the cause.")
_CHANGED = translatable("The question has changed since it was shown. Read it again, then answer.")
_MISFIT = translatable("The answer does not fit the response schema. Mend it, and send it again.")

TO_AN_ANSWER = {
    Status.ALREADY_ANSWERED: translatable(
        "This question was already answered. The first answer stands, and this one did nothing."
    ),
    Status.NOT_PENDING: translatable(
        "The thread is not waiting on this question. Run the cell again to see where it stands."
    ),
    Status.INVALID: translatable(
        "This answer cannot be taken. The question is still open, so mend it and send it again."
    ),
    Status.FORBIDDEN: translatable(
        "This reviewer may not answer this question. Check the sign-in and the roles, or ask "
        "someone who may."
    ),
    Status.EXPIRED: translatable(
        "This request has expired, and takes no answer. Submit it again if it is still wanted."
    ),
    Status.CHANGED: _CHANGED,
    Status.NEEDS_ANOTHER: translatable(
        "Another person must give the same answer before it counts."
    ),
    Status.UNSUPPORTED: _UNSUPPORTED,
    Status.UNAVAILABLE: _UNAVAILABLE,
}
TO_A_RECOVERY = {
    Status.CHANGED: _CHANGED,
    Status.INVALID: translatable(
        "The recorded answer is not valid, so the question is open again."
    ),
    Status.NOT_PENDING: translatable(
        "There is nothing to recover. Run the cell again to see where the thread stands."
    ),
    Status.UNSUPPORTED: _UNSUPPORTED,
    Status.UNAVAILABLE: _UNAVAILABLE,
}
TO_A_LOOK = {
    Status.NOT_PENDING: translatable(
        "The checkpointer does not know this thread. Check its id, and run the graph first."
    ),
    Status.UNSUPPORTED: _UNSUPPORTED,
    Status.UNAVAILABLE: _UNAVAILABLE,
}


def told(tone: Tone, title: str, outcome: Outcome, sentences: dict[Status, str]) -> View:
    """Why the guard did not go on. `sentences` suit what it was asked to do."""
    if current() == ENGLISH:
        return note(tone, title, outcome.reason)
    said = note(tone, title, tr(sentences.get(outcome.status, _OTHERWISE)))
    if outcome.status == Status.NEEDS_ANOTHER:
        return said
    names_fields = outcome.status == Status.CHANGED
    detail = folded(words(tr("The guard's own words")), words(outcome.reason), names_fields)
    return View(said.text, said.html + detail)


def misfit_told(title: str, faults: str, blanks: list[str]) -> View:
    """`faults` are in the words of the node's own validators, which no catalogue has."""
    if current() == ENGLISH:
        return note("bad", title, faults)
    lines = [tr("Left blank: {names}", names=", ".join(blanks))] if blanks else []
    lines.append(tr("The schema says: {faults}", faults=faults))
    return joined([note("bad", title, tr(_MISFIT)), *map(small, lines)])
