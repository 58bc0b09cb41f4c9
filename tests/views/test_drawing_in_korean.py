"""Pictures and tables in Korean."""

import re
from base64 import b64decode
from xml.etree import ElementTree

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from helpers import SequenceDiagram, draw_graph, table
from tests.approvals.graphs import Job, asks, chain

pytestmark = pytest.mark.korean


@pytest.fixture(autouse=True)
def korean(monkeypatch):
    monkeypatch.setenv("HITL_LANG", "ko")


def test_a_lane_that_a_lesson_names_in_english_is_the_translated_one():
    job, turns = Job(chain(InMemorySaver(), gate=asks("?"))), SequenceDiagram(checkpointer=False)
    job.graph.invoke({"log": []}, turns.watch(job.config))
    turns.arrow("graph", "bank", "pay")
    job.graph.invoke(Command(resume="approve"), turns.watch(job.config, "Ana"))
    assert repr(turns).splitlines() == [
        "호출자 → 그래프: 시작",
        "그래프: gate 실행",
        "그래프 → 호출자: 일시 중단: 질문 1",
        "그래프 → bank: pay",
        "Ana → 그래프: 재개: approve",
        "그래프: gate 재실행",
        "그래프 → Ana: 완료",
    ]


def test_a_nodes_box_has_a_whole_em_for_each_syllable():
    name = "가" * 30
    picture = draw_graph(chain(**{name: asks("?")}))
    svg = ElementTree.fromstring(b64decode(re.search('base64,([^"]*)', picture.html)[1]))
    [node] = [g for g in svg.findall(".//{*}g") if g.findtext("{*}text") == name]
    xs = [float(x) for x in re.findall(r"([\d.]+),", node.find("{*}path").get("d"))]
    assert max(xs) - min(xs) > len(name) * float(node.find("{*}text").get("font-size"))


def test_only_korean_is_told_to_break_at_spaces(monkeypatch):
    assert "word-break:keep-all" in table([])._repr_html_() and repr(table([])) == "(없음)"
    monkeypatch.setenv("HITL_LANG", "en")
    assert "word-break" not in table([])._repr_html_()
