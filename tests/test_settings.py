import os
import re
import subprocess
import sys

import langsmith.utils
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.settings import NAMES, setting, silence_tracing
from tools import lessons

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


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("OPENAI_BASEURL", "OPENAI_BASE_URL"),
        ("open_ai_base_url", "OPENAI_BASE_URL"),
        ("OPENAI_API_BASE_URL", "OPENAI_BASE_URL"),
        ("OPENAI_BASE_URL\u200b2", "OPENAI_BASE_URL"),
        ("HITL_DATABSE_URL", "HITL_DATABASE_URL"),
        ("HITL_TIME_OUT", "HITL_TIMEOUT"),
    ],
)
def test_a_misspelt_name_is_an_error_that_gives_the_right_one(env, name, meant):
    env.write_text(f"{CLEAN}{name}=secret", encoding="utf-8")
    with pytest.raises(ValueError, match=meant) as caught:
        setting("HITL_MODEL")
    assert "secret" not in str(caught.value)


def test_other_programs_names_and_a_spare_key_are_no_misspellings(env):
    names = ["OPENAI_API_KEY2", "OPENAI_API_TYPE", "OPENAI_ADMIN_KEY", "DATABASE_URL", "HITL_LANG"]
    env.write_text(CLEAN + "".join(f"{name}=${{HOME}}\n" for name in names), encoding="utf-8")
    assert setting("OPENAI_API_KEY") == "a#b"


def test_a_setting_may_be_repeated_only_with_the_same_value(env):
    env.write_text(CLEAN + CLEAN, encoding="utf-8")
    assert setting("HITL_MODEL") == "small"
    env.write_text(CLEAN + "hitl_model=", encoding="utf-8")
    with pytest.raises(ValueError, match="HITL_MODEL is set twice"):
        setting("HITL_MODEL")


def test_utf16_with_no_byte_order_mark_is_not_taken_for_an_empty_file(env):
    env.write_bytes(CLEAN.encode("utf-16-le"))
    with pytest.raises(ValueError, match="Save As with encoding UTF-8"):
        setting("HITL_MODEL")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp949"])
def test_another_programs_file_matters_only_for_a_setting_that_it_names(env, encoding):
    env.write_bytes("# 설정\nOPENAI_BASE_URL: theirs\n".encode(encoding))
    assert (setting("HITL_MODEL"), setting("HITL_DATABASE_URL")) == (None, None)
    with pytest.raises(ValueError, match=r"\.env"):
        setting("OPENAI_BASE_URL")


@pytest.mark.parametrize("name", [".env.txt", ".env.rtf", "env.txt", "env"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_setting_in_a_misnamed_file_is_not_passed_over(env, name, encoding):
    env.with_name(name).write_bytes(f"{CLEAN}# HITL_PACE=1".encode(encoding))
    env.write_text("HITL_TIMEOUT=5", encoding="utf-8")
    with pytest.raises(ValueError, match=rf"{re.escape(name)}, but only a file named \.env"):
        setting("HITL_MODEL")
    assert setting("HITL_PACE") is None
    env.write_text(CLEAN, encoding="utf-8")
    assert setting("HITL_MODEL") == "small"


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


TRACING = """
import os, helpers
from langsmith.utils import tracing_is_enabled
before = dict(os.environ)
def after_importing(*names):
    for name in names:
        getattr(helpers, name)
    print(tracing_is_enabled(), dict(os.environ) == before)
"""


@pytest.fixture
def traced(env):
    """The environment of a project that traces, and whose `.env` the course cannot read."""
    env.write_bytes(f"# 설정\n{CLEAN}".encode("cp949"))
    return os.environ | {"LANGSMITH_TRACING": "true", "PYTHONPATH": str(lessons.ROOT)}


def test_no_import_changes_a_program(traced):
    names = "'ReviewPanel', 'check_gate', 'chat_model', 'new_thread', 'check'"
    command = [sys.executable, "-c", f"{TRACING}after_importing({names})"]
    done = subprocess.run(command, env=traced, capture_output=True, encoding="utf-8", timeout=300)
    assert done.stdout.split() == ["True", "True"], done.stderr


def test_a_notebook_is_traced_until_it_imports_what_stages_a_lesson(traced, tmp_path):
    tools = "after_importing('ReviewPanel', 'InboxPanel', 'check_gate', 'draw_graph', 'table')"
    cells = [TRACING, tools, "after_importing('new_thread')"]
    notebook = new_notebook(cells=[new_code_cell(cell) for cell in cells])
    lessons.client(notebook, tmp_path).execute(env=traced)
    printed = ["".join(out.text for out in cell.outputs).split() for cell in notebook.cells[1:]]
    assert printed == [["True", "True"], ["False", "False"]]
