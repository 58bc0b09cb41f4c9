"""The switch between the scripted model and a real one."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from langchain_openai import ChatOpenAI

from helpers import chat_model
from tools.lessons import ROOT


def test_the_default_is_a_plain_chat_openai():
    model = chat_model()
    assert type(model) is ChatOpenAI
    assert model.model_name == "scripted"


def test_the_switch_follows_the_file_with_no_restart(server):
    assert chat_model().model_name == "scripted"
    lines = [
        "# 수업용",
        'HITL_MODEL = " small "',
        "OPENAI_API_KEY=k",
        f"OPENAI_BASE_URL={server.address}",
    ]
    Path(".env").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert chat_model().model_name == "small"
    Path(".env").write_text("HITL_MODEL=\n", encoding="utf-8")
    assert chat_model().model_name == "scripted"


def test_a_list_of_faults_always_gives_the_scripted_model(monkeypatch):
    monkeypatch.setenv("HITL_MODEL", "small")
    assert chat_model(faults=[]).model_name == "scripted"


@pytest.mark.parametrize(("setting", "seconds"), [("", 0.04), (" 0.5 ", 0.5), ("0", None)])
def test_the_pace_is_the_wait_between_tokens(monkeypatch, setting, seconds):
    monkeypatch.setenv("HITL_PACE", setting)
    waits = []
    monkeypatch.setattr("helpers.model.endpoint.time", type("Clock", (), {"sleep": waits.append}))
    tokens = [chunk for chunk in chat_model().stream("Hello") if chunk.text]
    if seconds is None:
        assert waits == []
    else:
        assert set(waits) == {seconds}
        assert len(waits) >= len(tokens) > 1


@pytest.mark.parametrize("setting", ["fast", "-1", "0,5", "nan", "inf", "40"])
def test_a_bad_pace_is_named(monkeypatch, setting):
    monkeypatch.setenv("HITL_PACE", setting)
    with pytest.raises(ValueError, match=f"HITL_PACE is '{setting}'"):
        chat_model()


# Tracing is a setting of the whole process, so this student has a process of their own.
STUDENT = """
import asyncio, pathlib, sys
from langchain_core.tracers.langchain import wait_for_all_tracers
from langsmith.utils import tracing_is_enabled

settings = pathlib.Path(".env")
settings.write_text(sys.argv[1], encoding="utf-8")
from helpers import chat_model
print(chat_model().model_name, tracing_is_enabled())

settings.write_text("", encoding="utf-8")
model = chat_model()
model.invoke("Hello"), list(model.stream("Hello")), asyncio.run(model.ainvoke("Hello"))
wait_for_all_tracers()
print(model.model_name, tracing_is_enabled())
"""


@pytest.mark.parametrize(
    ("at_first", "expected"),
    [
        pytest.param("", "scripted False", marks=pytest.mark.slow),
        ("HITL_MODEL=small", "small True"),
    ],
)
def test_the_scripted_model_tells_nobody_whatever_else_is_set(server, at_first, expected):
    addresses = ["OPENAI_BASE_URL", "OPENAI_API_BASE", "LANGSMITH_ENDPOINT", "LANGSMITH_GATEWAY"]
    proxies = ["OPENAI_PROXY", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]
    settings = {
        **dict.fromkeys([*addresses, *proxies], server.address),
        **dict.fromkeys(["LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"], "true"),
        **dict.fromkeys(["OPENAI_API_KEY", "LANGSMITH_API_KEY"], "a-key"),
        "PYTHONPATH": str(ROOT),
    }
    student = subprocess.run(
        [sys.executable, "-c", STUDENT, at_first],
        env=os.environ | settings,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert student.stdout.splitlines() == [expected, "scripted False"], student.stderr
    assert server.requests == []
