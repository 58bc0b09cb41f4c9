"""The guard as a service gets it: `hitl_guard`, in an empty environment."""

import json
import re
import sys
from importlib.metadata import version

import pytest

from tests.cli.processes import run
from tests.cli.test_install import install, uv
from tests.test_docs import SAMPLES
from tools.lessons import ROOT

pytestmark = pytest.mark.slow

SOURCES = {
    "folder": str(ROOT / "helpers" / "approvals"),
    "git": f"git+{ROOT.as_uri()}#subdirectory=helpers/approvals",  # the last commit
}
EVERY_NAME = """
import importlib.util, hitl_guard
assert importlib.util.find_spec("helpers") is None
assert all(getattr(hitl_guard, name) for name in hitl_guard.__all__)
"""
TYPED = """
from hitl_guard import open_store, resume_once
reveal_type(resume_once(None, {}, "id", "approve", store=open_store()).status)
"""


@pytest.mark.parametrize("source", SOURCES)
def test_it_runs_the_manuals_samples_with_types_and_without_jupyter(source, tmp_path, monkeypatch):
    python = install(SOURCES[source], tmp_path / "environment")("python")
    listed = json.loads(uv("pip", "list", "--quiet", "--format", "json", "--python", python))
    names = [package["name"] for package in listed]
    assert "hitl-guard" in names
    assert not [name for name in names if re.match("jupyter|ipy|nb|notebook|hitl-course", name)]

    monkeypatch.chdir(tmp_path)
    samples = SAMPLES["approvals.md"].replace("from helpers import", "from hitl_guard import")
    (tmp_path / "samples.py").write_text(samples + EVERY_NAME, encoding="utf-8")
    run("-I", "samples.py", command=[python])

    mypy = [sys.executable, "-m", "mypy", "--python-executable", python, "--strict"]
    said = run("--cache-dir", tmp_path.parent / "mypy", "-c", TYPED, command=mypy)
    assert 'Revealed type is "hitl_guard.outcome.Status"' in said


# The user's own module of that name holds part of the graph, and a key that a restart changes.
OWN_HELPERS = """
import os

def key_of(path):
    return f"{path}-{os.getpid()}"
"""
OWN_TEST = """
from helpers import key_of
from test_manual import build, check_gate

def test_the_report_names_the_key():
    def faulty(checkpointer, effect):
        return build(checkpointer, lambda action, key: effect(action, key=key_of(key)))

    report = check_gate(faulty, request={"path": "old.log"}, approve="yes", reject="no")
    assert report.failed == ["retry-runs-once", "resubmit-runs-once"], report

def test_a_patch_of_the_module_reaches_the_second_process(monkeypatch):
    import helpers
    monkeypatch.setattr(helpers, "key_of", str)

    def patched(checkpointer, effect):
        return build(checkpointer, lambda action, key: effect(action, key=helpers.key_of(key)))

    assert check_gate(patched, request={"path": "old.log"}, approve="yes", reject="no")
"""


def test_check_gate_runs_under_pytest_beside_the_users_own_helpers_module(tmp_path, monkeypatch):
    python = install(SOURCES["folder"], tmp_path / "environment")("python")
    # The manual's last sample is an agent, so its author has LangChain.
    uv("pip", "install", "--python", python, "pytest", f"langchain=={version('langchain')}")
    (tmp_path / "tests").mkdir()
    files = {"helpers": OWN_HELPERS, "test_manual": SAMPLES["check-gate.md"], "test_own": OWN_TEST}
    for name, source in files.items():
        (tmp_path / "tests" / f"{name}.py").write_text(source, encoding="utf-8")

    monkeypatch.chdir(tmp_path)
    assert "2 passed" in run("-I", "-m", "pytest", "tests", command=[python])
