"""What each stream mode gives."""

import pytest
from langchain_core.language_models import GenericFakeChatModel
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.config import get_stream_writer
from langgraph.types import Command, interrupt

from tests.langgraph_behaviour.graphs import JOB, line, ran


def write(state):
    ran.append("model")
    return {"text": GenericFakeChatModel(messages=iter(["one two three"])).invoke("?").text}


def noting_gate(state):
    get_stream_writer()("waiting")
    return {"answer": interrupt("?")}


def writing():
    return line(write, noting_gate).compile(InMemorySaver())


def parts(graph, mode, given=None):
    return list(graph.stream(given or {"text": ""}, JOB, stream_mode=mode, version="v2"))


def test_05_a_pause_shows_in_updates_and_in_values():
    updates = parts(writing(), "updates")
    assert [set(part) for part in updates] == [{"type", "ns", "data"}] * 2
    assert [list(part["data"]) for part in updates] == [["write"], ["__interrupt__"]]
    assert [len(part["interrupts"]) for part in parts(writing(), "values")] == [0, 0, 1]


def test_05_tokens_need_neither_a_messages_field_nor_model_stream():
    tokens = [part["data"][0].text for part in parts(writing(), "messages")]
    assert len(tokens) > 1 and "".join(tokens) == "one two three"


def test_05_custom_notes_change_no_state_and_come_again_on_resume():
    graph = writing()
    notes = parts(graph, "custom") + parts(graph, "custom", Command(resume="yes"))
    assert [part["data"] for part in notes] == ["waiting", "waiting"]
    assert "waiting" not in str(graph.get_state(JOB).values)


def test_05_a_stream_runs_the_graph_once_and_only_when_it_is_read():
    graph = writing()
    stream = graph.stream({"text": ""}, JOB, stream_mode=["updates", "values", "messages"])
    graph.get_state(JOB)
    assert ran == []
    list(stream)
    assert ran == ["model"]


def test_05_v3_is_deprecated():
    with pytest.warns(DeprecationWarning, match="v3"):
        writing().stream_events({"text": ""}, JOB, version="v3")


@pytest.mark.filterwarnings("ignore")
def test_05_in_v3_reading_the_messages_uses_up_the_values():
    run = writing().stream_events({"text": ""}, JOB, version="v3")
    assert "".join(token for message in run.messages for token in message.text) == "one two three"
    assert list(run.values) == []
    assert (run.output["text"], run.interrupts[0].value) == ("one two three", "?")
