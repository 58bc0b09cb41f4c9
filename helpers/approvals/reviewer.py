"""A person whose identity has been verified."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from .errors import Refused
from .outcome import Status


@dataclass(frozen=True)
class Reviewer:
    """What `verify_token` learned from a token. It does not hold the token."""

    subject: str
    roles: tuple[str, ...]
    issuer: str
    expires_at: datetime


def check_reviewer(reviewer: Any) -> None:
    """Refuse unless the identity is verified and has not expired since it was checked."""
    if not isinstance(reviewer, Reviewer):
        # The value is not repeated here, since it may be the token itself.
        raise Refused(
            f"The reviewer must be a verified identity, not a {type(reviewer).__name__}. "
            "Pass reviewer=verify_token(...).",
            Status.FORBIDDEN,
        )
    if datetime.now(UTC) >= reviewer.expires_at:
        raise Refused(
            f"The token of {reviewer.subject} has expired. Sign in again.", Status.FORBIDDEN
        )
