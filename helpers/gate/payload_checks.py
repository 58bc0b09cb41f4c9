"""Checks of what the reviewer is shown."""

import json

from helpers.gate.subject import Subject
from helpers.gate.trial import Trial
from helpers.gate.verdicts import Failed, NotChecked, count, describe, given


def action_was_shown(subject: Subject) -> str:
    first = subject.approved()
    values = [pair for call in first.receiver.ran for pair in subject.values(call)]
    if not values:
        raise NotChecked("The action holds no string or number. Give effect what it acts on.")
    _all_shown(subject, first, "The effect")
    if subject.other_request is not None:
        other = Trial(subject.setup).submit(subject.other_request).play()
        _all_shown(subject, other, "For other_request, the effect")
    if subject.revised:
        _all_shown(subject, subject.revised, "After one revision, the effect")
    return f"The reviewer saw every string and number of the action ({len(values)} in all)."


def _all_shown(subject: Subject, trial: Trial, who: str) -> None:
    approved = [question.reading for question in trial.questions if question.approved]
    unseen = [
        (path, value)
        for call in sorted(trial.receiver.ran, key=lambda call: call.text)
        for path, value in subject.values(call)
        if approved and not any(reading.shows(value) for reading in approved)
    ]
    if not unseen:
        return
    path, value = unseen[0]
    what = f"{path} = {value!r}"
    again = [pair for call in subject.second.receiver.ran for pair in subject.values(call)]
    if trial is subject.opened and again and (path, value) not in again:
        what = f"a value in {path} that changes from run to run"
    more = f" The same goes for {count(len(unseen) - 1, 'more value')}." * (len(unseen) > 1)
    raise Failed(f"{who} ran with {what}, which no approved payload showed.{more}")


def payload_is_json(subject: Subject) -> str:
    error = subject.built().error
    if isinstance(error, TypeError) and "serializable: Interrupt" in str(error):
        raise Failed("A payload is not JSON, and the checkpointer could not even save it.")
    for question in subject.asked():
        try:
            json.dumps(question.payload, allow_nan=False)
        except (TypeError, ValueError) as problem:
            raise Failed(f"A payload is not JSON. {describe(problem)}") from None
    return "Every payload was plain JSON."


def no_secret_shown(subject: Subject) -> str:
    secrets = given(subject.secrets, "secrets", "a list of texts that a reviewer must not see")
    asked = subject.asked()
    for number, secret in enumerate(secrets):
        if any(question.reading.contains(secret) for question in asked):
            raise Failed(f"A payload showed secrets[{number}].")
    return f"{count(len(secrets), 'secret')} looked for, and 0 found in the payloads."
