"""Turning a signed token into a `Reviewer`."""

import re
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from json import JSONDecodeError
from typing import Any
from urllib.parse import urlsplit

import jwt

from ..errors import TokenRefused
from ..reviewer import Reviewer
from ..values import is_storable

MAX_CHARACTERS = 32_000
_TIMEOUT_SECONDS = 10
_SKEW_SECONDS = 10  # a provider's clock may run a moment ahead of ours
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
# Public-key signatures only. With a shared secret, whoever can check a token can also forge one.
_ALGORITHMS = [f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ALGORITHMS.append("EdDSA")
_BEARER = re.compile(r"^bearer\s+", re.IGNORECASE)
# A provider signs other messages with the same key, such as a "logout+jwt" or a "secevent+jwt".
_SIGN_IN_TYPES = ("at+jwt", "id+jwt", "id_token+jwt")
_OTHER_PURPOSES = ("logout", "refresh", "offline")  # in Keycloak's claim `typ`
_REASONS: dict[type, str] = {
    jwt.ExpiredSignatureError: "The token has expired. Sign in again.",
    jwt.ImmatureSignatureError: "The token is not valid yet. Check this computer's clock.",
    jwt.InvalidSignatureError: "The token's signature does not match the issuer's key.",
    jwt.InvalidAudienceError: "The token was issued for another audience.",
    jwt.InvalidIssuerError: "The token comes from another issuer.",
    jwt.InvalidAlgorithmError: "The token's algorithm does not fit the issuer's key.",
    jwt.PyJWKClientConnectionError: "The issuer's keys could not be fetched. Check the JWKS URL.",
    jwt.PyJWKClientError: "The token was signed with a key that the issuer does not publish.",
}


def verify_token(
    token: str,
    *,
    keys: Mapping[str, Any] | str,
    issuer: str,
    audience: str,
    roles_claim: str | Sequence[str] = "roles",
    subject_claim: str | Sequence[str] = "sub",
) -> Reviewer:
    """Check a JSON Web Token and return who holds it. Raise `TokenRefused` with the reason.

    `keys` is the issuer's JWKS (its public keys), or the URL of that. `roles_claim` names the
    claim that lists the roles; for a nested one, give its path: ("realm_access", "roles").
    `subject_claim` names, in the same way, the claim that says who the holder is. Choose one that
    users cannot edit. An address that the provider marks as unverified is refused.
    """
    if not all(value and isinstance(value, str) for value in (issuer, audience)):
        raise ValueError("verify_token needs the issuer and the audience that it should expect.")
    subject_path = _path(subject_claim)
    if not subject_path or not all(name and isinstance(name, str) for name in subject_path):
        raise ValueError("subject_claim is the name of a claim, such as 'email', or a path to one.")
    if not isinstance(token, str) or len(token) > MAX_CHARACTERS:
        raise TokenRefused(f"A token is text of at most {MAX_CHARACTERS:,} characters.")
    token = _BEARER.sub("", token.strip())
    try:
        claims = jwt.decode(
            token,
            _signing_key(token, keys),
            algorithms=_ALGORITHMS,
            issuer=issuer,
            audience=audience,
            leeway=_SKEW_SECONDS,
            # "Issued at" sets no limit on a token's use, so no clock can be wrong about it.
            options={"require": ["exp"], "verify_iat": False},
        )
        _check_purpose(jwt.get_unverified_header(token), claims)
        expires_at = datetime.fromtimestamp(int(claims["exp"]), UTC)
        if expires_at <= datetime.now(UTC):  # the leeway must not lengthen a token's life
            raise jwt.ExpiredSignatureError
    except TokenRefused:
        raise
    except jwt.MissingRequiredClaimError as error:
        raise TokenRefused(f"The token lacks the claim {error.claim!r}.") from None
    except (jwt.PyJWTError, ValueError, OverflowError, OSError) as error:
        # The library's own message can quote parts of the token.
        raise TokenRefused(_REASONS.get(type(error), "This is not a well-formed token.")) from None
    return Reviewer(_subject(claims, subject_path), _roles(claims, roles_claim), issuer, expires_at)


def _signing_key(token: str, keys: Mapping[str, Any] | str) -> jwt.PyJWK:
    header = jwt.get_unverified_header(token)
    if header.get("alg") not in _ALGORITHMS:
        raise TokenRefused("The token is unsigned, or is not signed with an issuer's private key.")
    key_id = header.get("kid")
    try:
        if isinstance(keys, str):
            client = _client(keys)
            if key_id:  # given an id that it does not know, it fetches again: keys get replaced
                client.get_signing_key(key_id)
            published = client.get_jwk_set().keys
        else:
            published = jwt.PyJWKSet.from_dict(dict(keys)).keys
    except (jwt.PyJWKSetError, JSONDecodeError):
        raise TokenRefused("The issuer's keys are not a JWKS with a usable key.") from None
    # PyJWT has no public way to read `key_ops`, or to tell a stated `alg` from its own guess.
    matching = [
        key
        for key in published
        if key_id in (None, key.key_id)
        and key.public_key_use in (None, "sig")
        and "verify" in (key._jwk_data.get("key_ops") or ["verify"])
    ]
    if not matching:
        raise jwt.PyJWKClientError
    if key_id is None and len(matching) > 1:
        raise TokenRefused("The token does not say which of the issuer's keys signed it.")
    for key in matching:  # keys of different types may share an id
        if key.algorithm_name == header["alg"]:
            return key
        if (
            key.key_type == "RSA"
            and header["alg"][:2] in ("RS", "PS")
            and not key._jwk_data.get("alg")
        ):
            return jwt.PyJWK(key._jwk_data, header["alg"])
    raise jwt.InvalidAlgorithmError


def _check_purpose(header: dict[str, Any], claims: dict[str, Any]) -> None:
    kind = str(header.get("typ", "")).lower().removeprefix("application/")
    if (
        (kind.endswith("+jwt") and kind not in _SIGN_IN_TYPES)
        or isinstance(claims.get("events"), dict)  # which marks an event that has no `typ`
        or str(claims.get("typ")).lower() in _OTHER_PURPOSES
    ):
        raise TokenRefused(
            "This token was issued for another purpose, such as logging out. "
            "Send an access token or an ID token."
        )


@lru_cache
def _client(url: str) -> jwt.PyJWKClient:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and parts.hostname in _LOOPBACK):
        raise TokenRefused("The JWKS URL must start with https://, unless it is on this computer.")
    return jwt.PyJWKClient(url, timeout=_TIMEOUT_SECONDS)


