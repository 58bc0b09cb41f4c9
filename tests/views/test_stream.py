import threading

import pytest
from langchain_core.messages import AIMessageChunk, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver

from helpers import ReviewPanel, StreamView, new_thread
from helpers.views import stream
from tests.approvals.graphs import asks, chain
from tests.views.screen import click, html


@pytest.fixture
def frames(monkeypatch):
    """Each frame that a view draws, as text."""
    drawn = []

    class Handle:
        def display(self, frame):
            drawn.append(frame.text)

        update = display

    monkeypatch.setattr(stream, "DisplayHandle", Handle)
    return drawn


def part(mode, data, ns=()):
    return {"type": mode, "ns": ns, "data": data}


def token(text, message="m"):
    return part("messages", (AIMessageChunk(text, id=message), {}))


def test_tokens_are_not_drawn_one_by_one_but_the_last_always_shows(frames, monkeypatch):
    monkeypatch.setattr(stream, "_FRAME_SECONDS", 3600)
    before = set(threading.enumerate())
    StreamView().watch(token(f"{n} ") for n in range(5000))
    assert len(frames) == 2 and " 4998 4999 " in frames[-1]
    for timer in set(threading.enumerate()) - before:
        timer.join(60)
        assert not timer.is_alive()


def test_as_on_part_a_last_token_is_drawn_with_no_further_call(frames):
    view = StreamView()
    view._ipython_display_()
    view(token("끝"))
    if timer := view._timer:
        timer.join(60)
    assert "text: 끝" in frames[-1]


def test_each_mode_has_its_area_and_a_new_draft_replaces_the_old(frames):
    StreamView().watch(
        [
            token("old"),
            part("updates", {"write": {}}),
            part("custom", "<b>다시</b>"),
            token("new"),
            part("messages", (ToolMessage("a tool's result", tool_call_id="1"), {})),
            part("values", {"draft": "new"}),
            part("values", {"inner": 1}, ns=("sub",)),
            part("updates", {"__interrupt__": ()}),
        ]
    )
    assert frames[-1].splitlines() == [
        "progress: write finished → <b>다시</b> → paused",
        "text: new",
        'state: {"draft": "new"}',
    ]


def test_two_models_at_once_are_not_mixed(frames):
    StreamView().watch([token("a", "1"), token("x", "2"), token("b", "1"), token("y", "2")])
    assert "ab\n\nxy" in frames[-1]


def test_a_stream_that_breaks_shows_what_came_and_raises(frames):
    def broken():
        yield token("half")
        raise ConnectionError

    with pytest.raises(ConnectionError):
        StreamView().watch(broken())
    assert "text: half" in frames[-1]


def test_dropped_progress_lines_are_counted(frames):
    StreamView().watch(part("custom", n) for n in range(1000))
    assert frames[-1].startswith("progress: (988 earlier) → 988 →")


@pytest.mark.parametrize("old_part", [{"write": {}}, ("updates", {})])
def test_a_v1_stream_is_named_as_the_cause(frames, old_part):
    with pytest.raises(TypeError, match='version="v2"'):
        StreamView().watch([old_part])


def test_beside_a_panel_it_shows_what_a_click_streams():
    graph, job, view = chain(InMemorySaver(), review=asks("Post?")), new_thread(), StreamView()
    graph.invoke({}, job)
    both = view.beside(ReviewPanel(graph, job, choices=["approve"], on_part=view))
    assert "[approve]" in repr(both) and "nothing yet" in html(both)
    click(both, "approve")
    assert "progress: review finished" in repr(both)
    with pytest.raises(TypeError, match="needs a panel"):
        view.beside(graph)
