import json
import socket
import threading
import time
import traceback
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from secrets import token_hex

import jwt
import pytest
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from helpers import LocalIssuer, Policy, TokenRefused, verify_token
from helpers.approvals.policy import tokens
from helpers.approvals.reviewer import Reviewer
from tests.approvals.graphs import mail_job

ISSUER = LocalIssuer("company")
KEY = ec.generate_private_key(ec.SECP256R1())
SOON = int(time.time()) + 86_400


def jwks(key=KEY, algorithm="ES256", kid="k1"):
    public = jwt.get_algorithm_by_name(algorithm).to_jwk(key.public_key(), as_dict=True)
    return {"keys": [public | {"kid": kid, "alg": algorithm}]}


def signed(key=KEY, algorithm="ES256", kid="k1", kind="JWT", **changes):
    claims = {"iss": "company", "aud": "app", "sub": "minji", "exp": SOON} | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    return jwt.encode(claims, key, algorithm, headers={"typ": kind} | ({"kid": kid} if kid else {}))


def verify(token, **changes):
    return verify_token(token, **{"keys": jwks(), "issuer": "company", "audience": "app"} | changes)


def test_a_good_token_gives_its_holder():
    expected = Reviewer("민지", ("editor",), "company", datetime.fromtimestamp(SOON, UTC))
    token = signed(sub="민지", roles=["editor"])
    for written in (
        token,
        f" {token}\r\n",
        f"Bearer {token}",
        f"bearer {token}",
        f"BEARER  {token}",
    ):
        assert verify(written) == expected


def test_the_local_issuer_signs_tokens_that_verify_and_shows_no_private_key():
    reviewer = verify(ISSUER.token("jun", audience="app", roles="editor"), keys=ISSUER.keys)
    assert (reviewer.subject, reviewer.roles) == ("jun", ("editor",))
    assert "d" not in ISSUER.keys["keys"][0] and repr(ISSUER) == "LocalIssuer('company')"
    with pytest.raises(TokenRefused, match="expired"):
        verify(ISSUER.token("jun", audience="app", lifetime=-timedelta(hours=1)), keys=ISSUER.keys)
    with pytest.raises(TokenRefused, match="signature"):
        verify(LocalIssuer("company").token("jun", audience="app"), keys=ISSUER.keys)


def test_each_public_key_algorithm_verifies():
    shared = rsa.generate_private_key(65537, 2048)
    keys = {f"{kind}{bits}": shared for kind in ("RS", "PS") for bits in (256, 384, 512)}
    keys["ES384"] = ec.generate_private_key(ec.SECP384R1())
    keys["EdDSA"] = ed25519.Ed25519PrivateKey.generate()
    for algorithm, key in keys.items():
        assert verify(signed(key, algorithm), keys=jwks(key, algorithm)).subject == "minji"


BAD = {
    "expired": (signed(exp=1), "has expired"),
    "early": (signed(nbf=SOON), "not valid yet"),
    "wrongly signed": (signed(ec.generate_private_key(ec.SECP256R1())), "signature does not match"),
    "unsigned": (signed(None, "none"), "is unsigned"),
    "shared secret": (signed("s" * 32, "HS256"), "not signed with an issuer's private key"),
    "other algorithm": (signed(ed25519.Ed25519PrivateKey.generate(), "EdDSA"), "does not fit"),
    "other audience": (signed(aud="canteen"), "another audience"),
    "other issuer": (signed(iss="comp"), "another issuer"),
    "unknown key": (signed(kid="k2"), "does not publish"),
    "logout": (signed(kind="logout+jwt"), "another purpose"),
    "security event": (signed(kind="application/SecEvent+JWT"), "another purpose"),
    "event with no type": (signed(events={"backchannel-logout": {}}), "another purpose"),
    "refresh": (signed(typ="Refresh"), "another purpose"),
    "endless": (signed(exp=None), "lacks the claim 'exp'"),
    "no subject": (signed(sub=None), "lacks the claim 'sub'"),
    "no audience": (signed(aud=None), "lacks the claim 'aud'"),
    "empty subject": (signed(sub=""), "names nobody"),
    "NUL in subject": (signed(sub="a\0"), "names nobody"),
    "far future": (signed(exp=10**30), "not a well-formed token"),
    "a name": ("minji-the-editor", "not a well-formed token"),
    "Korean": ("토큰.토큰.토큰", "not a well-formed token"),
    "at the limit": ("x" * 32_000, "not a well-formed token"),
    "too long": ("x" * 32_001, "at most 32,000 characters"),
    "missing": (None, "A token is text"),
}


