"""HITL_MODEL, against servers on loopback that fail as real ones do."""

import asyncio
import json
import pickle
import socket
import traceback
from pathlib import Path

import pytest
from langchain_core import exceptions as kinds
from pydantic import BaseModel, ValidationError

from helpers import chat_model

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
        *[("HITL_TIMEOUT", bad, "HITL_TIMEOUT is") for bad in ("0", "2 min", "nan", "3601")],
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
    monkeypatch.setenv("HITL_TIMEOUT", "0.05")
    server.reply(200, event("Refund 4"), EVENTS, missing=100, silent=True)
    assert "HITL_TIMEOUT to more than 0.05 seconds" in message_of(kinds.ModelTimeoutError, ask)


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


@pytest.mark.parametrize("name", ["OPENAI_BASE_URL", "OPENAI_API_BASE"])
def test_a_key_in_the_environment_never_goes_to_the_server_that_the_file_names(
    monkeypatch, server, name
):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", KEY)
    server.reply(200, completion("Hello"))
    address = f"{name}={server.address}/v1\n"

    Path(".env").write_text(address, encoding="utf-8")
    assert f"{name} is set in .env" in message_of(ValueError, ask=lambda model: None)
    Path(".env").write_text(address + "OPENAI_API_KEY=class-key\n", encoding="utf-8")
    model = chat_model()
    assert str(model.root_client.base_url) == f"{server.address}/v1/"
    model.invoke("Hello")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}")
    assert "OPENAI_CUSTOM_HEADERS" in message_of(ValueError, ask=lambda model: None)
    assert server.keys() == ["Bearer class-key"]
    assert KEY not in str(server.requests[0].headers)


@pytest.mark.parametrize(
    "line",
    [
        "OPENAI_API_KEY=${OPENAI_API_KEY}",
        "OPENAI_API_KEY='${UNSET:-x}${OPENAI_API_KEY}'",
        "OPENAI_API_BASE=http://127.0.0.1/${OPENAI_API_KEY}",
        "HITL_MODEL=${OPENAI_API_KEY}",
    ],
)
def test_the_file_cannot_pull_a_key_from_the_environment(monkeypatch, server, line):
    monkeypatch.delenv("OPENAI_BASE_URL")
    Path(".env").write_text(f"OPENAI_BASE_URL={server.address}\n{line}", encoding="utf-8")
    assert "refers to a variable" in message_of(ValueError, ask=lambda model: None)


@pytest.mark.parametrize("start", ["BASE_URL=", "AZURE_OPENAI_ENDPOINT=", "server: ", "", "A=b C="])
def test_an_address_under_another_name_does_not_leave_the_key_to_openai(monkeypatch, server, start):
    monkeypatch.delenv("OPENAI_BASE_URL")
    text = f"OPENAI_API_KEY=class-key\n\n{start}{server.address}/v1\n"
    Path(".env").write_text(text, encoding="utf-8")
    assert "Line 3 of .env has a web address" in message_of(ValueError, ask=lambda model: None)
    Path(".env").write_text(f"{text}OPENAI_BASE_URL=https://api.openai.com/v1", encoding="utf-8")
    assert chat_model().root_client.base_url.host == "api.openai.com"


