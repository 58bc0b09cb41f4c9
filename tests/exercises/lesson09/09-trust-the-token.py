# %% right
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        audience="press",
    )
    return contents["sub"]


# %% right
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        audience=["press"],
        leeway=5,
    )
    return contents["sub"]


# %% wrong: for another audience
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        options={"verify_aud": False},
    )
    return contents["sub"]


# %% wrong: names another issuer
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        audience="press",
    )
    return contents["sub"]


# %% wrong: five minutes ago
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        audience="press",
        leeway=3600,
    )
    return contents["sub"]


# %% wrong: expected 'junho'
def subject_of(token, public_key):
    contents = jwt.decode(
        token,
        public_key,
        algorithms=["ES256"],
        issuer="company-login",
        audience="press",
    )
    return "sora"
