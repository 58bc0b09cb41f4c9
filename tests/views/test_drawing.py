"""Tables, charts, timelines and graph pictures."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.checkpoint.memory import InMemorySaver

from helpers import Timeline, bar_chart, draw_graph, table
from tests.approvals.graphs import Job, asks, chain

OWN_TAGS = {"div", "span", "table", "tr", "th", "td", "ul", "li", "small", "b"}


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.text("<>/&\"'x가 ", max_size=8).map("<x {}".format))
def test_no_text_becomes_markup(text):
    timeline = Timeline()
    timeline.start(text)
    timeline.mark(text)
    for view in (
        table({text: [text, {text: text}]}, text),
        table([{text: text}]),
        bar_chart(text, {text: {text: 1}, "other": {text: 2}}),
        timeline,
    ):
        assert set(re.findall(r"</?(\w+)", view._repr_html_())) <= OWN_TAGS


def test_a_table_takes_rows_with_different_columns_and_keeps_hangul():
    assert repr(table([{"a": "가"}, {"b": ["나"]}], "T")) == 'T\na | b\n가 | \n | ["나"]'
    assert repr(table([])) == "(nothing)"


def test_keys_that_read_alike_both_show():
    assert repr(table({1: "number", "1": "text"})) == "1: number\n'1': text"


def test_a_value_that_contains_itself_can_be_drawn():
    endless = {}
    endless["again"] = endless
    assert "{...}" in repr(table(endless))


@pytest.mark.parametrize("rows", ["text", [1, 2]])
def test_what_is_not_rows_is_refused(rows):
    with pytest.raises(TypeError, match="list of dicts"):
        table(rows)


def test_bars_are_to_scale_and_carry_their_numbers():
    chart = bar_chart("T", {"mails": {"a": 1, "b": 4, "c": 0}})
    assert re.findall(r";width:([\d.]+)em", chart.html) == ["6.00", "24.00", "0.00"]
    assert "b: mails 4" in chart.text
    with pytest.raises(ValueError, match="zero or more"):
        bar_chart("T", {"mails": {"a": -1}})


def test_a_timeline_marks_a_second_run_by_shape_and_forgets_on_start():
    timeline = Timeline()
    timeline.mark("old")
    timeline.start("first")
    timeline.mark("gate")
    timeline.then("resume")
    timeline.mark("gate")
    assert (timeline.count("gate"), timeline.count("old")) == (2, 0)
    assert repr(timeline) == "first: gate\nresume: gate"
    assert re.findall("[●▲]", timeline._repr_html_().partition("<small>")[0]) == ["●", "▲"]


def labels(picture):
    svg = ElementTree.fromstring(b64decode(re.search(r"base64,([^\"]+)", picture.html)[1]))
    return [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_a_picture_marks_the_paused_node_in_words():
    job = Job(chain(InMemorySaver(), 검토=asks("?"), send=asks("?"))).start()
    picture = draw_graph(job.graph, job.config)
    assert labels(picture) == ["START", "검토", "(paused here)", "send", "END"]
    assert 'alt="Graph: START goes to 검토;' in picture.html and "Paused at 검토." in picture.text


@pytest.mark.parametrize("name", ["<b>x</b>", 'a" -> "b', r"\N\l", "a&amp;b", "end\\"])
def test_a_nodes_name_stays_text_in_a_picture(name):
    assert labels(draw_graph(chain(**{name: asks("?")}))) == ["START", name, "END"]


def test_a_builder_is_not_drawn():
    with pytest.raises(TypeError, match="compile"):
        draw_graph(chain(gate=asks("?")).builder)