def test_an_address_for_tracing_or_in_a_comment_is_not_the_models(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    lines = "# https://a.invalid", "HITL_PACE=0 # https://a.invalid", "LANGSMITH_ENDPOINT=https://a"
    Path(".env").write_text("\n".join(lines), encoding="utf-8")
    assert chat_model().root_client.base_url.host == "api.openai.com"


def test_a_misspelt_address_in_the_environment_is_an_error(monkeypatch, server):
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_BASEURL", server.address)
    assert "has OPENAI_BASEURL" in message_of(ValueError, ask=lambda model: None)


@pytest.mark.parametrize("override", [" ", "http://127.0.0.1/mine"])
def test_the_files_key_goes_only_to_the_files_server(monkeypatch, server, override):
    monkeypatch.delenv("OPENAI_API_KEY")
    text = f"OPENAI_API_KEY=class-key\nOPENAI_BASE_URL={server.address}/v1/"
    Path(".env").write_text(text, encoding="utf-8")
    assert chat_model().root_client.api_key == "class-key"
    monkeypatch.setenv("OPENAI_BASE_URL", override)
    assert "overrides that address" in message_of(ValueError, ask=lambda model: None)


@every_way
def test_account_ids_go_only_to_a_server_that_the_environment_names(monkeypatch, server, ask):
    for name in ("OPENAI_ORG_ID", "OPENAI_ORGANIZATION", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, "personal")
    message_of(kinds.ModelNotFoundError, ask)
    monkeypatch.delenv("OPENAI_BASE_URL")
    text = f"OPENAI_API_KEY=class-key\nOPENAI_BASE_URL={server.address}"
    Path(".env").write_text(text, encoding="utf-8")
    message_of(kinds.ModelNotFoundError, ask)
    assert [str(request.headers).count("personal") for request in server.requests] == [2, 0]


@every_way
def test_a_query_in_the_address_follows_the_path(monkeypatch, server, ask):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.address}/d?api-version=2024-10-21#top")
    assert "api-version" not in message_of(kinds.ModelNotFoundError, ask)
    assert server.requests[0].path == "/d/chat/completions?api-version=2024-10-21"


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500])
@pytest.mark.parametrize(
    "body",
    [
        {"error": {"message": "Not in your region."}},
        [{"error": {"message": "Not in your region."}}],
        {"error": "Not in your region."},
        {"detail": "Not in your region."},
        "Not in your\nregion.",
    ],
)
def test_the_servers_own_reason_is_kept(server, status, body):
    server.reply(status, body)
    assert message_of(kinds.ModelError).endswith("It said: Not in your region.")


def test_a_failed_connection_gives_its_cause(monkeypatch, server):
    server.reply(200, "{", missing=100)
    assert "complete message body" in message_of(kinds.ModelConnectionError)


def test_the_other_name_for_the_address_counts_only_when_the_first_is_unset(monkeypatch, server):
    monkeypatch.setenv("OPENAI_API_BASE", f"{server.address}/other")
    assert chat_model().root_client.base_url.path == "/v1/"
    monkeypatch.delenv("OPENAI_BASE_URL")
    assert chat_model().root_client.base_url.path == "/other/"
    assert "check OPENAI_API_BASE" in message_of(kinds.ModelNotFoundError)


@every_way
def test_no_proxy_or_gateway_is_handed_a_key_that_it_could_read(monkeypatch, server, ask):
    for name in ("OPENAI_PROXY", "HTTP_PROXY", "ALL_PROXY", "LANGSMITH_GATEWAY"):
        monkeypatch.setenv(name, server.address)
    message_of(kinds.ModelNotFoundError, ask)
    # A request to a proxy would have the whole address as its path.
    assert [request.path for request in server.requests] == ["/v1/chat/completions"]


@pytest.mark.parametrize("name", ["OPENAI_PROXY", "HTTPS_PROXY"])
def test_a_proxy_is_asked_only_for_a_tunnel(monkeypatch, server, name):
    monkeypatch.setenv("OPENAI_BASE_URL", f"https://127.0.0.1:{server.server_port}/{name}")
    monkeypatch.setenv(name, server.address)
    message_of(kinds.ModelConnectionError)
    assert ([request.command for request in server.requests], server.keys()) == (
        ["CONNECT"],
        [None],
    )


def test_the_timeout_is_the_only_limit_on_silence(monkeypatch):
    assert chat_model().root_client.timeout.read == 60
    monkeypatch.setenv("HITL_TIMEOUT", " 600 ")
    model = chat_model()
    assert (model.root_async_client.timeout.read, model.stream_chunk_timeout) == (600, None)


@every_way
def test_after_a_failure_the_same_model_takes_the_fixed_file(monkeypatch, server, ask):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("HITL_MODEL")
    model = None
    server.reply(401, {})
    for name, key in (("smal", "wrong"), ("small", "fixed")):
        Path(".env").write_text(f"HITL_MODEL={name}\nOPENAI_API_KEY={key}", encoding="utf-8")
        model = model or chat_model().bind_tools([Verdict])
        with pytest.raises(kinds.ModelAuthenticationError, match="run this cell again"):
            ask(model)
    assert (server.keys(), model.model_name) == (["Bearer wrong", "Bearer fixed"], "small")
    Path(".env").unlink()
    with pytest.raises(ValueError, match="again from the top"):
        ask(model)


