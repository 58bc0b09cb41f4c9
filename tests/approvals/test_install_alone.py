"""The guard as a service gets it: `hitl_guard`, in an empty environment."""

import json
import re
import sys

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
