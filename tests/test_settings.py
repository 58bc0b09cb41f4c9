import os

import langsmith.utils
import pytest

from helpers.settings import NAMES, setting, silence_tracing

CLEAN = "HITL_MODEL=small\nOPENAI_API_KEY=a#b\n"


@pytest.fixture(autouse=True)
def env(tmp_path, monkeypatch):
    """The path of `.env`, in an empty current folder, with no setting in the environment."""
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / ".env"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\ufeff# 모델 설정\r\nHITL_MODEL=small  # 작은 모델\r\n\r\nOPENAI_API_KEY=a#b",
        "HITL_MODEL=\"small\"\nOPENAI_API_KEY='a#b'\n",
        '  HITL_MODEL = small \t\nOPENAI_API_KEY = " a#b "\n',
        "HITL_MODEL\u3000=\u00a0small\u00a0\nOPENAI_API_KEY=a#b\n",
        "export hitl_model=small\nOpenAI_API_Key=a#b\n",
        "# HITL_MODEL: not this one\nanother program's line\n" + CLEAN,
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(env, text):
    env.write_bytes(text.encode())
    assert (setting("HITL_MODEL"), setting("OPENAI_API_KEY")) == ("small", "a#b")


@pytest.mark.parametrize("encoding", ["utf-16", "cp949"])
def test_another_encoding_is_refused_with_the_cure(env, encoding):
    env.write_bytes(f"# 설정\n{CLEAN}".encode(encoding))
    with pytest.raises(ValueError, match="Save As with encoding UTF-8"):
        setting("HITL_MODEL")


@pytest.mark.parametrize(
    "line",
    [
        'OPENAI_BASE_URL="http://secret',
        "OPENAI_BASE_URL: http://secret",
        "OPENAI_BASE_URL:http://secret",
        "set OPENAI_BASE_URL=http://secret",
        '$env:OPENAI_BASE_URL="http://secret"',
        "OPENAI_BASE_URL=“http://secret”",
    ],
)
def test_a_broken_line_is_named_but_not_quoted(env, line):
    env.write_text(CLEAN + line, encoding="utf-8")
    with pytest.raises(ValueError, match="The OPENAI_BASE_URL line") as caught:
        setting("HITL_MODEL")
    assert "secret" not in str(caught.value)


def test_the_environment_wins_even_when_blank(env, monkeypatch):
    env.write_text(CLEAN, encoding="utf-8")
    monkeypatch.setenv("HITL_MODEL", " ")
    monkeypatch.setenv("OPENAI_API_KEY", "other")
    assert (setting("HITL_MODEL"), setting("OPENAI_API_KEY")) == (None, "other")


def test_an_edit_takes_effect_at_once(env):
    assert setting("HITL_MODEL") is None
    env.write_text(CLEAN, encoding="utf-8")
    assert setting("HITL_MODEL") == "small"
    assert "HITL_MODEL" not in os.environ


def test_a_virtual_environment_called_env_is_no_settings_file(env):
    env.mkdir()
    assert setting("HITL_MODEL") is None


def test_tracing_is_left_alone_only_for_a_real_model(monkeypatch):
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("HITL_MODEL", "small")
    silence_tracing()
    assert os.environ["LANGSMITH_TRACING"] == "true"

    monkeypatch.delenv("HITL_MODEL")
    silence_tracing()
    assert "LANGSMITH_TRACING" not in os.environ
    assert not langsmith.utils.tracing_is_enabled()
