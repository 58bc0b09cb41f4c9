"""A stand-in for a company's sign-in service, so that a lesson needs no account."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from jwt.algorithms import ECAlgorithm

_KEY_ID = "local"


class LocalIssuer:
    """Signs real tokens for anyone who asks, with a private key that exists only in memory.

    `name` is what its tokens give as their issuer, and `keys` is its public key as a JWKS.
    """

    def __init__(self, name: str = "local-issuer") -> None:
        self.name = name
        self._private_key = ec.generate_private_key(ec.SECP256R1())
        public = ECAlgorithm.to_jwk(self._private_key.public_key(), as_dict=True)
        self.keys: dict[str, Any] = {"keys": [public | {"kid": _KEY_ID, "alg": "ES256"}]}

    def token(
        self,
        subject: str,
        *,
        audience: str,
        roles: Sequence[str] = (),
        lifetime: timedelta = timedelta(hours=8),
        claims: Mapping[str, Any] | None = None,
    ) -> str:
        """Return a token for `subject`. A negative `lifetime` gives one that has expired.

        `claims` are further fields for the token to hold, such as {"email": ...}.
        """
        contents = {
            **(claims or {}),
            "iss": self.name,
            "sub": subject,
            "aud": audience,
            "roles": [roles] if isinstance(roles, str) else list(roles),
            "exp": datetime.now(UTC) + lifetime,
        }
        return jwt.encode(contents, self._private_key, "ES256", headers={"kid": _KEY_ID})

    def __repr__(self) -> str:
        return f"LocalIssuer({self.name!r})"
