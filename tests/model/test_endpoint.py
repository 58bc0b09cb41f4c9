"""The scripted endpoint, as `ChatOpenAI` sees it: sync, async, streams and faults."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add

import pytest
from langchain_core import exceptions as kinds

from helpers import chat_model


def refund(order: str, amount: int) -> str:
    """Refund an order."""


async def joined(stream):
    return reduce(add, [chunk async for chunk in stream])


WAYS = {
    "invoke": lambda model, prompt: model.invoke(prompt),
    "stream": lambda model, prompt: reduce(add, model.stream(prompt)),
    "ainvoke": lambda model, prompt: asyncio.run(model.ainvoke(prompt)),
    "astream": lambda model, prompt: asyncio.run(joined(model.astream(prompt))),
}
every_way = pytest.mark.parametrize("ask", WAYS.values(), ids=WAYS)


@every_way
@pytest.mark.parametrize("text", ["One.\n\n  Two  \n", "점검 안내 😀", "data: [DONE]\u2028a", " "])
def test_text_arrives_unchanged(monkeypatch, ask, text):
    monkeypatch.setattr("helpers.model.prose.reply", lambda *_: text)
    reply = ask(chat_model(), "Hello")
    assert reply.text == text
    assert reply.response_metadata["finish_reason"] == "stop"


def test_a_stream_has_a_token_for_each_word(monkeypatch):
    monkeypatch.setattr("helpers.model.prose.reply", lambda *_: "오늘 밤\nat ten")
    tokens = [chunk.text for chunk in chat_model().stream("Hello") if chunk.text]
    assert tokens == ["오늘", " 밤", "\nat", " ten"]


@every_way
def test_tool_calls_arrive_whole(ask):
    prompt = 'Refund 12,500 on order A7. Refund 3 on order "주문 2".'
    reply = ask(chat_model().bind_tools([refund]), prompt)
    assert [call["args"] for call in reply.tool_calls] == [
        {"order": "A7", "amount": 12500},
        {"order": "주문 2", "amount": 3},
    ]
    assert len({call["id"] for call in reply.tool_calls}) == 2
    assert reply.response_metadata["finish_reason"] == "tool_calls"


@every_way
@pytest.mark.parametrize(
    ("fault", "kind"),
    [("timeout", kinds.ModelTimeoutError), ("rate_limit", kinds.ModelRateLimitError)],
)
def test_a_fault_strikes_its_own_request_only(ask, fault, kind):
    model = chat_model(faults=[None, fault])
    assert ask(model, "Hello").text
    with pytest.raises(kind):
        ask(model, "Hello")
    assert ask(model, "Hello").text


@pytest.mark.parametrize("way", WAYS)
def test_a_cut_reply_is_an_error(way):
    kind = kinds.IncompleteStreamError if "stream" in way else kinds.ModelConnectionError
    with pytest.raises(kind):
        WAYS[way](chat_model(faults=["cut_stream"]).bind_tools([refund]), "Refund 9000 on A7.")


def test_a_cut_stream_would_pass_as_a_smaller_amount_without_the_finish_check():
    careless = chat_model(faults=["cut_stream"])
    careless.require_finish_signal = False
    (call,) = WAYS["stream"](careless.bind_tools([refund]), "Refund 9000 on A7.").tool_calls
    assert call["args"] == {"order": "A7", "amount": 900}


@every_way
def test_no_tool_call_is_a_claim_with_no_call(ask):
    reply = ask(chat_model(faults=["no_tool_call"]).bind_tools([refund]), "Refund 9 on A7.")
    assert reply.tool_calls == []
    assert reply.text.startswith("Done")


def test_threads_share_the_faults_and_lose_none():
    model = chat_model(faults=["rate_limit"] * 5)
    with ThreadPoolExecutor(4) as pool:
        errors = [run.exception() for run in [pool.submit(model.invoke, "Hi") for _ in range(12)]]
    assert sum(error is not None for error in errors) == 5


@pytest.mark.parametrize("faults", ["timeout", ["Timeout"], [429], [["timeout"]], 3])
def test_an_unknown_fault_lists_the_known_ones(faults):
    with pytest.raises(ValueError, match="'timeout', 'rate_limit', 'cut_stream', 'no_tool_call'"):
        chat_model(faults=faults)
