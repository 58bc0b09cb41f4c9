"""Who may answer which question, and until when."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Literal

from ..decisions import Decision
from ..errors import Refused, describe
from ..outcome import Status
from ..questions import Question
from ..reviewer import Reviewer

RoleOf = Callable[[Question], str | Collection[str] | None]


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The rules that `resume_once` applies before it records an answer.

    `roles` maps the name of each node that pauses, or of each tool that it asks about, to the role
    that may answer. Nobody may answer what is left out.
    A function of the `Question` may stand for one role, or for the
    whole mapping. It returns a role, several that are all required, or None for nobody.
    `people` is how many different people must give the same answer, or a function that says so.
    `author_key` names the state field that holds the author's subject, or a list of them: they may
    not answer. With `author_in`, it is a key of the config or context that came with the input.
    With `one_gate_each`, whoever answered one node of a thread may not answer another.
    `expires_after` is the time allowed, by `clock`.
    """

    roles: Mapping[str, str | RoleOf] | RoleOf | None = None
    people: int | Callable[[Question], int] = 1
    author_key: str | None = None
    author_in: Literal["state", "config", "context"] = "state"
    one_gate_each: bool = False
    expires_after: timedelta | None = None
    clock: Callable[[], datetime] = now

    def __post_init__(self) -> None:
        roles = {} if self.roles is None or callable(self.roles) else self.roles
        if not isinstance(roles, Mapping) or not all(
            isinstance(role, str) or callable(role) for role in roles.values()
        ):
            raise TypeError('roles must map each node to one role, as in {"review": "editor"}.')
        if not callable(self.people) and not _is_count(self.people):
            raise TypeError("people must be a whole number from 1, or a function that returns one.")
        if self.author_in not in ("state", "config", "context"):
            raise ValueError('author_in must be "state", "config" or "context".')
        if self.author_in != "state" and self.author_key is None:
            raise ValueError('author_in needs an author_key, such as "user_id".')
        if not isinstance(self.expires_after, timedelta | None):
            raise TypeError("expires_after must be a timedelta, such as timedelta(hours=24).")
        moment = self.clock() if callable(self.clock) else None
        if not isinstance(moment, datetime) or moment.tzinfo is None:
            raise TypeError("clock must be a function that returns a datetime with a time zone.")

    def has_expired(self, since: datetime) -> bool:
        """Return whether the time is up for a question that has waited since `since`."""
        return self.expires_after is not None and self.clock() >= since + self.expires_after


def waiting_since(question: Question, lines: Iterable[Decision]) -> datetime:
    """Return when the question's time began. A hand-over starts it again, and so does `reopen`."""
    restarts = [line.at for line in lines if line.kind in ("handed_over", "reopened")]
    return restarts[-1] if restarts else question.since


def check_expired(policy: Policy | None, question: Question, lines: list[Decision]) -> None:
    if policy is None:
        raise _forbidden("Only a policy can say that a request has expired. Pass policy=.")
    if not (policy.has_expired(waiting_since(question, lines))):
        raise _forbidden("This request has not expired, so its reviewer can still answer it.")


def check_in_time(policy: Policy, question: Question, lines: list[Decision]) -> None:
    if policy.expires_after is not None and policy.has_expired(waiting_since(question, lines)):
        raise Refused(
            f"This request has expired: the time allowed was {_in_words(policy.expires_after)}. "
            "It will not run. Submit it again if it is still wanted.",
            Status.EXPIRED,
        )


def _in_words(length: timedelta) -> str:
    """Return a length of time as people write it, such as "1 hour 30 minutes"."""
    left = max(length, timedelta(0))
    parts = []
    for unit in ("day", "hour", "minute"):
        count, left = divmod(left, timedelta(**{f"{unit}s": 1}))
        if count:
            parts.append((str(count), unit))
    if left or not parts:
        parts.append((f"{left.total_seconds():f}".rstrip("0").removesuffix("."), "second"))
    return " ".join(f"{count} {unit}{'' if count == '1' else 's'}" for count, unit in parts)


