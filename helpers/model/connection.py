"""Reads and validates a real model's settings: its name, address, key and timeout."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import httpx2

from helpers.language import tr
from helpers.model.errors import hide_traceback
from helpers.settings import file_setting, line_with_an_address, misspelling_of, setting

OPENAI = "https://api.openai.com/v1"
DEFAULT_TIMEOUT = 60
LONGEST_TIMEOUT = 3600
_ADDRESS_NAMES = ("OPENAI_BASE_URL", "OPENAI_API_BASE")  # openai's own, then langchain-openai's


@dataclass(frozen=True)
class Connection:
    """The settings of a real model, checked."""

    model: str
    url: str = field(repr=False)
    url_setting: str
    key: str = field(repr=False)
    key_from_environment: bool
    server_from_file: bool  # if so, no key or account id from the environment is sent to it
    timeout: float


def read_connection(folder: Path) -> Connection | None:
    """Return None when no real model is named. A bad setting raises `ValueError`."""
    try:
        model = setting("HITL_MODEL", folder)
        if model is None:
            return None
        name = next((n for n in _ADDRESS_NAMES if setting(n, folder)), _ADDRESS_NAMES[0])
        url = _checked_url(setting(name, folder) or OPENAI, name)
        # The environment often holds a personal key, which a class's server must not be given.
        file_only = name not in os.environ and url.rstrip("/") != OPENAI
        key = _key_from_file(name, folder) if file_only else setting("OPENAI_API_KEY", folder)
        from_environment = not file_only and "OPENAI_API_KEY" in os.environ
        key = _checked_key(key)
        if not (from_environment or file_only):
            _check_key_matches_server(url, name, folder)
        if not setting(name, folder):
            _check_openai_is_meant(folder)
        return Connection(model, url, name, key, from_environment, file_only, _timeout(folder))
    except ValueError as error:
        raise hide_traceback(error) from None


def _check_key_matches_server(url: str, address_name: str, folder: Path) -> None:
    """Refuse to send the key in `.env` to any server but the one that `.env` names."""
    written = ((file_setting(name, folder) or "").strip() for name in _ADDRESS_NAMES)
    if next(filter(None, written), url).rstrip("/") != url.rstrip("/"):
        raise ValueError(
            tr(
                "The key in .env belongs to the server that .env names, but {address_name} in the "
                "environment overrides that address. Remove it there, and start Jupyter again.",
                address_name=address_name,
            )
        )


def _check_openai_is_meant(folder: Path) -> None:
    """Refuse an address under a wrong name, since with no address the key goes to OpenAI."""
    if number := line_with_an_address(folder):
        raise ValueError(
            tr(
                "Line {number} of .env has a web address, but OPENAI_BASE_URL is not set, so the "
                "key would go to OpenAI. Set OPENAI_BASE_URL to your model's server. For OpenAI "
                "itself, that is {openai}.",
                number=number,
                openai=OPENAI,
            )
        )
    for name, value in os.environ.items():
        if value.strip() and misspelling_of(name.upper()) in _ADDRESS_NAMES:
            raise ValueError(
                tr(
                    "The environment has {name}, which looks like a misspelling of "
                    "OPENAI_BASE_URL. Rename or remove it, and start Jupyter again.",
                    name=name,
                )
            )


def _key_from_file(address_name: str, folder: Path) -> str:
    if os.environ.get("OPENAI_CUSTOM_HEADERS", "").strip():  # openai adds them to every request
        raise ValueError(
            tr(
                "{address_name} is set in .env, but the environment has OPENAI_CUSTOM_HEADERS, "
                "which may hold a key for another server. Remove it, and start Jupyter again.",
                address_name=address_name,
            )
        )
    key = (file_setting("OPENAI_API_KEY", folder) or "").strip()
    if not key:
        raise ValueError(
            tr(
                "{address_name} is set in .env, but OPENAI_API_KEY is not. Write that server's "
                "key in .env too (any word, if it needs none).",
                address_name=address_name,
            )
        )
    return key


def _checked_key(key: str | None) -> str:
    if key is None:
        raise ValueError(
            tr(
                "HITL_MODEL is set, but OPENAI_API_KEY is not. Set the key (any word, if your "
                "server needs none), or remove HITL_MODEL to use the scripted model."
            )
        )
    for place, character in enumerate(key, 1):
        if not "!" <= character <= "~":
            raise ValueError(
                tr(
                    "Character {place} of OPENAI_API_KEY cannot be part of a key. It may be a "
                    "space, a curly quote or something invisible. Paste the key again.",
                    place=place,
                )
            )
    return key


def _checked_url(text: str, name: str) -> str:
    try:
        url = httpx2.URL(text)
        usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx2.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        # Not quoted, since a key may have been pasted into it.
        raise ValueError(
            tr(
                "{name} is not a web address. Write it like http://localhost:8080/v1, or remove "
                "it to use OpenAI.",
                name=name,
            )
        )
    return text


def _timeout(folder: Path) -> float:
    text = setting("HITL_TIMEOUT", folder)
    try:
        seconds = float(text or DEFAULT_TIMEOUT)
    except ValueError:
        seconds = 0
    if not 0 < seconds <= LONGEST_TIMEOUT:
        raise ValueError(
            tr(
                "HITL_TIMEOUT is {text!r}. Set it to the seconds that the model may be silent: a "
                "number above 0 and at most {longest_timeout}, such as {default_timeout}.",
                text=text,
                longest_timeout=LONGEST_TIMEOUT,
                default_timeout=DEFAULT_TIMEOUT,
            )
        )
    return seconds
