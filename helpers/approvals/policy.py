"""Who may answer which question, and until when. The answer itself is never consulted."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from .decisions import Decision
from .errors import Refused
from .questions import Question
from .reviewer import Reviewer


def now() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True, kw_only=True)
class Policy:
    """The rules that `resume_once` applies before it records an answer.

    `roles` maps the name of each node that pauses to the role that may answer it; nobody may
    answer a node that is left out. `author_key` names the state field that holds the author's
    subject, or a list of them: they may not answer. With `one_gate_each`, whoever answered one
    node of a thread may not answer another. `expires_after` is the time allowed, by `clock`.
    """

    roles: Mapping[str, str] | None = None
    author_key: str | None = None
    one_gate_each: bool = False
    expires_after: timedelta | None = None
    clock: Callable[[], datetime] = now

    def __post_init__(self) -> None:
        roles = {} if self.roles is None else self.roles
        if not isinstance(roles, Mapping) or not all(isinstance(r, str) for r in roles.values()):
            raise TypeError('roles must map each node to one role, as in {"review": "editor"}.')
        if not isinstance(self.expires_after, timedelta | None):
            raise TypeError("expires_after must be a timedelta, such as timedelta(hours=24).")
        moment = self.clock() if callable(self.clock) else None
        if not isinstance(moment, datetime) or moment.tzinfo is None:
            raise TypeError("clock must be a function that returns a datetime with a time zone.")

    def has_expired(self, since: datetime) -> bool:
        """Whether the time is up for a question that has waited since `since`."""
        return self.expires_after is not None and self.clock() >= since + self.expires_after

    def check(
        self, question: Question, reviewer: Reviewer | None, state: Any, earlier: Iterable[Decision]
    ) -> None:
        """Raise `Refused` unless `reviewer` may answer `question` now."""
        if self.has_expired(question.since):
            allowed = str(self.expires_after).removesuffix(", 0:00:00")
            raise Refused(
                f"This request has expired: the time allowed was {allowed}. "
                "It will not run. Submit it again if it is still wanted."
            )
        if self.roles is None and self.author_key is None and not self.one_gate_each:
            return
        if reviewer is None:
            raise Refused("This policy needs to know who answers. Pass reviewer=verify_token(...).")
        who, gate = reviewer.subject, question.gate
        if self.roles is not None and (role := _role(self.roles, gate)) not in reviewer.roles:
            raise Refused(f"{who} lacks the role {role!r}, which {gate} requires.")
        if self.author_key is not None and who in _authors(state, self.author_key):
            raise Refused(f"{who} is the author of this request, so someone else must answer.")
        for decision in earlier:
            if self.one_gate_each and decision.reviewer == who and decision.gate != gate:
                raise Refused(f"{who} answered {decision.gate}, so {gate} needs another person.")


def _role(roles: Mapping[str, str], gate: str) -> str:
    """A role for "outer" also covers "outer/inner", unless that has one of its own."""
    covering = [name for name in roles if f"{gate}/".startswith(f"{name}/")]
    if not covering:
        raise Refused(f"The policy names no role for {gate!r}, so nobody may answer it.")
    return roles[max(covering, key=len)]


def _authors(state: Any, key: str) -> list[str]:
    value: Any = state.get(key) if isinstance(state, Mapping) else None
    authors = list(value) if isinstance(value, list | tuple | set) else [value]
    if not authors or not all(author and isinstance(author, str) for author in authors):
        raise Refused(f"The state's {key!r} does not name the author, so nobody may answer.")
    return authors
