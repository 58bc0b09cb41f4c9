"""The names of the settings, which come from the environment or from `.env`."""

import os

MODEL = ["MODEL_NAME", "OPENAI_BASE_URL", "OPENAI_API_KEY"]
BANK = ["BANK_URL"]
SIGN_IN = ["TOKEN_KEYS_URL", "TOKEN_ISSUER", "TOKEN_AUDIENCE"]


def get(name: str) -> str:
    return os.environ.get(name, "").strip()


def missing(dev: bool) -> list[str]:
    """Return the settings that are needed and have no value."""
    needed = MODEL + BANK + SIGN_IN
    if dev:
        needed = MODEL if get("MODEL_NAME") else []
    return [name for name in needed if not get(name)]