@pytest.mark.parametrize("kind", BAD)
def test_a_bad_token_is_refused_with_its_reason_and_is_not_repeated(kind):
    token, words = BAD[kind]
    with pytest.raises(TokenRefused, match=words) as caught:
        verify(token)
    assert not token or token not in "".join(traceback.format_exception(caught.value))


def test_a_provider_whose_clock_is_ahead_still_works():
    assert verify(signed(iat=int(time.time()) + 600)).subject == "minji"


def test_a_token_may_start_a_few_seconds_early_but_never_ends_late():
    now = int(time.time())
    assert verify(signed(nbf=now + 5, iat=now + 5)).subject == "minji"
    with pytest.raises(TokenRefused, match="not valid yet"):
        verify(signed(nbf=now + 600))
    with pytest.raises(TokenRefused, match="has expired"):
        verify(signed(exp=now - 1))


MAIL = "민지@example.com"


@pytest.mark.parametrize(
    ("claims", "path"),
    [
        ({"email": MAIL}, "email"),
        ({"email": MAIL, "email_verified": True, "sub": None}, "email"),
        ({"email": MAIL, "email_verified": "true"}, ["email"]),
        ({"user": {"email": MAIL, "email_verified": True}}, ("user", "email")),
        ({"example.com/login": MAIL, "email_verified": False}, "example.com/login"),
        ({"sub": MAIL, "email": MAIL, "email_verified": False}, "sub"),
    ],
)
def test_the_subject_comes_from_the_named_claim(claims, path):
    assert verify(signed(**claims), subject_claim=path).subject == MAIL


@pytest.mark.parametrize(
    ("claims", "path", "words"),
    [
        ({}, "email", "lacks the claim 'email'"),
        ({"user": MAIL}, ("user", "email"), "lacks the claim 'user.email'"),
        *[({"email": bad}, "email", "names nobody") for bad in ("", " ", [MAIL], True, "a\0")],
        *[
            ({"email": MAIL, "email_verified": no}, "email", "not verified")
            for no in (False, "false", 0)
        ],
        ({"user": {"email": MAIL, "email_verified": False}}, ("user", "email"), "not verified"),
        ({"x/email": MAIL, "email_verified": False}, "x/email", "not verified"),
        ({"upn": MAIL.upper(), "email": MAIL, "email_verified": False}, "upn", "not verified"),
        ({"phone_number": "1", "phone_number_verified": False}, "phone_number", "not verified"),
    ],
)
def test_a_subject_that_is_missing_empty_or_unverified_is_refused(claims, path, words):
    with pytest.raises(TokenRefused, match=words):
        verify(signed(**claims), subject_claim=path)


@pytest.mark.parametrize("path", ["", (), None, ("user", 1)])
def test_a_subject_claim_that_names_no_claim_is_the_callers_mistake(path):
    with pytest.raises(ValueError, match="subject_claim is the name"):
        verify(signed(), subject_claim=path)


@pytest.mark.parametrize("missing", [{"issuer": None}, {"audience": ""}, {"audience": 5}])
def test_the_issuer_and_audience_cannot_be_left_unchecked(missing):
    with pytest.raises(ValueError, match="needs the issuer and the audience"):
        verify(signed(), **missing)


def test_a_token_with_no_key_id_needs_an_issuer_with_one_key():
    two = {"keys": ISSUER.keys["keys"] + jwks()["keys"]}
    assert verify(signed(kid=None)) == verify(signed(), keys=two)
    with pytest.raises(TokenRefused, match="does not say which"):
        verify(signed(kid=None), keys=two)


def test_keys_that_are_no_jwks_are_named_as_the_cause():
    with pytest.raises(TokenRefused, match="not a JWKS"):
        verify(signed(), keys={})


@pytest.mark.parametrize(
    ("claims", "path", "roles"),
    [
        ({}, "roles", ()),
        ({"roles": "editor"}, "roles", ("editor",)),
        ({"roles": ["a", 5, "b"]}, "roles", ("a", "b")),
        ({"roles": {"editor": False}}, "roles", ()),
        ({"example.com/groups": ["a"]}, "example.com/groups", ("a",)),
        ({"realm": {"roles": ["a"]}}, ("realm", "roles"), ("a",)),
        ({"realm": "a"}, ("realm", "roles"), ()),
    ],
)
def test_roles_come_from_the_named_claim(claims, path, roles):
    assert verify(signed(**claims), roles_claim=path).roles == roles


@pytest.fixture
def provider():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.fetches += 1
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.body.encode())

        def log_message(self, *args):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.fetches = json.dumps(jwks()), 0
        server.url = f"http://127.0.0.1:{server.server_port}/{token_hex(4)}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(params=["given", "fetched"])
