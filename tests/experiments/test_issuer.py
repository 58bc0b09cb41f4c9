from helpers import LocalIssuer, verify_token


def test_further_claims_are_signed_and_cannot_replace_the_named_ones():
    issuer = LocalIssuer("login")
    token = issuer.token("u-1", audience="press", claims={"name": "민지", "sub": "u-2"})
    expected = {"keys": issuer.keys, "issuer": "login", "audience": "press"}
    assert verify_token(token, **expected).subject == "u-1"
    assert verify_token(token, **expected, subject_claim="name").subject == "민지"
