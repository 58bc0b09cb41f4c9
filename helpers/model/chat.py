"""`chat_model()`, which returns the scripted model or a real one."""

from collections.abc import Sequence
from pathlib import Path

import httpx2
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from helpers.language import tr
from helpers.model.connection import read_connection
from helpers.model.endpoint import Fault, ScriptedEndpoint
from helpers.model.errors import hide_traceback
from helpers.model.real import real_model
from helpers.settings import setting, silence_tracing

DEFAULT_PACE = 0.04
SLOWEST_PACE = 10


def chat_model(*, faults: Sequence[Fault | None] | None = None) -> ChatOpenAI:
    """Return a `ChatOpenAI`: the real model that HITL_MODEL names, or else the scripted one.

    `faults` says what goes wrong with each request in turn: "timeout", "rate_limit",
    "cut_stream", "no_tool_call", or None for nothing. Later requests succeed. A model that was
    given `faults`, even an empty list, is always the scripted one.

    With no HITL_MODEL, the call turns LangSmith tracing off in this process.
    """
    if faults is None and (connection := read_connection(Path.cwd())):
        return real_model(connection, Path.cwd())
    silence_tracing()
    endpoint = ScriptedEndpoint(_pace(), faults or ())
    return ChatOpenAI(
        model="scripted",
        # Whatever is left out here is taken from the environment.
        base_url="http://scripted.invalid/v1",
        api_key=SecretStr("scripted"),
        openai_proxy=None,
        http_client=httpx2.Client(transport=endpoint, trust_env=False),
        http_async_client=httpx2.AsyncClient(transport=endpoint, trust_env=False),
        use_responses_api=False,
        require_finish_signal=True,
        max_retries=0,
    )


def _pace() -> float:
    text = setting("HITL_PACE")
    try:
        pace = DEFAULT_PACE if text is None else float(text)
    except ValueError:
        pace = -1
    if not 0 <= pace <= SLOWEST_PACE:
        raise hide_traceback(
            ValueError(
                tr(
                    "HITL_PACE is {text!r}. Set it to the seconds between tokens: a number from 0 "
                    "to {slowest_pace}, such as {default_pace}.",
                    text=text,
                    slowest_pace=SLOWEST_PACE,
                    default_pace=DEFAULT_PACE,
                )
            )
        )
    return pace