def publish(request):
    """A function that turns public keys into the `keys` argument."""

    def as_argument(*keys):
        if request.param == "given":
            return {"keys": list(keys)}
        provider = request.getfixturevalue("provider")
        provider.body = json.dumps({"keys": keys})
        return provider.url

    return as_argument


RSA_KEY = rsa.generate_private_key(65537, 2048)


def public(key=KEY, algorithm="ES256", **changes):
    fields = jwks(key, algorithm)["keys"][0] | changes
    return {name: value for name, value in fields.items() if value is not None}


@pytest.mark.parametrize("kind", [None, "JWT", "JOSE", "at+jwt", "application/AT+JWT"])
def test_each_usual_type_of_sign_in_token_is_accepted(kind):
    assert verify(signed(kind=kind, typ="Bearer")).subject == "minji"


def test_an_rsa_key_that_states_no_algorithm_fits_each_rsa_one(publish):
    keys = publish(public(RSA_KEY, "RS256", alg=None))
    for algorithm in ("RS256", "RS512", "PS256", "PS384"):
        assert verify(signed(RSA_KEY, algorithm), keys=keys).subject == "minji"
    with pytest.raises(TokenRefused, match="does not fit"):
        verify(signed(), keys=keys)


def test_a_key_that_states_its_algorithm_fits_no_other(publish):
    with pytest.raises(TokenRefused, match="does not fit"):
        verify(signed(RSA_KEY, "PS256"), keys=publish(public(RSA_KEY, "RS256")))


@pytest.mark.parametrize("kid", ["k2", None])
@pytest.mark.parametrize("mark", [{"use": "enc", "key_ops": None}, {"key_ops": ["wrapKey"]}])
def test_an_encryption_key_is_passed_over(publish, mark, kid):
    keys = publish(public(RSA_KEY, "RS256", kid="k2", alg=None, **mark), public(use="sig"))
    assert verify(signed(kid=None), keys=keys).subject == "minji"
    with pytest.raises(TokenRefused, match=r"does not (publish|fit)"):
        verify(signed(RSA_KEY, "RS256", kid), keys=keys)


def test_keys_of_two_types_may_share_an_id(publish):
    keys = publish(public(RSA_KEY, "RS256"), public())
    assert verify(signed(), keys=keys) == verify(signed(RSA_KEY, "RS256"), keys=keys)


def test_keys_are_fetched_once(provider):
    for token in (signed(), signed(), signed(kid=None)):
        assert verify(token, keys=provider.url).subject == "minji"
    assert provider.fetches == 1
    with pytest.raises(TokenRefused, match="does not publish"):
        verify(signed(kid="k2"), keys=provider.url)


def test_a_key_that_the_provider_has_just_added_is_fetched(provider):
    assert verify(signed(), keys=provider.url)
    provider.body = json.dumps(jwks(kid="k2"))
    tokens._client(provider.url).cooldown_duration = 0  # PyJWT's own wait between two fetches
    assert verify(signed(kid="k2"), keys=provider.url).subject == "minji"


def test_a_url_that_gives_a_web_page_is_named_as_the_cause(provider):
    provider.body = "<html>"
    with pytest.raises(TokenRefused, match="not a JWKS"):
        verify(signed(), keys=provider.url)


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_provider_that_is_down_is_named_as_the_cause(scheme):
    with socket.socket() as deaf, pytest.raises(TokenRefused, match="could not be fetched"):
        deaf.bind(("127.0.0.1", 0))
        verify(signed(), keys=f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}/jwks")


@pytest.mark.parametrize("url", ["http://login.invalid/jwks", "ftp://localhost/jwks", "keys.json"])
def test_keys_are_not_fetched_over_an_open_line(url, monkeypatch):
    monkeypatch.setattr(jwt, "PyJWKClient", lambda *a, **k: pytest.fail("It tried to fetch."))
    with pytest.raises(TokenRefused, match="must start with https://"):
        verify(signed(), keys=url)


def test_no_token_or_key_is_stored(store):
    token = ISSUER.token("minji", audience="app", roles=["editor"])
    rules = {
        "reviewer": verify(token, keys=ISSUER.keys),
        "policy": Policy(roles={"review": "editor"}),
    }
    job = mail_job(store)
    assert not job.answer({"token": token}, **rules) and not job.answer("approve", reviewer=token)
    assert not job.answer("approve", token, **rules)
    assert job.answer("approve", **rules)
    kept = repr(
        [store.audit(job.config, refused=True), *store.checkpointer.list(job.config), rules]
    )
    assert "minji" in kept
    assert not any(secret in kept for secret in [*token.split("."), ISSUER.keys["keys"][0]["x"]])
