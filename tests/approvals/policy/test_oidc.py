"""Sign in at an OpenID Connect provider, and verify its token through its JWKS."""

from contextlib import contextmanager
from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from helpers import Policy, TokenRefused, open_store, verify_token
from tests.approvals.graphs import mail_job

pytestmark = pytest.mark.oidc


@contextmanager
def provider(**options):
    """Yield the discovery document of a provider on a free loopback port."""
    from oidc_provider_mock import User, run_server_in_thread

    users = [User(sub="minji", claims={"roles": ["editor"]}), User(sub="jun")]
    users += [
        User(sub=sub, claims={"email": "sora@example.com", "email_verified": verified})
        for sub, verified in (("00u1", True), ("00u2", False))
    ]
    with run_server_in_thread(user_claims=users, **options) as server:
        url = f"http://localhost:{server.server_port}/.well-known/openid-configuration"
        yield httpx2.get(url, trust_env=False).json()


def sign_in(site, subject, client="approvals", scope="openid"):
    app = {"client_id": client, "redirect_uri": "http://localhost/never-fetched"}
    with httpx2.Client(trust_env=False, timeout=60) as http:
        query = app | {"response_type": "code", "scope": scope}
        redirect = http.post(site["authorization_endpoint"], params=query, data={"sub": subject})
        (code,) = parse_qs(urlsplit(redirect.headers["location"]).query)["code"]
        grant = app | {"grant_type": "authorization_code", "code": code, "client_secret": "any"}
        return http.post(site["token_endpoint"], data=grant).json()["id_token"]


def verify(site, token, **options):
    expected = {"issuer": site["issuer"], "audience": "approvals"}
    return verify_token(token, keys=site["jwks_uri"], **expected, **options)


def test_an_opaque_id_gives_way_to_an_email_address_only_if_that_is_verified():
    with provider() as site:
        sora, unverified = (sign_in(site, sub, scope="openid email") for sub in ("00u1", "00u2"))
        assert verify(site, sora).subject == "00u1"
        assert verify(site, sora, subject_claim="email").subject == "sora@example.com"
        with pytest.raises(TokenRefused, match="has not verified"):
            verify(site, unverified, subject_claim="email")
        with pytest.raises(TokenRefused, match="lacks the claim 'email'"):
            verify(site, sign_in(site, "00u1"), subject_claim="email")


def test_only_the_editor_can_approve(tmp_path):
    with provider() as site, open_store(tmp_path / "store.sqlite") as store:
        job, policy = mail_job(store), Policy(roles={"review": "editor"})
        jun, minji = (verify(site, sign_in(site, name)) for name in ("jun", "minji"))
        assert "lacks the role" in job.answer("approve", reviewer=jun, policy=policy).reason
        assert job.answer("approve", reviewer=minji, policy=policy).accepted
        (line,) = store.audit(job.config)
        assert (line.reviewer, line.issuer, job.sent) == ("minji", site["issuer"], ["job"])


def test_a_token_for_another_application_or_from_another_provider_is_refused():
    with provider() as site, provider() as stranger:
        with pytest.raises(TokenRefused, match="another audience"):
            verify(site, sign_in(site, "minji", client="canteen"))
        with pytest.raises(TokenRefused, match=r"does not publish|signature"):
            verify(site, sign_in(stranger, "minji"))


def test_an_expired_token_is_refused():
    with provider(access_token_max_age=timedelta(hours=-1)) as site:
        token = sign_in(site, "minji")
        with pytest.raises(TokenRefused, match="has expired"):
            verify(site, token)
