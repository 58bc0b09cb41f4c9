"""A real model, whose errors name the setting to fix and never show the key."""

import json
import re
import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
import openai
from langchain_core import exceptions as kinds
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_openai import ChatOpenAI
from pydantic import PrivateAttr, SecretStr

from helpers.language import tr, translatable
from helpers.model.connection import Connection, read_connection
from helpers.model.errors import hide_traceback

CONNECT_SECONDS = 5
_LONGEST_QUOTE = 160
_SHORTEST_SECRET = 8  # a shorter key, such as "x", is also part of ordinary words
# The fields of `ChatOpenAI` that follow from a `Connection`.
_CONNECTION_FIELDS = (
    *("model_name", "profile", "openai_api_key", "openai_api_base", "request_timeout"),
    *("default_query", "openai_proxy", "http_client", "http_async_client"),
    *("client", "async_client", "root_client", "root_async_client"),
)

_NOT_A_MODEL = translatable(
    "{url} answered, but not as a model does. Check {url_setting}, which usually ends in /v1, and "
    "whether the network wants you to sign in first."
)
_KEY_FROM_ENVIRONMENT = translatable(
    "{url} refused the key. Check OPENAI_API_KEY in your environment, which wins over .env. Fix "
    "or remove it there, and start Jupyter again. It said: {said}"
)
# Error codes that servers send, sometimes with HTTP status 200.
_CODES: dict[str, type[kinds.ModelError]] = {
    "context_length_exceeded": kinds.ContextOverflowError,
    "exceed_context_size_error": kinds.ContextOverflowError,  # llama.cpp
    "rate_limit_exceeded": kinds.ModelRateLimitError,
    "insufficient_quota": kinds.ModelRateLimitError,
    "invalid_prompt": kinds.ModelInvalidRequestError,
}
# Where langchain-openai turns a failure in a Responses stream into a plain ValueError.
_EVENT_READER = "_convert_responses_chunk_to_generation_chunk"
# Each kind of failure with its message. The first kind that fits is used.
_ADVICE: dict[type[kinds.ModelError], str] = {
    kinds.ModelAuthenticationError: (
        translatable(
            "{url} refused the key. Check OPENAI_API_KEY in .env, save it, and run this cell "
            "again. It said: {said}"
        )
    ),
    kinds.ModelPermissionDeniedError: (
        translatable(
            "{url} does not allow this request for {model!r}. Check OPENAI_API_KEY and "
            "HITL_MODEL. It said: {said}"
        )
    ),
    kinds.ModelNotFoundError: (
        translatable(
            "{url} has no model {model!r}. Check the name in HITL_MODEL. If it is right, check "
            "{url_setting}, which usually ends in /v1. It said: {said}"
        )
    ),
    kinds.ModelRateLimitError: (
        translatable(
            "{url} is turning requests away. Wait and try again, or check the credit behind "
            "OPENAI_API_KEY. It said: {said}"
        )
    ),
    kinds.ModelTimeoutError: (
        translatable(
            "{url} did not answer in time. Check {url_setting} and the network, or set "
            "HITL_TIMEOUT to more than {timeout:g} seconds."
        )
    ),
    kinds.ModelConnectionError: (
        translatable(
            "The connection to {url} failed. Check {url_setting}, the network or proxy, and that "
            "the server is running. The cause was: {said}"
        )
    ),
    kinds.ContextOverflowError: translatable(
        "The prompt is too long for {model!r}. The server said: {said}"
    ),
    kinds.ModelInvalidRequestError: (
        translatable("{url} refused the request for {model!r}. Check HITL_MODEL. It said: {said}")
    ),
    kinds.ModelAPIError: translatable(
        "{url} failed. Try again, or check {url_setting}. It said: {said}"
    ),
}


def real_model(connection: Connection, folder: Path) -> "RealModel":
    """Build the model that the settings of `folder` name. Nothing is sent until it is used."""
    route: dict[str, Any] = {}
    url = httpx2.URL(connection.url)
    if url.scheme == "http":  # a proxy could read the key
        route = {
            "openai_proxy": None,
            "http_client": openai.DefaultHttpxClient(trust_env=False),
            "http_async_client": openai.DefaultAsyncHttpxClient(trust_env=False),
        }
    model = RealModel(
        model=connection.model,
        api_key=SecretStr(connection.key),
        # openai adds its path to the end of the address, even after a query such as Azure's.
        base_url=str(url.copy_with(query=None, fragment=None)),
        default_query=dict(url.params) or None,
        timeout=httpx2.Timeout(connection.timeout, connect=CONNECT_SECONDS),
        stream_chunk_timeout=None,  # a second limit, which would cut async streams at 120 s
        max_retries=0,
        require_finish_signal=True,
        **route,
    )
    if connection.server_from_file:  # openai has taken these ids from the environment
        for client in model.root_client, model.root_async_client:
            client.organization = client.project = None
    model._connection, model._folder = connection, folder
    return model