def test_a_model_that_works_keeps_its_settings(monkeypatch, server):
    server.reply(200, completion("Hello"))
    model = chat_model()
    model.invoke("Hello")
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-model")
    model.invoke("Hello")
    assert server.keys() == [f"Bearer {KEY}"] * 2


def test_a_refused_key_from_the_environment_is_not_blamed_on_the_file(server):
    Path(".env").write_text("OPENAI_API_KEY=fixed", encoding="utf-8")
    server.reply(401, {})
    assert "environment, which wins over .env" in message_of(kinds.ModelAuthenticationError)


class Verdict(BaseModel):
    safe: bool


def response(text=None, **rest):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    output = [{"type": "message", "id": "m", "role": "assistant", "content": content}]
    return {"id": "r", "object": "response", "output": output if text else [], **rest}


def events(*items):
    return "".join(f"event: {item['type']}\ndata: {json.dumps(item)}\n\n" for item in items)


STARTED = {"type": "response.created", "response": response()}
WORD = {"type": "response.output_text.delta", "delta": "Hi", "output_index": 0, "content_index": 0}
each_code = pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("server_error", kinds.ModelAPIError),
        ("rate_limit_exceeded", kinds.ModelRateLimitError),
        ("context_length_exceeded", kinds.ContextOverflowError),
    ],
)


class TestTheResponsesApi:
    @pytest.fixture(autouse=True)
    def responses_only(self, chosen, monkeypatch, server):
        monkeypatch.setenv("HITL_MODEL", "small-codex")  # langchain-openai goes by the name
        yield
        assert {request.path for request in server.requests} == {"/v1/responses"}

    def test_a_reply_arrives(self, server):
        server.reply(200, response("Hi"))
        assert chat_model().invoke("Hello").text == "Hi"
        done = {"type": "response.completed", "response": response("Hi", status="completed")}
        server.reply(200, events(STARTED, WORD, done), EVENTS)
        assert "".join(chunk.text for chunk in chat_model().stream("Hello")) == "Hi"

    @every_way
    def test_a_wrong_key(self, server, ask):
        server.reply(401, {"error": {"message": f"Incorrect API key provided: {KEY}"}})
        assert "Check OPENAI_API_KEY" in message_of(kinds.ModelAuthenticationError, ask)

    @each_code
    @pytest.mark.parametrize("way", ["invoke", "ainvoke"])
    def test_a_failed_response(self, server, way, code, kind):
        server.reply(200, response(error={"code": code, "message": f"It's {KEY}."}))
        assert message_of(kind, WAYS[way]).endswith("said: It's ***.")

    @each_code
    @streamed
    @pytest.mark.parametrize("form", ["failed", "flat", "nested"])
    def test_a_failure_in_the_stream(self, server, ask, form, code, kind):
        error = {"code": code, "message": f"It's {KEY}."}
        last = {
            "failed": {"type": "response.failed", "response": response(error=error)},
            "flat": {"type": "error", **error},
            "nested": {"type": "error", "error": error},
        }[form]
        server.reply(200, events(STARTED, WORD, last), EVENTS)
        assert message_of(kind, ask).endswith(": It's ***.")

    @every_way
    @pytest.mark.parametrize(
        ("body", "kind"),
        [("<html>", "text/html"), ("<html>", "application/json"), ({}, "application/json")],
    )
    def test_an_address_where_something_else_answers(self, server, ask, body, kind):
        server.reply(200, body, kind)
        assert "not as a model does" in message_of(kinds.ModelAPIError, ask)

    @every_way
    def test_a_connection_that_breaks(self, server, ask):
        server.reply(200, events(STARTED, WORD), EVENTS, missing=100)
        assert "Check OPENAI_BASE_URL" in message_of(kinds.ModelConnectionError, ask)

    @streamed
    def test_a_stream_with_no_ending(self, server, ask):
        server.reply(200, events(STARTED, WORD), EVENTS)
        with pytest.raises(kinds.IncompleteStreamError):
            ask(chat_model())

    def test_a_reply_that_does_not_fit_a_schema_is_not_blamed_on_the_address(self, server):
        server.reply(200, response('{"safe": "perhaps"}'))
        with pytest.raises(ValidationError):
            chat_model().with_structured_output(Verdict).invoke("Hello")
