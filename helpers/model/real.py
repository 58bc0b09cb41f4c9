"""A real model, whose failures say which setting to mend and never show the key."""

import json
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from typing import Any

import httpx2
import openai
from langchain_core import exceptions as kinds
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from helpers.model.errors import briefly
from helpers.settings import env_file, setting

OPENAI = "https://api.openai.com/v1"
CONNECT_SECONDS = 5
SILENCE_SECONDS = 60
_SHORTEST_SECRET = 8  # a shorter key, such as "x", is also part of ordinary words

_NOT_A_MODEL = (
    "{url} answered, but not as a model does. Check OPENAI_BASE_URL, which usually ends in /v1, "
    "and whether the network wants you to sign in first."
)
_TOO_LONG = ("context_length_exceeded", "exceed_context_size_error")  # OpenAI's, llama.cpp's
# Each kind of failure with its message. The first kind that fits is used.
_ADVICE: dict[type[kinds.ModelError], str] = {
    kinds.ModelAuthenticationError: "{url} refused the key. Check OPENAI_API_KEY.",
    kinds.ModelPermissionDeniedError: (
        "{url} does not let this key use {model!r}. Check OPENAI_API_KEY and HITL_MODEL."
    ),
    kinds.ModelNotFoundError: (
        "{url} has no model {model!r}. Check the name in HITL_MODEL. "
        "If it is right, check OPENAI_BASE_URL, which usually ends in /v1."
    ),
    kinds.ModelRateLimitError: (
        "{url} is turning requests away. Wait and try again, or check the credit behind "
        "OPENAI_API_KEY. It said: {said}"
    ),
    kinds.ModelTimeoutError: (
        "{url} did not answer in time. Check OPENAI_BASE_URL and the network, or set HITL_MODEL "
        "to a faster model."
    ),
    kinds.ModelConnectionError: (
        "The connection to {url} failed. Check OPENAI_BASE_URL, the network or proxy, and that "
        "the server is running."
    ),
    kinds.ContextOverflowError: "The prompt is too long for {model!r}. The server said: {said}",
    kinds.ModelInvalidRequestError: (
        "{url} refused the request for {model!r}. Check HITL_MODEL. It said: {said}"
    ),
    kinds.ModelAPIError: "{url} failed. Try again, or check OPENAI_BASE_URL. It said: {said}",
}


def real_model(name: str) -> ChatOpenAI:
    """Build the model called `name` from the settings. Nothing is sent until it is used."""
    return RealModel(
        model=name,
        api_key=SecretStr(_key()),
        base_url=_base_url(),
        timeout=httpx2.Timeout(SILENCE_SECONDS, connect=CONNECT_SECONDS),
        max_retries=0,
        require_finish_signal=True,
    )


def _key() -> str:
    key = setting("OPENAI_API_KEY")
    if "OPENAI_BASE_URL" not in os.environ and _base_url().rstrip("/") != OPENAI:
        # The environment often holds a personal key, which a class's server must not be given.
        key = (env_file(Path.cwd()).get("OPENAI_API_KEY") or "").strip()
        if not key:
            raise briefly(
                ValueError(
                    "OPENAI_BASE_URL is set in .env, but OPENAI_API_KEY is not. Write that "
                    "server's key in .env too (any word, if it needs none)."
                )
            )
    if key is None:
        raise briefly(
            ValueError(
                "HITL_MODEL is set, but OPENAI_API_KEY is not. Set the key (any word, if your "
                "server needs none), or remove HITL_MODEL to use the scripted model."
            )
        )
    for place, character in enumerate(key, 1):
        if not "!" <= character <= "~":
            raise briefly(
                ValueError(
                    f"Character {place} of OPENAI_API_KEY cannot be part of a key. It may be a "
                    "space, a curly quote or something invisible. Paste the key again."
                )
            )
    return key


def _base_url() -> str:
    text = setting("OPENAI_BASE_URL") or OPENAI
    try:
        url = httpx2.URL(text)
        usable = url.scheme in ("http", "https") and url.host and (url.port or 0) < 2**16
    except (httpx2.InvalidURL, UnicodeError):
        usable = False
    if not usable:
        # Not quoted, since a key may have been pasted into it.
        raise briefly(
            ValueError(
                "OPENAI_BASE_URL is not a web address. Write it like http://localhost:8080/v1, "
                "or remove it to use OpenAI."
            )
        )
    return text


class RealModel(ChatOpenAI):
    """`ChatOpenAI` with short errors, of the same LangChain kinds as the long ones."""

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        with self._explained():
            return super()._generate(*args, **kwargs)

    async def _agenerate(self, *args: Any, **kwargs: Any) -> ChatResult:
        with self._explained():
            return await super()._agenerate(*args, **kwargs)

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        chunk = None
        with self._explained():
            for chunk in super()._stream(*args, **kwargs):
                yield chunk
        if chunk is None:
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL)

    async def _astream(self, *args: Any, **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:
        chunk = None
        with self._explained():
            async for chunk in super()._astream(*args, **kwargs):
                yield chunk
        if chunk is None:
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL)

    def _create_chat_result(self, response: Any, *args: Any, **kwargs: Any) -> ChatResult:
        if not getattr(response, "choices", None):
            if error := getattr(response, "error", None):  # some gateways fail with status 200
                raise self._error(kinds.ModelAPIError, _ADVICE[kinds.ModelAPIError], str(error))
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL)
        return super()._create_chat_result(response, *args, **kwargs)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError:
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL) from None
        except openai.APIError as error:
            kind = next((k for k in _ADVICE if isinstance(error, k)), kinds.ModelAPIError)
            if error.code in _TOO_LONG or error.type in _TOO_LONG:
                kind = kinds.ContextOverflowError
            said = error.body.get("message") if isinstance(error.body, dict) else None
            raise self._error(kind, _ADVICE[kind], str(said or error.message)) from None

    def _error(self, kind: type[kinds.ModelError], advice: str, said: str = "") -> Exception:
        key = re.escape(self.root_client.api_key)
        if len(key) < _SHORTEST_SECRET:
            key = rf"\b{key}\b"
        url = self.root_client.base_url.copy_with(userinfo=b"", query=None)
        said = shorten(re.sub(key, "***", said), 160, placeholder=" ...")
        return briefly(kind(advice.format(url=url, model=self.model_name, said=said)))
