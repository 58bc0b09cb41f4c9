def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        audience="press",
    )
    return contents["sub"]
