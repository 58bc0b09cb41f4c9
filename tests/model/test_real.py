"""HITL_MODEL, against servers on loopback that fail as real ones do."""

import asyncio
import json
import pickle
import socket
import traceback
from pathlib import Path

import pytest
from langchain_core import exceptions as kinds

from helpers import chat_model
from helpers.model import real

KEY = "sk-the-secret-0123456789"
EVENTS = "text/event-stream"


async def drain(stream):
    return [chunk async for chunk in stream]


WAYS = {
    "invoke": lambda model: model.invoke("Hello"),
    "stream": lambda model: list(model.stream("Hello")),
    "ainvoke": lambda model: asyncio.run(model.ainvoke("Hello")),
    "astream": lambda model: asyncio.run(drain(model.astream("Hello"))),
}
every_way = pytest.mark.parametrize("ask", WAYS.values(), ids=WAYS)
streamed = pytest.mark.parametrize("ask", [WAYS["stream"], WAYS["astream"]], ids=["sync", "async"])


@pytest.fixture(autouse=True)
def chosen(no_settings, monkeypatch, server):
    monkeypatch.setenv("HITL_MODEL", "small")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}/v1")


def completion(text):
    message = {"role": "assistant", "content": text}
    return {"choices": [{"index": 0, "message": message, "finish_reason": "stop"}]}


def event(text, **rest):
    delta = {"role": "assistant", "content": text}
    return f"data: {json.dumps({'choices': [{'index': 0, 'delta': delta, **rest}]})}\n\n"


def message_of(kind, ask=WAYS["invoke"]):
    """The error's message, which must be short, hold no key, and be all that a notebook shows."""
    with pytest.raises(kind) as caught:
        ask(chat_model())
    error = pickle.loads(pickle.dumps(caught.value))
    assert error._render_traceback_() == [f"{type(error).__name__}: {error}"]
    assert len(str(error)) < 320
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return str(error)


def test_the_named_server_is_asked_with_the_key(server):
    server.reply(200, completion("안녕하세요"))
    assert chat_model().invoke("Hello").text == "안녕하세요"
    server.reply(200, event("안녕") + event("하세요", finish_reason="stop"), EVENTS)
    assert "".join(chunk.text for chunk in chat_model().stream("Hello")) == "안녕하세요"
    assert [request.path for request in server.requests] == ["/v1/chat/completions"] * 2
    assert server.keys() == [f"Bearer {KEY}"] * 2


def test_with_no_address_the_model_is_openais(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", " ")
    assert str(chat_model().root_client.base_url) == "https://api.openai.com/v1/"


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("OPENAI_API_KEY", "", "OPENAI_API_KEY is not"),
        ("OPENAI_API_KEY", f"“{KEY}”", "Character 1 of OPENAI_API_KEY"),
        ("OPENAI_API_KEY", f"Bearer {KEY}", "Character 7 of OPENAI_API_KEY"),
        ("OPENAI_BASE_URL", "localhost:8080/v1", "OPENAI_BASE_URL is not a web address"),
        ("OPENAI_BASE_URL", "http://127.0.0.1:99999", "OPENAI_BASE_URL is not a web address"),
        ("OPENAI_BASE_URL", KEY, "OPENAI_BASE_URL is not a web address"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_sent(monkeypatch, name, value, advice):
    monkeypatch.setenv(name, value)
    assert advice in message_of(ValueError, ask=lambda model: None)


@every_way
def test_a_wrong_key(server, ask):
    server.reply(401, {"error": {"message": f"Incorrect API key provided: {KEY}"}})
    assert "Check OPENAI_API_KEY" in message_of(kinds.ModelAuthenticationError, ask)
    assert len(server.requests) == 1


@every_way
def test_a_dead_endpoint(monkeypatch, ask):
    with socket.socket() as deaf:  # bound, so that the port is ours, but never listening
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://me:{KEY}@{address}/v1")
        # macOS lets such a connection time out, where other systems refuse it.
        message = message_of((kinds.ModelConnectionError, kinds.ModelTimeoutError), ask)
    assert address in message
    assert "Check OPENAI_BASE_URL" in message


@pytest.mark.parametrize(
    ("status", "error", "kind", "advice"),
    [
        (403, {}, kinds.ModelPermissionDeniedError, "OPENAI_API_KEY and HITL_MODEL"),
        (404, {}, kinds.ModelNotFoundError, "no model 'small'"),
        (429, {"message": f"No credit on {KEY}"}, kinds.ModelRateLimitError, "No credit on ***"),
        (400, {"message": "why " * 999}, kinds.ModelInvalidRequestError, "It said: why why"),
        (400, {"code": "context_length_exceeded"}, kinds.ContextOverflowError, "too long"),
        (400, {"type": "exceed_context_size_error"}, kinds.ContextOverflowError, "too long"),
        (402, {"message": "잔액 부족"}, kinds.ModelAPIError, "잔액 부족"),
        (503, {"message": "Loading model"}, kinds.ModelAPIError, "Loading model"),
    ],
)
def test_each_refusal_has_its_advice(server, status, error, kind, advice):
    server.reply(status, {"error": error})
    assert advice in message_of(kind)


def test_a_short_key_does_not_blot_out_other_words(monkeypatch, server):
    monkeypatch.setenv("OPENAI_API_KEY", "x")
    server.reply(503, {"error": {"message": "Next exit, key x."}})
    assert "Next exit, key ***." in message_of(kinds.ModelAPIError)


@every_way
@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<html>Sign in to the wifi</html>", "text/html"),
        ("<html>", "application/json"),
        ({"status": "ok"}, "application/json"),
    ],
    ids=["a web page", "broken JSON", "other JSON"],
)
def test_an_address_where_something_else_answers(server, ask, body, kind):
    server.reply(200, body, kind)
    assert "OPENAI_BASE_URL" in message_of(kinds.ModelError, ask)


@every_way
def test_a_connection_that_breaks_in_the_reply(server, ask):
    server.reply(200, event("Refund 4"), EVENTS, missing=100)
    assert "Check OPENAI_BASE_URL" in message_of(kinds.ModelConnectionError, ask)


@every_way
def test_a_server_that_falls_silent(monkeypatch, server, ask):
    monkeypatch.setattr(real, "SILENCE_SECONDS", 0.05)
    server.reply(200, event("Refund 4"), EVENTS, missing=100, silent=True)
    assert "did not answer in time" in message_of(kinds.ModelTimeoutError, ask)


@streamed
def test_a_stream_with_no_ending_is_not_taken_as_complete(server, ask):
    server.reply(200, event("Refund 4"), EVENTS)
    with pytest.raises(kinds.IncompleteStreamError):
        ask(chat_model())


def test_an_error_sent_as_a_success_is_passed_on(server):
    server.reply(200, {"error": {"message": "No provider is free."}})
    assert "No provider is free." in message_of(kinds.ModelAPIError)


def test_a_mistake_in_the_call_is_not_blamed_on_the_server():
    with pytest.raises(TypeError, match="no_such_option"):
        chat_model().invoke("Hello", no_such_option=1)


def test_a_key_in_the_environment_never_goes_to_the_server_that_the_file_names(monkeypatch, server):
    monkeypatch.delenv("OPENAI_BASE_URL")
    server.reply(200, completion("Hello"))
    address = f"OPENAI_BASE_URL={server.address}/v1\n"

    Path(".env").write_text(address, encoding="utf-8")
    assert "in .env" in message_of(ValueError)
    Path(".env").write_text(address + "OPENAI_API_KEY=class-key\n", encoding="utf-8")
    chat_model().invoke("Hello")
    assert server.keys() == ["Bearer class-key"]