def _path(claim: str | Sequence[str]) -> tuple[str, ...]:
    return (claim,) if isinstance(claim, str) else tuple(claim or ())


def _claim(claims: Any, path: Sequence[str]) -> Any:
    for name in path:
        claims = claims.get(name) if isinstance(claims, dict) else None
    return claims


def _subject(claims: dict[str, Any], path: tuple[str, ...]) -> str:
    subject, name = _claim(claims, path), ".".join(path)
    if subject is None:
        raise TokenRefused(f"The token lacks the claim {name!r}.")
    if not isinstance(subject, str) or not subject.strip() or not is_storable(subject):
        raise TokenRefused(f"The token names nobody in its claim {name!r}.")
    marks = [_claim(claims, (*path[:-1], f"{path[-1]}_verified"))]
    # The same address may stand in another claim. Only `sub` is the provider's own word.
    repeats_email = str(claims.get("email")).casefold() == subject.casefold()
    if path != ("sub",) and (repeats_email or path[-1].endswith("email")):
        marks.append(claims.get("email_verified"))
    # Some providers write the mark as text.
    if any(mark is not None and str(mark).lower() != "true" for mark in marks):
        raise TokenRefused(
            f"The provider has not verified the claim {name!r}. Verify it there, and sign in again."
        )
    return subject


def _roles(claims: dict[str, Any], claim: str | Sequence[str]) -> tuple[str, ...]:
    found = _claim(claims, _path(claim))
    listed = found if isinstance(found, list) else [found]
    return tuple(role for role in listed if isinstance(role, str))
