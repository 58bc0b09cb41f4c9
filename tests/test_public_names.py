"""The public names are the ones that were promised, and a type checker knows each of them."""

import subprocess
import sys

import pytest

import helpers
from helpers import approvals
from tools.lessons import ROOT

RELEASED = """
    chat_model ReviewPanel InboxPanel StreamView Timeline bar_chart draw_graph table resume_once
    recover open_store inbox Policy verify_token StoreError TokenRefused EffectUnknown LocalIssuer
    Workers check_gate new_thread open_mailbox run_pytest student_prefix check hint solution
"""


@pytest.mark.parametrize("package", [helpers, approvals])
def test_every_public_name_loads(package):
    assert sorted(package.__all__) == dir(package)
    assert [getattr(package, name).__name__ for name in package.__all__] == package.__all__


def test_no_released_name_is_gone():
    assert set(RELEASED.split()) <= set(helpers.__all__)


@pytest.mark.slow
def test_mypy_knows_the_types_in_a_users_script(tmp_path):
    lines = [f"from helpers import {name}; reveal_type({name})" for name in helpers.__all__]
    lines += ["count: int = resume_once(1, {}, 'id', 'yes').reason", "from helpers import resume"]
    (tmp_path / "script.py").write_text("\n".join(lines), encoding="utf-8")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", tmp_path / "script.py"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    assert said.count('Revealed type is "def') == len(helpers.__all__)
    assert 'expression has type "str"' in said and 'no attribute "resume"' in said
    assert "Found 2 errors" in said
