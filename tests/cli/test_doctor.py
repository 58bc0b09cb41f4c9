import json
import socket
from contextlib import closing
from pathlib import Path

import pytest

from helpers.cli import main
from helpers.cli.copy import copy_lessons
from helpers.cli.doctor import command, kernel
from helpers.cli.errors import CommandError
from helpers.settings import NAMES
from tests.cli.processes import NOT_UTF8, run


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in NAMES:
        monkeypatch.delenv(name, raising=False)
    (path := tmp_path / "김 학생").mkdir()
    return path


def failed(report):
    return [line[9:26].strip() for line in report.splitlines() if line.startswith("FAIL")]


def test_a_working_computer_passes_and_no_lesson_folder_is_made(tmp_path, capsys):
    status = main(["doctor"])
    report = capsys.readouterr().out
    assert (status, report.count("\nPASS")) == (0, 10), report
    assert not (tmp_path / "my-lessons").exists()


@pytest.mark.slow
def test_it_passes_in_a_korean_folder_under_a_locale_that_is_not_utf8(folder):
    (folder / ".env").write_bytes("\ufeff# 설정\r\nHITL_PACE = '0'\r\n".encode())
    assert "HITL_PACE from .env" in run("doctor", "--dir", folder, env=NOT_UTF8)


@pytest.mark.slow
def test_a_dead_model_and_database_fail_with_no_secret_in_the_report(folder, capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        (folder / ".env").write_text(
            "HITL_MODEL=small\nOPENAI_API_KEY=key-hunter2\n"
            f"OPENAI_BASE_URL=http://kim:hunter2@{address}/v1\n"
            f"HITL_DATABASE_URL=postgresql://kim:hunter2@{address}/class\n",
            encoding="utf-8",
        )
        status = main(["doctor", "--dir", str(folder)])
    report = capsys.readouterr().out
    assert (status, failed(report)) == (1, ["Model", "Database"])
    assert "Check OPENAI_BASE_URL" in report
    assert "hunter2" not in report and report.count(folder.name) == 1


@pytest.mark.slow
def test_a_probe_that_hangs_or_crashes_is_reported_and_the_next_one_runs(folder, monkeypatch):
    with closing(kernel.ProbeKernel(folder)) as probes:
        probes.start()
        probes._client.execute("import time; time.sleep(600)")
        with monkeypatch.context() as patch, pytest.raises(CommandError, match="no answer in 2 s"):
            patch.setattr(kernel, "PATIENCE_SECONDS", 2)
            probes.probe("mailbox")
        probes.start()
        probes._client.execute("import os; os._exit(1)")
        with pytest.raises(CommandError, match="kernel died"):
            probes.probe("mailbox")
        assert "reached" in probes.probe("mailbox")


def test_without_a_kernel_the_probes_are_not_passed(monkeypatch, capsys):
    def refuse(self):
        raise RuntimeError("Kernel died")

    monkeypatch.setattr(kernel.ProbeKernel, "start", refuse)
    assert main(["doctor"]) == 1
    report = capsys.readouterr().out
    assert (failed(report), report.count("NOT RUN")) == (["Kernel"], 5)


def test_it_says_which_electives_are_ready_and_how_to_ready_the_others(monkeypatch, capsys):
    monkeypatch.setattr(kernel.ProbeKernel, "start", lambda self: 1 / 0)
    monkeypatch.setattr(command.electives, "find_spec", lambda name: name != "langgraph_api")
    monkeypatch.setattr(command.electives, "find_program", lambda *names: names[0])
    main(["doctor"])
    report = capsys.readouterr().out
    verdicts = [line.split()[0] for line in report.splitlines() if line[9:17].startswith("Lesson ")]
    assert (verdicts[-5:], failed(report)) == (["READY", "OPTIONAL", *["READY"] * 3], ["Kernel"])
    assert "--extra server" in report or 'pip install "langgraph-cli[inmem]' in report


def test_inside_a_folder_made_with_dir_it_checks_and_names_that_folder(folder, monkeypatch, capsys):
    monkeypatch.setattr(kernel.ProbeKernel, "start", lambda self: 1 / 0)
    monkeypatch.setattr(Path, "home", lambda: folder.parent)
    copy_lessons(folder)
    (folder / ".env").write_text("HITL_PACE=0", encoding="utf-8")
    monkeypatch.chdir(folder)
    main(["doctor"])
    report = capsys.readouterr().out
    assert f"Checking the lesson folder {Path('~', folder.name)}\n" in report
    assert "HITL_PACE from .env" in report and failed(report) == ["Kernel"]
    assert command.settings(folder / "inner") == "none is set, and none is needed"


def test_an_outdated_copy_is_named_and_is_no_failure(folder, monkeypatch, capsys):
    monkeypatch.setattr(kernel.ProbeKernel, "start", lambda self: 1 / 0)
    first, second, *_ = copy_lessons(folder)
    first.write_text('{"cells": []}', encoding="utf-8")
    main(["doctor", "--dir", folder.name])
    report = capsys.readouterr().out
    assert first.name in report and second.name not in report
    assert f'hitl-course update --dir "{folder.name}"' in report and failed(report) == ["Kernel"]


def test_a_wrong_or_missing_package_is_named(monkeypatch):
    wanted = ["langgraph==0.1", "absent-package", "absent-extra; extra == 'present'", "pytest>=9"]
    monkeypatch.setattr(command, "requires", lambda name: wanted)
    with pytest.raises(CommandError) as caught:
        command.packages()
    wrong, missing = str(caught.value).splitlines()
    assert wrong.endswith("but the course needs langgraph==0.1.")
    assert missing == "absent-package is missing."


def test_widgets_that_were_switched_off_are_found(tmp_path):
    (config := tmp_path / "home" / "config" / "labconfig").mkdir(parents=True)
    off = {"disabledExtensions": {"@jupyter-widgets/jupyterlab-manager": True}}
    (config / "page_config.json").write_text(json.dumps(off), encoding="utf-8")
    with pytest.raises(CommandError, match="jupyter labextension enable"):
        command.widgets()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        (".env.txt", "HITL_MODEL=small", "Rename it to .env"),
        ("../.env", "HITL_MODEL=small", "Move it into that folder"),
        (".env", "HITL_MODLE=small", "misspelling of HITL_MODEL"),
        (".env", "OPEN_AI_API_KEY=abc", "misspelling of OPENAI_API_KEY"),
    ],
)
def test_settings_that_would_be_ignored_are_found(folder, name, text, message):
    (folder / name).write_text(text, encoding="utf-8")
    with pytest.raises(CommandError, match=message):
        command.settings(folder)


def test_it_says_where_each_setting_comes_from_but_not_its_value(folder, monkeypatch):
    (folder / ".env").write_text("HITL_MODEL=a\nOPENAI_API_KEY=b\nEDITOR=c", encoding="utf-8")
    monkeypatch.setenv("OPENAI_API_KEY", "d")
    assert command.settings(folder).splitlines() == [
        "HITL_MODEL from .env",
        "OPENAI_API_KEY from the environment, which wins over .env",
    ]


def test_secrets_and_the_users_name_are_removed_from_any_message(folder, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "class-key-1")
    for text, safe in {
        "bad class-key-1": "bad ***",
        "no model sk-proj-abcdefgh12": "no model ***",
        "at postgresql://kim:p@ss@db/x": "at postgresql://***db/x",
        "host=db password=abc user=kim": "host=db password=*** user=kim",
        f"in {folder}": "in <lesson folder>",
        f"in {Path.home()}": "in ~",
    }.items():
        assert command.redact(text, folder) == safe


@pytest.mark.slow
def test_its_kernel_is_encrypted(folder):
    with closing(kernel.ProbeKernel(folder)) as probes:
        probes.start()
        assert "curve_secretkey" in probes._manager.get_connection_info()
