"""Turning the token of a request into a person."""

from datetime import UTC, datetime, timedelta
from typing import Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from hitl_guard import Reviewer, TokenRefused, verify_token

from . import settings

DEV_PEOPLE = {"minji": "clerk", "junho": "clerk", "sora": "manager", "dana": "manager"}


def real_sign_in(token: str) -> Reviewer:
    """If your provider keeps the roles or the name elsewhere, add roles_claim or subject_claim."""
    return verify_token(
        token,
        keys=settings.get("TOKEN_KEYS_URL"),
        issuer=settings.get("TOKEN_ISSUER"),
        audience=settings.get("TOKEN_AUDIENCE"),
    )


def dev_sign_in(token: str) -> Reviewer:
    """With `--dev`, a person's token is just their name."""
    if token not in DEV_PEOPLE:
        raise TokenRefused(f"With --dev, the token is one of: {', '.join(DEV_PEOPLE)}.")
    return Reviewer(token, (DEV_PEOPLE[token],), "dev", datetime.now(UTC) + timedelta(hours=8))


def who(
    request: Request, bearer: Annotated[HTTPAuthorizationCredentials, Depends(HTTPBearer())]
) -> Reviewer:
    try:
        return request.app.state.sign_in(bearer.credentials)
    except TokenRefused as refusal:
        raise HTTPException(401, str(refusal), {"WWW-Authenticate": "Bearer"}) from None


User = Annotated[Reviewer, Depends(who)]
