SURVIVORS = {
    "09-trust-the-token": {
        "subject_of: drop algorithms=['ES256']": "Given a PyJWK, PyJWT takes only its algorithm.",
    },
    "09-build-expiry": {
        "Timed: drop decision: str": "Only the router reads it, and sees what its node returned.",
    },
}