def check_person(
    policy: Policy,
    question: Question,
    reviewer: Reviewer | None,
    lines: list[Decision],
    authors: Callable[[], Any],
    gates_answered: Callable[[], Iterable[tuple[str, str]]],
) -> None:
    """Raise `Refused` unless `reviewer` may answer. `lines` are the trail's, on this question."""
    handed = _hand_over(lines)
    has_rules = policy.roles is not None or policy.author_key is not None or policy.one_gate_each
    if not (has_rules or handed or policy.people != 1):
        return
    if reviewer is None:
        raise _forbidden("This policy needs to know who answers. Pass reviewer=verify_token(...).")
    who, gate = reviewer.subject, question.gate
    for role, name in [(handed.answer, gate)] if handed else _roles(policy, question):
        if role not in reviewer.roles:
            raise _forbidden(f"{who} lacks the role {role!r}, which {name} requires.")
    if policy.author_key is not None:
        _check_not_author(who, authors(), policy)
    for person, other in sorted(gates_answered()) if policy.one_gate_each else ():
        if same_person(person, who) and other != gate:
            raise _forbidden(f"{who} answered {other}, so {gate} needs another person.")


def people_needed(policy: Policy, question: Question) -> int:
    people = _ask(policy.people, question)
    if not _is_count(people):
        raise _forbidden(f"The policy wants {people!r} people, so nobody may answer.")
    return int(people)


def same_person(one: str, other: str) -> bool:
    """Spaces, Unicode forms and letter case do not make another person."""
    one, other = (unicodedata.normalize("NFKC", name).strip().casefold() for name in (one, other))
    return one == other


def _hand_over(lines: Iterable[Decision]) -> Decision | None:
    return next((line for line in reversed(list(lines)) if line.kind == "handed_over"), None)


def _roles(policy: Policy, question: Question) -> Iterator[tuple[str, str]]:
    """Yield each role that is required, with the node or tool that requires it."""
    for name, rule in _rules(policy.roles, question):
        roles = _ask(rule, question)
        roles = [roles] if isinstance(roles, str) else roles
        if not roles or not isinstance(roles, list | tuple | set | frozenset):
            raise _forbidden(f"The policy names no role for {name!r}, so nobody may answer it.")
        yield from ((role, name) for role in roles)


def _rules(roles: Any, question: Question) -> list[tuple[str, Any]]:
    """Return the rules that apply. One for "outer" covers "outer/inner", unless it has its own."""
    if not isinstance(roles, Mapping):
        return [] if roles is None else [(question.gate, roles)]
    by_tool = [(tool, roles[tool]) for tool in question.tools if tool in roles]
    if covering := [name for name in roles if f"{question.gate}/".startswith(f"{name}/")]:
        return [(question.gate, roles[max(covering, key=len)]), *by_tool]
    return [(name, roles.get(name)) for name in question.tools or [question.gate]]


def _ask(rule: Any, question: Question) -> Any:
    try:
        return rule(question) if callable(rule) else rule
    except Exception as error:
        raise _forbidden(f"The policy raised {describe(error)}, so nobody may answer.") from None


def _check_not_author(who: str, value: Any, policy: Policy) -> None:
    field = f"The {policy.author_in}'s {policy.author_key!r}"
    authors = list(value) if isinstance(value, list | tuple | set) else [value]
    if not authors or not all(isinstance(author, str) and author.strip() for author in authors):
        advice = "" if policy.author_in == "state" else " Give the input to the guarded graph."
        raise _forbidden(f"{field} does not name the author, so nobody may answer.{advice}")
    if any(same_person(author, who) for author in authors):
        raise _forbidden(f"{who} is the author of this request, so someone else must answer.")
    if any(("@" in author) != ("@" in who) for author in authors):
        raise _forbidden(
            f"{field} and the token name people in different ways, one by email "
            "address, so the author would never be recognised. Make them agree, for example "
            'with verify_token(..., subject_claim="email").'
        )


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 1


def _forbidden(reason: str) -> Refused:
    return Refused(reason, Status.FORBIDDEN)