def _root_cause(error: BaseException) -> str:
    """Return the innermost error. openai says only "Connection error.", whatever the cause."""
    while cause := error.__cause__:
        error = cause
    return str(error) or type(error).__name__


class RealModel(ChatOpenAI):
    """`ChatOpenAI` with short errors, of the same LangChain kinds as the long ones.

    After a failure it reads the settings again, so a student can fix `.env` and rerun only the
    failed cell. A model that works keeps its settings.
    """

    _connection: Connection = PrivateAttr()
    _folder: Path = PrivateAttr()
    _failed: bool = PrivateAttr(default=False)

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
                raise self._reported(error)
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL)
        return super()._create_chat_result(response, *args, **kwargs)

    def _reload_settings(self) -> None:
        connection = read_connection(self._folder)
        if connection is None:
            raise hide_traceback(
                ValueError(
                    tr(
                        "HITL_MODEL is no longer set. To use the scripted model, run the lesson "
                        "again from the top."
                    )
                )
            )
        if connection != self._connection:
            reloaded = real_model(connection, self._folder)
            for name in _CONNECTION_FIELDS:
                setattr(self, name, getattr(reloaded, name))
            self._connection = connection
        self._failed = False

    @contextmanager
    def _explained(self) -> Iterator[None]:
        if self._failed:
            self._reload_settings()
        try:
            yield
        except json.JSONDecodeError:
            raise self._error(kinds.ModelAPIError, _NOT_A_MODEL) from None
        except openai.APIError as error:
            kind = next((k for k in _ADVICE if isinstance(error, k)), kinds.ModelAPIError)
            said = error.body or error.message
            if isinstance(error, openai.APIConnectionError):
                said = _root_cause(error)
            raise self._reported(said, kind) from None
        except (ValueError, TypeError, AttributeError) as error:
            if explained := self._responses_failure(error):
                raise explained from None
            raise

    def _responses_failure(self, error: Exception) -> Exception | None:
        """Convert a built-in error of the Responses API, or return None if it is not one."""
        if traceback.extract_tb(error.__traceback__)[-1].name == _EVENT_READER:
            if not isinstance(error, ValueError):
                return self._error(kinds.ModelAPIError, _NOT_A_MODEL)
            # The text is "code: message", or the repr of an object that has both.
            text = str(error)
            quoted = re.search(r"""message=(['"])(.*?)(?<!\\)\1""", text)
            code = next((code for code in _CODES if code in text), None)
            return self._reported({"code": code, "message": quoted[2] if quoted else text})
        reply = getattr(error, "response", None)
        if not isinstance(reply, httpx2.Response):
            return None
        try:
            body = reply.json()
        except ValueError:
            body = None
        if isinstance(body, dict) and body.get("error"):
            return self._reported(body["error"])
        if isinstance(body, dict) and (body.get("output") or body.get("choices")):
            return None
        return self._error(kinds.ModelAPIError, _NOT_A_MODEL)

    def _reported(
        self, failure: object, kind: type[kinds.ModelError] = kinds.ModelAPIError
    ) -> Exception:
        """Return the error for a failure that the server described."""
        while isinstance(failure, list) and failure:  # as Gemini sends it
            failure = failure[0]
        if isinstance(failure, dict) and isinstance(failure.get("error"), dict):
            failure = failure["error"]
        fields = failure if isinstance(failure, dict) else {}
        kind = _CODES.get(str(fields.get("code"))) or _CODES.get(str(fields.get("type")), kind)
        advice = _ADVICE[kind]
        if kind is kinds.ModelAuthenticationError and self._connection.key_from_environment:
            advice = _KEY_FROM_ENVIRONMENT
        return self._error(
            kind, advice, str(fields.get("message") or fields.get("detail") or failure)
        )

    def _error(self, kind: type[kinds.ModelError], advice: str, said: str = "") -> Exception:
        self._failed = True
        key = re.escape(self.root_client.api_key)
        if len(key) < _SHORTEST_SECRET:
            key = rf"\b{key}\b"
        said = " ".join(re.sub(key, "***", said).split())
        if len(said) > _LONGEST_QUOTE:
            said = f"{said[: _LONGEST_QUOTE - 3]}..."
        message = tr(
            advice,
            url=self.root_client.base_url.copy_with(userinfo=b"", query=None),
            url_setting=self._connection.url_setting,
            model=self.model_name,
            timeout=self._connection.timeout,
            said=said,
        )
        return hide_traceback(kind(message))
